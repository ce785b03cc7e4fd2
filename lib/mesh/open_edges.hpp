#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "kerf/types.hpp"
#include "runtime/call.hpp"

namespace kerf::detail {

class MeshState;

/// From and to, in the coordinates that kernels use.
using DirectedEdge = std::array<Double3, 2>;

/// The edges that are left when each pair in opposite directions has cancelled, sorted. Returns
/// nothing if memory is short, or if they are more than `most` allows for the mesh's number of
/// slivers. See cl/mesh/open_edges.cl.
std::optional<std::vector<DirectedEdge>> find_open_edges(Call& call, MeshState& mesh,
                                                         std::uint32_t mask,
                                                         std::size_t (*most)(std::size_t slivers));

}  // namespace kerf::detail
