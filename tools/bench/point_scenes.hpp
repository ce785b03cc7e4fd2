#pragma once

// What kerf's `neighbors` rows and nanoflann's have in common.

#include <cstddef>
#include <vector>

#include "bench/bench.hpp"
#include "bench/workloads.hpp"

namespace kerf::bench {

/// Neighbours of each point, besides itself.
inline constexpr std::size_t neighbors_wanted = 7;

/// Calls `visit(row name, generator, listed mean distance to the last neighbour)` for each scene.
template <class Visit>
void for_each_point_scene(const Visit& visit) {
  visit("2d-uniform", workloads::uniform_points_2d, 4.6381852e-4);
  visit("2d-clustered", workloads::clustered_points_2d, 1.9782756e-4);
  visit("3d-uniform", workloads::uniform_points_3d, 5.4363104e-3);
  visit("3d-clustered", workloads::clustered_points_3d, 9.8397819e-4);
}

inline std::size_t scene_points(Scale scale) { return scale.count(10'000'000); }

/// `distances` has `k` for each point.
inline double mean_last_distance(const std::vector<float>& distances, std::size_t k) {
  double sum = 0;
  for (std::size_t i = k - 1; i < distances.size(); i += k) sum += distances[i];
  return sum * static_cast<double>(k) / static_cast<double>(distances.size());
}

/// The points of `closest`, around scatter_mesh().
inline std::vector<Float3> closest_queries(Scale scale) {
  return workloads::box_points(6, scale.count(1'000'000));
}

}  // namespace kerf::bench
