#pragma once

// The queries of kerf/collisions.hpp for whole models. Triangles have their flattened numbers.

#include <array>
#include <cstdint>
#include <vector>

#include "model/body_meshes.hpp"

namespace kerf::cli {

/// In order.
using ModelPairs = std::vector<std::array<std::int64_t, 2>>;

ModelPairs model_intersections(const BodyMeshes& a, const BodyMeshes& b);
bool models_intersect(const BodyMeshes& a, const BodyMeshes& b);

ModelPairs model_self_intersections(const Context& context, const BodyMeshes& bodies);
bool model_intersects_itself(const Context& context, const BodyMeshes& bodies);

/// As kerf::Clearance, with -1 for no triangle.
struct ModelClearance {
  double distance = HUGE_VAL;
  std::array<std::int64_t, 2> triangles = {-1, -1};
  Double3 point_a = {NAN, NAN, NAN};
  Double3 point_b = {NAN, NAN, NAN};
};

ModelClearance model_clearance(const BodyMeshes& a, const BodyMeshes& b, double max_distance);

}  // namespace kerf::cli
