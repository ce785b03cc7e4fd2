#include "solids/nesting.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "arrays/bounds.hpp"

namespace kerf::detail {
namespace {

// A body is probed at the centres of its outermost triangles, at both ends of each axis.
constexpr std::size_t probes_to_a_body = 6;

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
  Nester(const Probing& probing, const ShellTriangles& triangles, const Bodies& given)
      : probing_(probing), given_(given), bodies_(given.count) {
    // One thread sums each body, in the order of its triangles.
    const auto sum = [&](std::size_t first, std::size_t end) {
      for (std::size_t i = 0; i < given.members.size(); ++i) {
        const Shells::Member member = given.members[i];
        if (member.shell < first || member.shell >= end) continue;
        bodies_[member.shell].add(triangles.corners[i], member);
      }
    };
    const bool shared = probing.workers != nullptr && given.members.size() >= 1U << 15;
    shared ? probing.workers->share(given.count, 1, sum) : sum(0, given.count);
    for (std::uint32_t i = 0; i < bodies_.size(); ++i) {
      if (!bodies_[i].flat()) largest_first_.push_back(i);
    }
    std::ranges::sort(largest_first_, std::greater(), [&](std::uint32_t i) { return size_of(i); });
  }

  std::vector<Facing> face() {
    // The largest has no parent. Bodies that all face outwards are material wherever they lie.
    constexpr std::size_t at_once = 1U << 12;
    const bool all_material = std::ranges::all_of(largest_first_, [&](std::uint32_t i) {
      return bodies_[i].against == 0 && bodies_[i].volume > 0;
    });
    const std::size_t count = all_material ? 0 : largest_first_.size();
    for (std::size_t first = 1; first < count; first += at_once) {
      const std::size_t taken = std::min(at_once, count - first);
      find_parents(std::span(largest_first_).subspan(first, taken),
                   static_cast<double>(taken) / static_cast<double>(count - first));
    }
    facings_.resize(bodies_.size());
    for (const std::uint32_t i : largest_first_) decide(i);
    return facings_;
  }

 private:
  [[nodiscard]] double size_of(std::uint32_t body) const { return std::abs(bodies_[body].volume); }

  // A surface as near as this touches the body.
  [[nodiscard]] double touch_of(const Body& body) const {
    return body.bounds.reach() * (probing_.precision == Precision::float64 ? 0x1p-49 : 0x1p-20);
  }

  // How another body covers the probes of one.
  struct Cover {
    std::array<int, probes_to_a_body> windings{};
    unsigned on = 0;  // A bit for each probe that is on it.

    [[nodiscard]] unsigned inside() const {
      unsigned bits = 0;
      for (std::size_t k = 0; k < windings.size(); ++k) bits |= windings[k] != 0 ? 1U << k : 0;
      return bits;
    }
  };

  // Those of the larger bodies.
  using Covers = std::map<std::uint32_t, Cover>;

  void find_parents(std::span<const std::uint32_t> batch, double share) {
    std::vector<NestingRay> rays;
    for (const std::uint32_t i : batch) {
      for (const Double3& probe : bodies_[i].probes) rays.push_back({probe, -touch_of(bodies_[i])});
    }
    std::vector<Covers> covers(batch.size());
    probing_.cast(rays, share, [&](std::size_t ray, std::uint32_t triangle, double t, int side) {
      const std::uint32_t own = batch[ray / probes_to_a_body];
      const Shells::Member& member = given_.members[triangle];
      const std::uint32_t other = member.shell;
      // Of two bodies that are the same size but for rounding, neither holds the other.
      if (other == miss || bodies_[other].flat() || size_of(other) <= size_of(own) * 1.000001)
        return;
      Cover& cover = covers[ray / probes_to_a_body][other];
      if (t <= touch_of(bodies_[own])) cover.on |= 1U << ray % probes_to_a_body;
      cover.windings[ray % probes_to_a_body] += member.weight() * side;
    });
    for (std::size_t k = 0; k < batch.size(); ++k) {
      bodies_[batch[k]].parent = parent_of(batch[k], covers[k]);
    }
  }

  // The smallest body that holds all of it. A cavity may also span bodies that overlap.
  [[nodiscard]] std::uint32_t parent_of(std::uint32_t own, const Covers& covers) const {
    constexpr unsigned every_probe = (1U << probes_to_a_body) - 1;
    const Body& body = bodies_[own];
    std::uint32_t smallest = miss;
    std::uint32_t largest = miss;
    unsigned covered = 0;
    for (const auto& [other, cover] : covers) {
      if ((cover.inside() & ~cover.on) == 0) continue;
      covered |= cover.inside() | cover.on;
      if (largest == miss || size_of(other) > size_of(largest)) largest = other;
      if ((cover.inside() | cover.on) == every_probe &&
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
    const int step = facing.partition ? 0 : material ? 1 : -1;
    body.winding = around + step;
    facing.volume = step * size_of(i) / 12;
  }

  const Probing& probing_;
  const Bodies& given_;
  std::vector<Body> bodies_;
  std::vector<std::uint32_t> largest_first_;  // Those that have a volume.
  std::vector<Facing> facings_;
};

}  // namespace

bool assign_bodies(const Shells& shells, const ShellTriangles& triangles, Bodies& bodies) {
  const std::size_t count = shells.members.size();
  std::vector<std::uint64_t> written(shells.flags.size());
  std::vector<std::uint64_t> agreeing(shells.flags.size());
  for (std::size_t i = 0; i < count; ++i) {
    if (!triangles.takes_part(i)) continue;
    const Shells::Member& member = shells.members[i];
    const std::uint64_t boundary = triangles.boundary(i);
    written[member.shell] += boundary;
    agreeing[member.shell] += static_cast<std::uint64_t>(member.weight()) * boundary;
  }

  enum class Role { aligned, as_written, shared, partitions, rest };
  std::vector<Role> roles(shells.flags.size(), Role::rest);
  std::uint64_t of_shared = 0;
  std::uint64_t of_rest = 0;
  for (std::size_t shell = 0; shell < roles.size(); ++shell) {
    const ShellFlags& flags = shells.flags[shell];
    if (flags.partitions) {
      roles[shell] = Role::partitions;
    } else if (!flags.conflicting && agreeing[shell] == 0) {
      roles[shell] = Role::aligned;
    } else if (flags.loose && !flags.unresolved && !flags.conflicting) {
      roles[shell] = Role::shared;
      of_shared += written[shell];
    } else if (written[shell] == 0) {
      roles[shell] = Role::as_written;
    } else {
      of_rest += written[shell];
    }
  }
  const bool closes = of_rest == 0 || of_rest + of_shared == 0;

  const auto rest = static_cast<std::uint32_t>(roles.size());
  bodies.count = roles.size() + 1;
  bodies.members.assign(count, {miss});
  for (std::size_t i = 0; i < count; ++i) {
    const Shells::Member& member = shells.members[i];
    const Role role = roles[member.shell];
    if (!triangles.takes_part(i) || role == Role::partitions) continue;
    if (role == Role::shared && of_rest == 0) continue;
    if (!closes && (role == Role::shared || role == Role::rest)) continue;
    bodies.members[i] = role == Role::aligned
                            ? member
                            : Shells::Member{role == Role::as_written ? member.shell : rest};
  }
  return closes;
}

std::vector<Facing> face_bodies(const Probing& probing, const ShellTriangles& triangles,
                                const Bodies& bodies) {
  return Nester(probing, triangles, bodies).face();
}

}  // namespace kerf::detail
