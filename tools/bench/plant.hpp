#pragma once

// Generated assemblies. Poses stay in double.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "bench/tubes.hpp"
#include "bench/workloads.hpp"
#include "kerf/pose.hpp"

namespace kerf::workloads {

struct Plant {
  std::vector<IndexedMesh> parts;
  std::vector<std::uint32_t> part_of;  ///< For each instance.
  std::vector<Pose> poses;
};

/// The turn, and then the shift.
Pose turned_pose(const Turn& turn, const Double3& shift);

/// 20 tori, placed `count` times at any angle in a hall of 100 by 100 by 25. Part p is
/// torus(100 + 20 p, 50), if `detail` is 1; both numbers go with that. The hall is `size` times as
/// long, wide and high.
Plant plant(std::size_t count, double detail = 1, double size = 1);

/// Rays between random points of that hall, and such points.
std::vector<Ray> plant_rays(std::size_t count, double size = 1);
std::vector<Float3> plant_points(std::size_t count);

/// The tubes of pipes(), each as an instance that stretches one part.
Plant pipe_rack(std::size_t count, const Turn& turn, bool jumbled);

/// The facets of the bores of fits(). Its shafts have more.
inline constexpr std::size_t bore_sides = 72;

/// `count` shafts of this radius, each through a bush with a bore of radius 10, at any angle and
/// clear of the others. Instance 2i is a bush and 2i + 1 its shaft. The parts are drawn with the
/// turn `drawn`.
Plant fits(std::size_t count, double radius, const Turn& drawn);

}  // namespace kerf::workloads
