#pragma once

// The options and results of Mesh::closest_points() and Mesh::inside().

#include <cstddef>
#include <cstdint>
#include <limits>

#include "kerf/array.hpp"
#include "kerf/types.hpp"

namespace kerf {

/// The fields of ClosestPoints to fill, besides `triangle`.
struct DistanceFields {
  bool distance = true;
  bool point = true;
};

/// Mesh::inside() uses only the mask.
struct DistanceOptions {
  /// A triangle that is farther away is not found; one at just this distance is.
  double max_distance = std::numeric_limits<double>::infinity();

  /// Makes the distance negative where Mesh::inside() is 1, unless it is zero.
  bool with_sign = false;

  DistanceFields fields{};

  /// The query treats the mesh as if it had only the triangles whose masks share a bit with this
  /// one. See Mesh::set_masks().
  std::uint32_t mask = 0xFFFFFFFF;
};

/// The point of a mesh that is nearest to a query, or none.
struct ClosestPoint {
  std::uint32_t triangle = miss;
  double distance = std::numeric_limits<double>::infinity();  ///< Infinite for a miss.
  Double3 point{};  ///< In the caller's coordinates. A query gives NaN for a miss.

  explicit operator bool() const noexcept { return triangle != miss; }
};

/// Closest points, as one array for each field. A field that was not asked for is empty. Passing
/// the same object to another query reuses its storage.
struct ClosestPoints {
  Array<std::uint32_t> triangle;
  Array<double> distance;
  Array<Double3> point;

  /// Results in host memory.
  ClosestPoints() = default;
  ClosestPoints(const Context& context, Memory memory)
      : triangle(context, memory), distance(context, memory), point(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return triangle.size(); }

  /// Gathers result `i` from the fields that were filled. Throws for device memory.
  [[nodiscard]] ClosestPoint operator[](std::size_t i) const {
    ClosestPoint closest;
    closest.triangle = triangle[i];
    if (!distance.empty()) closest.distance = distance[i];
    if (!point.empty()) closest.point = point[i];
    return closest;
  }
};

}  // namespace kerf
