#include "solids/nesting.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "arrays/bounds.hpp"
#include "rays/cast.hpp"

namespace kerf::detail {
namespace {

// A body is probed at the centres of its outermost triangles, at both ends of each axis.
constexpr std::size_t probes_to_a_body = 6;

// It is in no plane that parts are drawn in, so a probe's ray meets no edge.
constexpr Double3 probe_direction = {0.3183098861837907, 0.4342944819032518, 0.8414709848078965};

struct Body {
  Bounds bounds;
  Double3 anchor{};
  double volume = 0;  // Twelve times the signed volume.
  double volume_terms = 0;
  std::size_t triangles = 0;
  std::size_t against = 0;
  bool doubled = false;
  std::array<Double3, probes_to_a_body> probes{};
  std::uint32_t parent = miss;
  int winding = 0;  // Of the oriented mesh, just within the body.

  [[nodiscard]] bool mostly_against() const { return 2 * against > triangles; }

  // Five of its six triangles agree, which is seldom chance even in a box.
  [[nodiscard]] bool has_winding() const {
    return 6 * std::min(against, triangles - against) <= triangles;
  }
  [[nodiscard]] bool flat() const { return std::abs(volume) <= 0x1p-44 * volume_terms; }

  void add(const std::array<double, 9>& corners, const Shells::Member& member) {
    if (triangles++ == 0) anchor = {corners[0], corners[1], corners[2]};
    against += member.against ? 1 : 0;
    doubled = doubled || member.doubled;
    const auto at = [&](std::size_t corner, std::size_t k) {
      return corners[3 * corner + k % 3] - anchor[k % 3];
    };
    Double3 centre{};
    for (std::size_t k = 0; k < 3; ++k) {
      const double plus = at(0, k) * at(1, k + 1) * at(2, k + 2);
      const double minus = at(0, k) * at(1, k + 2) * at(2, k + 1);
      volume += member.weight() * (plus - minus);
      volume_terms += std::abs(plus) + std::abs(minus);
      const auto [low, high] = std::minmax({corners[k], corners[3 + k], corners[6 + k]});
      bounds.low[k] = std::min(bounds.low[k], low);
      bounds.high[k] = std::max(bounds.high[k], high);
      centre[k] = (corners[k] + corners[3 + k] + corners[6 + k]) / 3;
    }
    for (std::size_t k = 0; k < 3; ++k) {
      Double3& low = probes[2 * k];
      Double3& high = probes[2 * k + 1];
      if (triangles == 1 || centre[k] < low[k]) low = centre;
      if (triangles == 1 || centre[k] > high[k]) high = centre;
    }
  }
};

class Nester {
 public:
  Nester(Call& call, MeshState& mesh, std::uint32_t mask, const ShellTriangles& triangles,
         const Bodies& given)
      : call_(call), mesh_(mesh), mask_(mask), given_(given), bodies_(given.count) {
    for (std::size_t i = 0; i < given.members.size(); ++i) {
      const Shells::Member member = given.members[i];
      if (member.shell != miss) bodies_[member.shell].add(triangles.corners[i], member);
    }
    for (std::uint32_t i = 0; i < bodies_.size(); ++i) {
      if (!bodies_[i].flat()) largest_first_.push_back(i);
    }
    std::ranges::sort(largest_first_, std::greater(), [&](std::uint32_t i) { return size_of(i); });
  }

  std::vector<Facing> face() {
    // The largest has no parent.
    constexpr std::size_t at_once = 1U << 12;
    const std::size_t count = largest_first_.size();
    for (std::size_t first = 1; first < count; first += at_once) {
      const std::size_t taken = std::min(at_once, count - first);
      const ProgressScope scope(call_.advance(),
                                static_cast<double>(taken) / static_cast<double>(count - first));
      find_parents(std::span(largest_first_).subspan(first, taken));
    }
    facings_.resize(bodies_.size());
    for (const std::uint32_t i : largest_first_) decide(i);
    return facings_;
  }

 private:
  [[nodiscard]] double size_of(std::uint32_t body) const { return std::abs(bodies_[body].volume); }

  // A surface as near as this touches the body.
  [[nodiscard]] double touch_of(const Body& body) const {
    return body.bounds.reach() * (mesh_.precision() == Precision::float64 ? 0x1p-49 : 0x1p-20);
  }

