#pragma once

// Poses and the vectors that they act on, in doubles.

#include <cmath>
#include <cstddef>

#include "kerf/pose.hpp"
#include "kerf/types.hpp"

namespace kerf::detail {

/// The rows of a 3 by 3 matrix, or three vectors.
using Matrix3 = std::array<Double3, 3>;

inline double dot3(const Double3& a, const Double3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Double3 cross3(const Double3& a, const Double3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline Double3 scaled3(double factor, const Double3& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}

/// a + factor b.
inline Double3 plus3(const Double3& a, const Double3& b, double factor = 1) {
  return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}

inline Double3 minus3(const Double3& a, const Double3& b) { return plus3(a, b, -1); }

inline double length3(const Double3& a) { return std::sqrt(dot3(a, a)); }

/// Zero for zero.
inline Double3 unit3(const Double3& a) {
  const double length = length3(a);
  return length > 0 ? scaled3(1 / length, a) : Double3{};
}

inline Double3 sizes3(const Double3& a) { return {std::abs(a[0]), std::abs(a[1]), std::abs(a[2])}; }

inline double sum_of_sizes3(const Double3& a) {
  return std::abs(a[0]) + std::abs(a[1]) + std::abs(a[2]);
}

/// Column 3 is the translation.
inline Double3 pose_column(const Pose& pose, std::size_t k) {
  return {pose[0][k], pose[1][k], pose[2][k]};
}

inline Double3 pose_vector(const Pose& pose, const Double3& v) {
  return plus3(plus3(scaled3(v[0], pose_column(pose, 0)), pose_column(pose, 1), v[1]),
               pose_column(pose, 2), v[2]);
}

inline Double3 pose_point(const Pose& pose, const Double3& p) {
  return plus3(pose_vector(pose, p), pose_column(pose, 3));
}

/// The inverse of the pose without its translation. It is not finite if there is none.
Matrix3 linear_inverse(const Pose& pose);

/// `outer` after `inner`.
inline Pose composed_pose(const Pose& outer, const Pose& inner) {
  Pose both{};
  for (std::size_t k = 0; k < 4; ++k) {
    const Double3 column = pose_column(inner, k);
    const Double3 image = k < 3 ? pose_vector(outer, column) : pose_point(outer, column);
    for (std::size_t row = 0; row < 3; ++row) both[row][k] = image[row];
  }
  return both;
}

Pose inverse_of(const Pose& pose);

/// What is left of a pose without its rotation, mirror and translation: the triangular factor of
/// its QR decomposition, which leaves a part that was drawn along the axes there.
Pose stretch_of(const Pose& pose);

/// As far as a rotation that was stored in floats can say.
bool stretches_nothing(const Pose& stretch);

/// What is wrong with a pose that the kernels cannot take, such as "is not finite"; or null.
const char* pose_fault(const Pose& pose);

}  // namespace kerf::detail
