#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "mesh/host_mesh.hpp"
#include "rays/cast.hpp"
#include "runtime/access.hpp"
#include "tree/triangle_tree.hpp"

namespace kerf::detail {

/// A tree as the ray kernels see it.
RayTarget mesh_target(const TriangleTree& tree, const Double3& origin, std::uint64_t& spill_hint);

/// Builds one range of triangles after another, each as large as the memory allows, and hands it to
/// `work` with the number of its first triangle. A mesh with no triangles is one piece.
void for_each_piece(Call& call, const HostMesh& mesh,
                    const std::function<void(const TriangleTree&, std::size_t)>& work);

/// Makes answers that were merged on the host the contents of a result, wherever that lives.
template <class T>
void put_result(Call& call, Array<T>& array, const std::vector<T>& items) {
  Access::resize(call, array, 0);
  Access::resize(call, array, items.size());
  if (array.memory() == Memory::device) {
    copy_items(call, items, array);
  } else {
    std::copy(items.begin(), items.end(), array.begin());
  }
}

/// Answers `query` as a tree over the whole mesh would, by merging the pieces' hits on the host.
void cast_in_pieces(Call& call, const HostMesh& mesh, const Double3& origin, const RayQuery& query);

}  // namespace kerf::detail
