#pragma once

// The work of `crossing`, `clearance` and `plant/clash`, as kerf and its peers both take it.

#include <numbers>

#include "bench/plant.hpp"

namespace kerf::bench {

/// The second torus of `crossing`, and of the two rows of `clearance`. The first is at rest.
inline Pose crossing_pose() { return workloads::turned_pose({0.5, 0.3}, {0.4, 0.1, 0.05}); }
inline Pose apart_pose() { return workloads::turned_pose({0.5, 0.3}, {3.2, 0, 0}); }
inline Pose linked_pose() { return workloads::turned_pose({std::numbers::pi / 2, 0}, {1, 0, 0}); }

inline constexpr double plant_clearance = 0.05;

}  // namespace kerf::bench
