#pragma once

#include <cstddef>
#include <cstdint>

#include "kerf/array.hpp"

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

}  // namespace kerf
