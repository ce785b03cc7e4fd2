#pragma once

#include <optional>
#include <vector>

#include "io/gltf_accessor.hpp"
#include "io/placement.hpp"

namespace kerf::detail {

/// Where EXT_mesh_gpu_instancing puts the copies of a node's mesh, within the node. Their count is
/// known before they are loaded.
class GltfCopies {
 public:
  /// `model` outlives this object.
  GltfCopies(const GltfModel& model, const GltfValue& extension);

  [[nodiscard]] std::size_t count() const { return count_.value_or(0); }
  [[nodiscard]] std::vector<Placement> placements() const;

 private:
  std::optional<std::size_t> count_;
  std::optional<GltfAccessor> scales_;
  std::optional<GltfAccessor> rotations_;
  std::optional<GltfAccessor> moves_;
};

}  // namespace kerf::detail
