#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "kerf/mesh.hpp"
#include "mesh/host_mesh.hpp"
#include "mesh/solid.hpp"
#include "mesh/surface_state.hpp"
#include "tree/triangle_tree.hpp"

namespace kerf::detail {

/// What a Mesh is behind its handle. The mesh is in `tree` or, if that would not fit on the device,
/// in `large`.
struct MeshState final : SurfaceState {
  /// `triangles` is unset for a soup.
  MeshState(const Context& context, const View& vertices, const std::optional<View>& triangles,
            const MeshOptions& chosen);

  /// Checked vertices, as the device is to hold them.
  [[nodiscard]] Column column(const View& vertices) const;

  void build(Call& call, const View& given, std::optional<View> triangles);
  void assign(const View& vertices, const std::optional<View>& triangles);

  /// Without `first`, all of them.
  void update(std::optional<std::size_t> first, const Column& vertices);

  void cast(Call& call, const RayQuery& query) override;

  [[nodiscard]] std::size_t vertex_count() const {
    return large ? large->vertex_count() : tree.vertex_count();
  }
  [[nodiscard]] std::size_t non_finite() const {
    return large ? large->non_finite() : tree.non_finite();
  }
  [[nodiscard]] std::size_t triangle_count() const override {
    return large ? large->triangle_count() : tree.triangle_count();
  }
  [[nodiscard]] std::uint64_t bytes() const override { return tree.bytes() + solid.moments.size(); }

  MeshOptions options;
  TriangleTree tree;
  std::optional<HostMesh> large;
  Solid solid;  ///< Whatever changes the triangles or their masks resets it first.
};

inline MeshState& mesh_of(const std::shared_ptr<SurfaceState>& state) {
  return static_cast<MeshState&>(*state);
}

}  // namespace kerf::detail
