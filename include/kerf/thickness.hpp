#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "kerf/array.hpp"
#include "kerf/detail/later_fields.hpp"
#include "kerf/types.hpp"

namespace kerf {

/// For Mesh::thickness().
struct ThicknessOptions {
  /// The angle in degrees between the cone's axis and its rim: at least 0 and below 90. With 0 a
  /// triangle has one ray, against its normal.
  double cone_angle = 0;

  /// The rays of a cone, from 1 to 1024. The first is its axis, and the others are spread evenly
  /// out to its rim.
  std::uint32_t rays = 16;

  /// A triangle whose mask shares no bit with this one is neither measured nor met. See
  /// Mesh::set_masks().
  std::uint32_t mask = 0xFFFFFFFF;
};

/// The wall behind each triangle of a mesh. Passing the same object to another query reuses its
/// storage.
struct Walls {
  Array<float> thickness;         ///< Infinite where no triangle is met.
  Array<std::uint32_t> opposite;  ///< The triangle that is met, or kerf::miss.

  /// Results in host memory.
  Walls() = default;
  Walls(const Context& context, Memory memory)
      : thickness(context, memory), opposite(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return thickness.size(); }
};

/// For Mesh::least_walls().
struct LeastWallOptions {
  /// The most degrees between a wall's path and the inward normal at either end: at least 0 and
  /// below 90. From 45 on, a square corner is a wall of 0.
  double angle = 30;

  /// A thicker wall is not found, which saves the search for it; one of just this thickness is.
  double max_thickness = std::numeric_limits<double>::infinity();

  /// Fills LeastWalls::start and LeastWalls::end. They are emptied otherwise.
  bool with_ends = true;

  /// As in ThicknessOptions.
  std::uint32_t mask = 0xFFFFFFFF;

  detail::LaterFields later{};
};

/// The least wall of each triangle of a mesh. Passing the same object to another query reuses its
/// storage.
struct LeastWalls {
  Array<double> thickness;        ///< Infinite where no face opposes the triangle.
  Array<std::uint32_t> opposite;  ///< The triangle where the path ends, or kerf::miss.
  Array<Double3> start;           ///< On the triangle, in the caller's coordinates, or NaN.
  Array<Double3> end;             ///< On the opposite one.
  detail::LaterFields later{};

  /// Results in host memory.
  LeastWalls() = default;
  LeastWalls(const Context& context, Memory memory)
      : thickness(context, memory),
        opposite(context, memory),
        start(context, memory),
        end(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return thickness.size(); }
};

}  // namespace kerf
