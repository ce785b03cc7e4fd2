#pragma once

// Casts the rays that show which bodies hold another. They all have one direction.

#include <functional>
#include <span>

#include "solids/shells.hpp"

namespace kerf::detail {

struct NestingRay {
  Double3 origin{};
  double t_min = 0;
};

struct Probing {
  using Visit = std::function<void(std::size_t ray, std::uint32_t triangle, double t, int side)>;

  Precision precision = Precision::float32;  ///< Of the triangles' coordinates.

  /// Visits every hit, in any order. `share` is as for a ProgressScope.
  std::function<void(std::span<const NestingRay>, double share, const Visit&)> cast;

  Workers* workers = nullptr;  ///< Threads that may help with the bodies.
};

/// On the device. Like the next, the result refers to its arguments.
Probing probing_of(Call& call, MeshState& mesh, std::uint32_t mask);

/// On the host, with a pass over the triangles for each cast.
Probing probing_of(const ShellTriangles& triangles, Precision precision);

}  // namespace kerf::detail
