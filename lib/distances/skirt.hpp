#pragma once

#include "mesh/mesh_state.hpp"

namespace kerf::detail {

/// The open edges for cl/distances/skirt.h, which the mesh keeps. Null if there are too many.
const std::vector<DirectedEdge>* few_open_edges(Call& call, MeshState& mesh, std::uint32_t mask);

/// Their ends, in the view's precision. Empty if the view has no skirt.
Buffer upload_open_edges(Call& call, const MeshView& view, const std::vector<DirectedEdge>& edges);

}  // namespace kerf::detail
