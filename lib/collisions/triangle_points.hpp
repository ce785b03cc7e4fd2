#pragma once

// Nearest points of triangles, in plain doubles. The device has chosen the triangles.

#include <array>

#include "assembly/affine.hpp"

namespace kerf::detail {

using Corners = std::array<Double3, 3>;

inline Corners posed_corners(const Pose& pose, const Corners& t) {
  return {pose_point(pose, t[0]), pose_point(pose, t[1]), pose_point(pose, t[2])};
}

inline Double3 centroid_of(const Corners& t) {
  return scaled3(1.0 / 3, plus3(plus3(t[0], t[1]), t[2]));
}

/// Zero for a triangle with no area, and exact along a coordinate axis.
inline Double3 unit_normal_of(const Corners& t) {
  const Double3 normal = cross3(unit3(minus3(t[1], t[0])), unit3(minus3(t[2], t[0])));
  const double length = length3(normal);
  if (!(length > 0)) return {};
  return {normal[0] / length, normal[1] / length, normal[2] / length};
}

/// `normal` is its unit_normal_of().
Double3 nearest_on_triangle(const Double3& point, const Corners& t, const Double3& normal);

struct PointPair {
  Double3 a{};
  Double3 b{};

  [[nodiscard]] double distance() const { return length3(minus3(b, a)); }
  [[nodiscard]] Double3 middle() const { return plus3(a, minus3(b, a), 0.5); }
};

/// Where many pairs are equally near, as for parallel faces or a crossing, one from their midst.
PointPair nearest_points(const Corners& t, const Corners& u);

}  // namespace kerf::detail
