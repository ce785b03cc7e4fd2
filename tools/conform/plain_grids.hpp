#pragma once

// The samples and cells of a grid, worked out on the host.

#include <vector>

#include "kerf/grids.hpp"

namespace kerf::conform {

/// Every sample in the order of the results, moved by `shift` indices along each axis. So -0.5 and
/// 0.5 give the corners of the cells.
inline std::vector<Double3> samples_of(const SampleGrid& grid, double shift = 0) {
  const auto at = [&](std::size_t axis, std::uint64_t index) {
    return grid.origin[axis] +
           grid.spacing[axis] * (static_cast<double>(grid.first[axis] + index) + shift);
  };
  std::vector<Double3> samples;
  for (std::uint64_t i = 0; i < grid.shape[0]; ++i) {
    for (std::uint64_t j = 0; j < grid.shape[1]; ++j) {
      for (std::uint64_t k = 0; k < grid.shape[2]; ++k) {
        samples.push_back({at(0, i), at(1, j), at(2, k)});
      }
    }
  }
  return samples;
}

inline std::vector<double> distances_of(const GridDistances& distances) {
  const std::vector<float> floats = distances.floats.to_vector();
  if (floats.empty()) return distances.doubles.to_vector();
  return {floats.begin(), floats.end()};
}

}  // namespace kerf::conform