  void find_parents(std::span<const std::uint32_t> batch) {
    std::vector<std::array<double, 8>> rays;
    for (const std::uint32_t i : batch) {
      for (const auto& [x, y, z] : bodies_[i].probes) {
        const auto [dx, dy, dz] = probe_direction;
        rays.push_back({x, y, z, dx, dy, dz, -touch_of(bodies_[i]), INFINITY});
      }
    }
    HitLists lists;
    mesh_.cast(call_, {.search = Search::list,
                       .rays = rays,
                       .fields = {.uv = false, .point = false},
                       .hits = &lists.hits,
                       .offsets = &lists.offsets,
                       .mask = mask_,
                       .local = true});
    call_.finish();
    for (std::size_t k = 0; k < batch.size(); ++k) {
      bodies_[batch[k]].parent = parent_of(batch[k], lists, k * probes_to_a_body);
    }
  }

  // A bit for each probe that is inside another body, and for each that is on it.
  struct Cover {
    unsigned inside = 0;
    unsigned on = 0;
  };

  // How the larger bodies cover the probes of one, whose rays start at `first_ray`.
  [[nodiscard]] std::map<std::uint32_t, Cover> covers_of(std::uint32_t own, const HitLists& lists,
                                                         std::size_t first_ray) const {
    const double touch = touch_of(bodies_[own]);
    std::map<std::uint32_t, Cover> covers;
    for (std::size_t probe = 0; probe < probes_to_a_body; ++probe) {
      std::map<std::uint32_t, int> windings;
      for (const Hit& hit : lists[first_ray + probe]) {
        const std::uint32_t other = given_.members[hit.triangle].shell;
        // Of two bodies that are the same size but for rounding, neither holds the other.
        if (other == miss || bodies_[other].flat() || size_of(other) <= size_of(own) * 1.000001)
          continue;
        if (hit.t_double <= touch) covers[other].on |= 1U << probe;
        windings[other] += given_.members[hit.triangle].weight() * hit.side;
      }
      for (const auto& [other, winding] : windings) {
        if (winding != 0) covers[other].inside |= 1U << probe;
      }
    }
    return covers;
  }

  // The smallest body that holds all of it. A cavity may also span bodies that overlap.
  [[nodiscard]] std::uint32_t parent_of(std::uint32_t own, const HitLists& lists,
                                        std::size_t first_ray) const {
    constexpr unsigned every_probe = (1U << probes_to_a_body) - 1;
    const Body& body = bodies_[own];
    std::uint32_t smallest = miss;
    std::uint32_t largest = miss;
    unsigned covered = 0;
    for (const auto& [other, cover] : covers_of(own, lists, first_ray)) {
      if ((cover.inside & ~cover.on) == 0) continue;
      covered |= cover.inside | cover.on;
      if (largest == miss || size_of(other) > size_of(largest)) largest = other;
      if ((cover.inside | cover.on) == every_probe &&
          bodies_[other].bounds.holds(body.bounds, touch_of(body)) &&
          (smallest == miss || size_of(other) < size_of(smallest))) {
        smallest = other;
      }
    }
    return smallest == miss && body.has_winding() && covered == every_probe ? largest : smallest;
  }

  // Whether a body in material, whose parent is decided, is a buried part and no cavity.
  [[nodiscard]] bool is_buried(const Body& body) const {
    const Body& parent = bodies_[body.parent];
    const bool outwards = (body.volume > 0) != body.mostly_against();
    const bool parent_turned = facings_[body.parent].reversed != parent.mostly_against();
    if (!body.has_winding()) return false;
    // Most of a muddled parent may be reversed by chance, so that alone buries no part.
    return parent.has_winding() ? outwards != parent_turned : outwards && !parent_turned;
  }

  void decide(std::uint32_t i) {
    Body& body = bodies_[i];
    Facing& facing = facings_[i];
    const int around = body.parent == miss ? 0 : bodies_[body.parent].winding;
    const bool material = around == 0 || is_buried(body);
    facing.two_sided = body.doubled && body.against != 0;
    facing.partition = facing.two_sided && !material && !facings_[body.parent].two_sided;
    facing.reversed = (body.volume > 0) != material;
    if (material) {
      facing.owner = i;
    } else if (!facing.partition &&
               bodies_[body.parent].bounds.holds(body.bounds, touch_of(body))) {
      facing.owner = facings_[body.parent].owner;
    }
    body.winding = around + (facing.partition ? 0 : material ? 1 : -1);
  }

  Call& call_;
  MeshState& mesh_;
  std::uint32_t mask_;
  const Bodies& given_;
  std::vector<Body> bodies_;
  std::vector<std::uint32_t> largest_first_;  // Those that have a volume.
  std::vector<Facing> facings_;
};

}  // namespace

std::vector<Facing> face_bodies(Call& call, MeshState& mesh, std::uint32_t mask,
                                const ShellTriangles& triangles, const Bodies& bodies) {
  return Nester(call, mesh, mask, triangles, bodies).face();
}

}  // namespace kerf::detail
