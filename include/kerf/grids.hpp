#pragma once

// The grids, options and results of inside_grid(), surface_grid() and distance_grid(), which Mesh
// and Assembly both have.

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "kerf/array.hpp"
#include "kerf/detail/later_fields.hpp"
#include "kerf/types.hpp"

namespace kerf {

/// Sample (i, j, k) lies at `origin + spacing * (first + (i, j, k))`, with the product and the sum
/// each rounded to double. Its cell reaches from half an index below that to half an index above.
/// Its value is item `(i * shape[1] + j) * shape[2] + k` of a result.
struct SampleGrid {
  Double3 origin{};
  Double3 spacing{1, 1, 1};  ///< None may be negative.
  std::array<std::uint64_t, 3> shape{};

  /// For a block of a larger grid: the indices of its first sample there. Blocks then have the very
  /// same samples and cells as the whole.
  std::array<std::uint64_t, 3> first{};

  detail::LaterFields later{};
};

/// inside_grid() and surface_grid() use only the mask.
struct GridOptions {
  /// The narrow band: a sample that is farther from every triangle gets an infinite distance.
  double max_distance = std::numeric_limits<double>::infinity();

  /// Makes the distance negative inside, unless it is zero. An infinite one gets the sign too.
  bool with_sign = false;

  /// As DistanceOptions::mask.
  std::uint32_t mask = 0xFFFFFFFF;

  detail::LaterFields later{};
};

/// A distance for each sample, in the type that it was computed in. The other array is empty.
/// Passing the same object to another query reuses its storage.
struct GridDistances {
  Array<float> floats;    ///< For an assembly, or a mesh of Precision::float32.
  Array<double> doubles;  ///< For a mesh of Precision::float64.
  detail::LaterFields later{};

  /// Results in host memory.
  GridDistances() = default;
  GridDistances(const Context& context, Memory memory)
      : floats(context, memory), doubles(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return floats.size() + doubles.size(); }

  /// Throws for device memory.
  [[nodiscard]] double operator[](std::size_t i) const {
    return doubles.empty() ? floats[i] : doubles[i];
  }
};

}  // namespace kerf
