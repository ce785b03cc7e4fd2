#pragma once

// The results of Assembly::closest_points() and Assembly::inside().

#include <cstddef>
#include <cstdint>
#include <limits>

#include "kerf/array.hpp"
#include "kerf/detail/later_fields.hpp"
#include "kerf/types.hpp"

namespace kerf {

/// The point of an assembly that is nearest to a query, or none.
struct InstancePoint {
  std::uint32_t instance = miss;
  std::uint32_t triangle = miss;                              ///< The part's own number.
  double distance = std::numeric_limits<double>::infinity();  ///< In the world's units.
  Double3 point{};  ///< In the world's frame. A query gives NaN for a miss.

  explicit operator bool() const noexcept { return instance != miss; }
};

/// Closest points, as one array for each field. A field that was not asked for is empty. Passing
/// the same object to another query reuses its storage.
struct InstancePoints {
  Array<std::uint32_t> instance;
  Array<std::uint32_t> triangle;
  Array<double> distance;
  Array<Double3> point;
  detail::LaterFields later{};

  /// Results in host memory.
  InstancePoints() = default;
  InstancePoints(const Context& context, Memory memory)
      : instance(context, memory),
        triangle(context, memory),
        distance(context, memory),
        point(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return instance.size(); }

  /// Gathers result `i` from the fields that were filled. Throws for device memory.
  [[nodiscard]] InstancePoint operator[](std::size_t i) const {
    InstancePoint closest{instance[i], triangle[i]};
    if (!distance.empty()) closest.distance = distance[i];
    if (!point.empty()) closest.point = point[i];
    return closest;
  }
};

/// Which instance holds each point.
struct Containment {
  Array<std::uint8_t> inside;     ///< 1 if any does, and otherwise 0.
  Array<std::uint32_t> instance;  ///< The lowest number of those that do, or kerf::miss.
  detail::LaterFields later{};

  /// Results in host memory.
  Containment() = default;
  Containment(const Context& context, Memory memory)
      : inside(context, memory), instance(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return instance.size(); }
};

}  // namespace kerf
