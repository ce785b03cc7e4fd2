#pragma once

#include <cstdint>

#include "runtime/call.hpp"
#include "tree/mesh_arrays.hpp"

namespace kerf::detail {

// See cl/tree/soup.cl. The first two change nothing unless they succeed.

/// Shares the equal vertices of a soup of `count` triangles. Returns how many are left, or 0 if
/// that would save little or memory is short.
std::uint32_t share_vertices(Call& call, MeshArrays& soup, std::uint32_t count);

/// These two undo it, so that each of the caller's vertices can move. The second works in place,
/// and is to be repeated if it fails.
void spread_vertices(Call& call, MeshArrays& soup, std::uint32_t count);
void index_own_vertices(Call& call, const MeshArrays& soup, std::uint32_t count);

}  // namespace kerf::detail
