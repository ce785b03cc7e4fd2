#pragma once

// kerf's meshes and poses as FCL takes them: in double, with its OBBRSS trees.

#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/distance.h>

#include <memory>
#include <vector>

#include "kerf/pose.hpp"
#include "kerf/types.hpp"

namespace kerf::bench {

using FclModel = fcl::BVHModel<fcl::OBBRSSd>;

/// With no triangles, the vertices are a soup.
template <class Point>
std::shared_ptr<FclModel> fcl_model(const std::vector<Point>& points,
                                    const std::vector<Triangle>& corners) {
  std::vector<fcl::Vector3d> vertices;
  vertices.reserve(points.size());
  for (const auto& [x, y, z] : points) vertices.emplace_back(x, y, z);
  std::vector<fcl::Triangle> triangles;
  triangles.reserve(corners.size());
  for (const auto& [a, b, c] : corners) triangles.emplace_back(a, b, c);
  for (std::size_t i = 0; corners.empty() && i < vertices.size(); i += 3)
    triangles.emplace_back(i, i + 1, i + 2);
  auto model = std::make_shared<FclModel>();
  model->beginModel(static_cast<int>(triangles.size()), static_cast<int>(vertices.size()));
  model->addSubModel(vertices, triangles);
  model->endModel();
  return model;
}

/// FCL is right only for a rigid pose.
inline fcl::Transform3d fcl_pose(const Pose& pose) {
  fcl::Transform3d transform = fcl::Transform3d::Identity();
  for (int k = 0; k < 12; ++k) transform(k / 4, k % 4) = pose[k / 4][k % 4];
  return transform;
}

/// Between the surfaces, or `bound` if they are further apart: a search that starts with a bound is
/// quickest.
inline double fcl_gap(const fcl::CollisionObjectd& a, const fcl::CollisionObjectd& b,
                      double bound) {
  fcl::CollisionResultd contact;
  if (fcl::collide(&a, &b, fcl::CollisionRequestd(), contact) != 0) return 0;
  fcl::DistanceResultd nearest(bound);
  return fcl::distance(&a, &b, fcl::DistanceRequestd(), nearest);
}

}  // namespace kerf::bench
