#pragma once

#include "arrays/bounds.hpp"
#include "assembly/affine.hpp"

namespace kerf::detail {

/// A box in any attitude, and sheared if a pose shears it: the points within `margin` of `centre`
/// plus or minus up to each of the `halves`.
struct Hull {
  Double3 centre{};
  Matrix3 halves{};
  double margin = 0;

  /// A box along three unit axes that are at right angles.
  static Hull of_box(const Bounds& box, const Matrix3& axes) {
    Hull hull;
    for (std::size_t k = 0; k < 3; ++k) {
      hull.centre = plus3(hull.centre, axes[k], box.low[k] / 2 + box.high[k] / 2);
      hull.halves[k] = scaled3(box.high[k] / 2 - box.low[k] / 2, axes[k]);
    }
    return hull;
  }

  /// Its image under a map, without the margin.
  [[nodiscard]] Hull posed(const Pose& map) const {
    return {
        pose_point(map, centre),
        {pose_vector(map, halves[0]), pose_vector(map, halves[1]), pose_vector(map, halves[2])}};
  }

  /// How far it reaches from its centre along a unit vector.
  [[nodiscard]] double radius_along(const Double3& way) const {
    return sum_of_sizes3({dot3(halves[0], way), dot3(halves[1], way), dot3(halves[2], way)}) +
           margin;
  }

  [[nodiscard]] Bounds box_along(const Matrix3& axes) const {
    Bounds box;
    for (std::size_t k = 0; k < 3; ++k) {
      const double radius = radius_along(axes[k]);
      box.low[k] = dot3(centre, axes[k]) - radius;
      box.high[k] = dot3(centre, axes[k]) + radius;
    }
    return box;
  }

  /// Whether one of the fifteen usual axes shows that the two are more than `gap` apart.
  [[nodiscard]] bool is_apart_from(const Hull& other, double gap) const {
    const Double3 between = minus3(other.centre, centre);
    const auto parts = [&](const Double3& axis) {
      const Double3 way = unit3(axis);
      return std::abs(dot3(between, way)) > radius_along(way) + other.radius_along(way) + gap;
    };
    for (std::size_t k = 0; k < 3; ++k) {
      if (parts(cross3(halves[k], halves[(k + 1) % 3])) ||
          parts(cross3(other.halves[k], other.halves[(k + 1) % 3]))) {
        return true;
      }
    }
    for (std::size_t k = 0; k < 9; ++k) {
      if (parts(cross3(halves[k / 3], other.halves[k % 3]))) return true;
    }
    return false;
  }

  /// box_along() the coordinate axes.
  [[nodiscard]] Bounds box() const {
    const Double3 radii = plus3(plus3(sizes3(halves[0]), sizes3(halves[1])), sizes3(halves[2]));
    const Double3 wide = plus3(radii, {margin, margin, margin});
    return {plus3(centre, wide, -1), plus3(centre, wide)};
  }
};

inline constexpr Matrix3 coordinate_axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

}  // namespace kerf::detail
