#pragma once

// What kerf's workloads of points at a mesh share: the timed calls, and checks of their answers.

#include <cstdint>
#include <vector>

#include "bench/bench.hpp"
#include "kerf/mesh.hpp"

namespace kerf::bench {

/// Decides inside from the sides of the hits of a ray from each point, independently of
/// Mesh::inside().
std::vector<std::uint8_t> inside_by_rays(const Mesh& mesh, const std::vector<Float3>& points);

/// A ray's rounded t may put a very near hit behind its origin, so a few points may differ.
void check_inside(Row& row, const std::vector<std::uint8_t>& found,
                  const std::vector<std::uint8_t>& expected, double share_allowed);

std::vector<double> time_distances(Bench& bench, Row& row, const Mesh& mesh, View points,
                                   bool with_sign);

/// The mean of the distances' sizes.
double mean_distance(const std::vector<double>& distances);

std::vector<std::uint8_t> time_inside(Bench& bench, Row& row, const Mesh& mesh, View points);

}  // namespace kerf::bench
