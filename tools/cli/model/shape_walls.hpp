#pragma once

// The walls of meshes, each measured by itself.

#include <cmath>
#include <cstdint>
#include <vector>

#include "model/bodies.hpp"

namespace kerf::cli {

struct WallRequest {
  ThicknessOptions options;
  LeastWallOptions least;
  bool with_rounding = false;
};

/// The least wall of a triangle.
struct LeastWall {
  float thickness = HUGE_VALF;
  std::uint32_t opposite = miss;
  Double3 start{};
  Double3 end{};
};

/// For each triangle of a mesh.
struct ShapeWalls {
  std::vector<float> thickness;
  std::vector<std::uint32_t> opposite;
  std::vector<LeastWall> least;
  std::vector<double> area;      ///< NaN for a triangle that is not finite.
  std::vector<double> rounding;  ///< Mesh::face_rounding(), if it was asked for.
};

/// A shape under a pose that only stretches it.
struct StretchedShape {
  std::uint32_t shape = 0;
  Pose stretch = identity_pose;
};

/// `mesh` is `data` on the device.
ShapeWalls measure_mesh(const Mesh& mesh, const io::MeshData& data, const WallRequest& request);

std::vector<ShapeWalls> measure_shapes(const Context& context, const Model& model,
                                       const Bodies& bodies,
                                       const std::vector<StretchedShape>& shapes,
                                       const WallRequest& request);

}  // namespace kerf::cli
