#include "collisions/room.hpp"

#include <algorithm>

namespace kerf::detail {

Room::Room(std::span<const Hull> hulls) {
  slabs_.reserve(3 + 3 * hulls.size());
  const auto add = [&](const Double3& way) {
    const auto is_alike = [&](const Slab& slab) {
      return sum_of_sizes3(cross3(slab.way, way)) < 0x1p-40;
    };
    if (std::ranges::any_of(slabs_, is_alike)) return;
    Slab slab{way, -Bounds::infinity, Bounds::infinity};
    for (const Hull& hull : hulls) {
      slab.low = std::max(slab.low, dot3(hull.centre, way) - hull.radius_along(way));
      slab.high = std::min(slab.high, dot3(hull.centre, way) + hull.radius_along(way));
    }
    slabs_.push_back(slab);
  };
  for (const Double3& axis : coordinate_axes) add(axis);
  for (const Hull& hull : hulls) {
    for (std::size_t k = 0; k < 3; ++k) {
      add(unit3(cross3(unit3(hull.halves[k]), unit3(hull.halves[(k + 1) % 3]))));
    }
  }
}

Bounds Room::box() const {
  return {{slabs_[0].low, slabs_[1].low, slabs_[2].low},
          {slabs_[0].high, slabs_[1].high, slabs_[2].high}};
}

void Room::narrow_to(const Bounds& box) {
  for (std::size_t k = 0; k < 3; ++k) {
    slabs_[k].low = std::max(slabs_[k].low, box.low[k]);
    slabs_[k].high = std::min(slabs_[k].high, box.high[k]);
  }
}

double Room::most_depth(const Double3& centre, const Double3& halves) const {
  double depth = Bounds::infinity;
  for (const Slab& slab : slabs_) {
    const double along = dot3(slab.way, centre);
    depth = std::min(
        depth, std::min(along - slab.low, slab.high - along) + dot3(sizes3(slab.way), halves));
  }
  return depth;
}

double Room::most_radius() const {
  double radius = Bounds::infinity;
  for (const Slab& slab : slabs_) radius = std::min(radius, (slab.high - slab.low) / 2);
  return radius;
}

}  // namespace kerf::detail
