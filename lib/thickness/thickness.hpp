#pragma once

#include "kerf/thickness.hpp"
#include "mesh/mesh_state.hpp"

namespace kerf::detail {

/// Mesh::thickness() from inside a query of the mesh.
void measure_walls(Call& call, MeshState& mesh, Walls& walls, const ThicknessOptions& options);

}  // namespace kerf::detail
