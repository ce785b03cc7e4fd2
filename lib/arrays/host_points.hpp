#pragma once

// Reads points from the caller's memory, at any alignment.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>

#include "kerf/types.hpp"
#include "kerf/view.hpp"

namespace kerf::detail {

/// The coordinates after the first `dimensions` are zero.
template <class Number>
Double3 load_point(const std::byte* item, std::size_t dimensions) {
  std::array<Number, 3> point{};
  for (std::size_t k = 0; k < 3; ++k) {
    if (k < dimensions) std::memcpy(&point[k], item + k * sizeof(Number), sizeof(Number));
  }
  return {point[0], point[1], point[2]};
}

/// Item `i` of a host view of floats or doubles.
inline Double3 point_at(const View& points, std::size_t i) {
  const auto* item = static_cast<const std::byte*>(points.data()) + i * points.stride();
  return points.scalar() == Scalar::float64 ? load_point<double>(item, points.width())
                                            : load_point<float>(item, points.width());
}

inline bool all_finite(const Double3& point) {
  return std::isfinite(point[0]) && std::isfinite(point[1]) && std::isfinite(point[2]);
}

}  // namespace kerf::detail
