#pragma once

#include <map>
#include <optional>
#include <vector>

#include "io/gltf_model.hpp"
#include "io/scene.hpp"

namespace kerf::detail {

/// Scales by three numbers, rotates by the quaternion `q` and moves by three numbers.
Placement gltf_placement(const double* scale, const double* q, const double* move);

/// The transform of a node within its parent.
Placement gltf_placement(const GltfValue& node);

/// Where the nodes of a glTF file stand when no animation plays.
class GltfPose {
 public:
  /// `model` outlives this object.
  explicit GltfPose(const GltfModel& model) : model_(model) {}

  /// The nodes that are no node's child.
  std::vector<std::size_t> roots();

  /// The transform of a node in the world.
  const Placement& world(std::size_t node) { return world(node, 0); }

  /// For each joint of a skin, what takes a stored vertex into the world.
  const std::vector<Placement>& joints(std::size_t skin);

 private:
  const Placement& world(std::size_t node, std::size_t depth);
  const std::vector<std::optional<std::size_t>>& parents();

  const GltfModel& model_;
  std::vector<std::optional<std::size_t>> parents_;
  std::map<std::size_t, Placement> worlds_;
  std::map<std::size_t, std::vector<Placement>> joints_;
};

}  // namespace kerf::detail
