#pragma once

// The work of `crossing`, `clearance` and `plant/clash`, as kerf and its peers both take it.

#include <cmath>
#include <numbers>

#include "bench/bench.hpp"
#include "bench/plant.hpp"

namespace kerf::bench {

/// The second torus of `crossing`, and of the two rows of `clearance`. The first is at rest.
inline Pose crossing_pose() { return workloads::turned_pose({0.5, 0.3}, {0.4, 0.1, 0.05}); }
inline Pose apart_pose() { return workloads::turned_pose({0.5, 0.3}, {3.2, 0, 0}); }
inline Pose linked_pose() { return workloads::turned_pose({std::numbers::pi / 2, 0}, {1, 0, 0}); }

inline constexpr double plant_clearance = 0.05;

/// plant_scene(), in a hall that is as crowded at any scale.
inline workloads::Plant crowded_plant(Scale scale) {
  const std::size_t count = scale.count(10'000);
  return workloads::plant(count, static_cast<double>(scale.side(1000)) / 1000,
                          std::cbrt(static_cast<double>(count) / 10'000));
}

}  // namespace kerf::bench
