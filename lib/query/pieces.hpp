#pragma once

#include "query/cast.hpp"
#include "query/host_mesh.hpp"
#include "tree/triangle_tree.hpp"

namespace kerf::detail {

/// A tree as the ray kernels see it.
RayTarget mesh_target(const TriangleTree& tree, const Double3& origin, std::uint64_t& spill_hint);

/// Answers `query` as a tree over the whole mesh would: it builds and casts at one range of
/// triangles after another, each as large as the memory allows, and merges their hits on the host.
void cast_in_pieces(Call& call, const HostMesh& mesh, const Double3& origin, const RayQuery& query);

}  // namespace kerf::detail
