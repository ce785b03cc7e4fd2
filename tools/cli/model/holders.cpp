#include "model/holders.hpp"

#include <map>
#include <utility>

namespace kerf::cli {
namespace {

/// It lies in no plane that parts are drawn in, so a ray along it hardly ever meets an edge.
constexpr Double3 probe_direction = {0.5472135955, 0.3139283883, 0.7758906064};

/// A point within this share of a shell's size is on it.
constexpr double on_shell_share = 0x1p-21;

struct Crossings {
  int winding = 0;
  bool odd = false;
  bool at_start = false;
};

}  // namespace

void Holders::find(const io::Rows& points, Containment& found) {
  scene_.inside(points, found);
  if (for_one_mesh_ != (scene_.mesh() != nullptr)) find_shells();
  if (shells_.empty()) return;
  std::vector<std::size_t> unnamed;
  const std::uint32_t* const holders = found.instance.data();
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (holders[i] != miss && joined_[holders[i]]) unnamed.push_back(i);
  }
  constexpr std::uint64_t hits_at_once = 1U << 21;
  std::size_t at_once = 4096;
  for (std::size_t first = 0; first < unnamed.size();) {
    const std::size_t count = std::min(at_once, unnamed.size() - first);
    const std::size_t hits = name(points, std::span(unnamed).subspan(first, count), found);
    at_once = std::clamp<std::uint64_t>(hits_at_once * count / (hits + 1), 1, hits_at_once / 16);
    first += count;
  }
}

void Holders::find_shells() {
  for_one_mesh_ = scene_.mesh() != nullptr;
  joined_.assign(model_.instance_count(), false);
  for (const Body& body : scene_.bodies().list) joined_[body.members[0]] = body.members.size() > 1;
  if (std::find(joined_.begin(), joined_.end(), true) == joined_.end()) return;
  shells_ = shells_of(model_, scene_.bodies());
  bool several = false;
  for (const Shell& shell : shells_) {
    largest_shell_ = std::max(largest_shell_, shell.box.size());
    several = several || shell.first != 0;
  }
  if (!several) shells_.clear();
}

std::size_t Holders::name(const io::Rows& points, std::span<const std::size_t> numbers,
                          Containment& found) {
  std::vector<DoubleRay> rays;
  rays.reserve(numbers.size());
  for (const std::size_t i : numbers) {
    rays.push_back({{points(i, 0), points(i, 1), points(i, 2)},
                    probe_direction,
                    -on_shell_share * largest_shell_,
                    2 * largest_shell_});
  }
  scene_.list_hits(rays, false, hits_, {.uv = false, .point = false});

  // A ray may leave through a hole. The point then belongs to the nearest shell.
  std::vector<std::size_t> lost;
  std::vector<Double3> places;
  for (std::size_t ray = 0; ray < rays.size(); ++ray) {
    const std::uint32_t holder = holder_of(rays[ray].origin, ray);
    if (holder != miss) {
      found.instance[numbers[ray]] = holder;
    } else {
      lost.push_back(numbers[ray]);
      places.push_back(rays[ray].origin);
    }
  }
  ScenePoints nearest;
  if (!lost.empty()) scene_.closest_points(places, nearest);
  for (std::size_t i = 0; i < lost.size(); ++i) {
    const std::uint32_t instance = nearest.closest.instance[i];
    if (instance != miss) found.instance[lost[i]] = shells_[instance].first;
  }
  return hits_.triangle.size();
}

std::uint32_t Holders::holder_of(const Double3& point, std::size_t ray) const {
  const InstanceHits& hits = hits_.hits;
  std::map<std::uint32_t, Crossings> crossed;
  for (std::size_t i = hits_.offsets[ray], end = hits_.offsets[ray + 1]; i < end; ++i) {
    const Shell& shell = shells_[hits.instance[i]];
    const double margin = on_shell_share * shell.box.size();
    if (hits.t[i] < -margin || !shell.box.grown(margin).touches({point, point})) continue;
    Crossings& crossings = crossed[shell.first];
    crossings.winding += hits.side[i] < 0 ? 1 : -1;
    crossings.odd = !crossings.odd;
    crossings.at_start = crossings.at_start || hits.t[i] <= margin;
  }

  // The shells round the point from the outermost in, each with whether it faces outwards.
  std::multimap<double, std::pair<std::uint32_t, bool>> round;
  std::uint32_t lowest = miss;
  for (const auto& [first, crossings] : crossed) {
    const Shell& shell = shells_[first];
    if (crossings.at_start) {
      lowest = std::min(lowest, first);
    } else if (shell.mixed_winding ? crossings.odd : crossings.winding != 0) {
      round.emplace(-shell.box.size(),
                    std::pair(first, shell.mixed_winding || crossings.winding > 0));
    }
  }
  // A void takes the point from the shell that it lies in.
  std::vector<std::pair<std::uint32_t, bool>> holding;
  for (const auto& entry : round) {
    if (!holding.empty() && holding.back().second != entry.second.second) {
      holding.pop_back();
    } else {
      holding.push_back(entry.second);
    }
  }
  for (const auto& shell : holding) lowest = std::min(lowest, shell.first);
  return lowest;
}

}  // namespace kerf::cli
