#pragma once

#include <span>
#include <vector>

#include "assembly/hull.hpp"

namespace kerf::detail {

/// The points whose product with `way` lies from `low` to `high`.
struct Slab {
  Double3 way{};
  double low = 0;
  double high = 0;
};

/// A convex region that holds all that two solids have in common.
class Room {
 public:
  Room() = default;

  /// Each of the hulls holds one of the solids.
  explicit Room(std::span<const Hull> hulls);

  /// Their ways are unit vectors, and the first three are the coordinate axes.
  [[nodiscard]] const std::vector<Slab>& slabs() const { return slabs_; }
  [[nodiscard]] Bounds box() const;
  void narrow_to(const Bounds& box);

  /// No point within `halves` of `centre`, along the axes, is further inside than this.
  [[nodiscard]] double most_depth(const Double3& centre, const Double3& halves = {}) const;

  /// No ball within has a larger radius.
  [[nodiscard]] double most_radius() const;

 private:
  std::vector<Slab> slabs_;
};

}  // namespace kerf::detail
