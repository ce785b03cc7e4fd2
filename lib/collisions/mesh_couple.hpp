#pragma once

#include <functional>
#include <string_view>

#include "collisions/front.hpp"
#include "kerf/mesh.hpp"
#include "mesh/mesh_state.hpp"

namespace kerf::detail {

/// One side of a query between meshes.
struct PosedMesh {
  MeshState* mesh = nullptr;
  Pose pose = identity_pose;
  std::uint32_t mask = 0xFFFFFFFF;

  /// Within a Call. It says nothing of the nodes, which go with a view.
  [[nodiscard]] PosedMember member() const;
};

/// Two views of the meshes, ready to be searched.
struct ViewCouple {
  Front& front;
  Sides sides;
  std::uint32_t first_a;  ///< The caller's number of each view's triangle 0.
  std::uint32_t first_b;
};

/// Two posed meshes, or one mesh against itself.
class MeshCouple {
 public:
  /// Refuses a bad pose, and meshes of different contexts.
  MeshCouple(const Mesh& first, const Pose& pose_a, std::uint32_t mask_a, const Mesh& second,
             const Pose& pose_b, std::uint32_t mask_b);
  MeshCouple(const Mesh& mesh, std::uint32_t mask_a, std::uint32_t mask_b);

  [[nodiscard]] Runtime& runtime() const { return *a.mesh->runtime; }
  void run_query(std::string_view operation, const std::function<void(Call&)>& work) const;

  /// Calls `work` on couples of views that together hold each pair of triangles once, until it
  /// returns false. There is one, unless a mesh is out of core.
  void for_each(Call& call, const std::function<bool(const ViewCouple&)>& work) const;

  PosedMesh a;
  PosedMesh b;
  bool within = false;
};

}  // namespace kerf::detail
