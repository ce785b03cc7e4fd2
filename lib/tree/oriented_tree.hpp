#pragma once

#include <cstdint>

#include "tree/mesh_arrays.hpp"
#include "tree/tree.hpp"

namespace kerf::detail {

/// See cl/tree/oriented_node.h.
inline constexpr Switch<bool> oriented_switch{"ORIENTED"};

/// An oriented node for each node of a tree over `count` triangles, whose fit gave `status`.
/// Returns nothing if they would gain too little, or if memory is short. Most meshes are ruled out
/// by the status alone.
Buffer fit_oriented(Call& call, const Tree& tree, const BuildStatus& status, const MeshArrays& mesh,
                    std::uint32_t count);

}  // namespace kerf::detail
