#pragma once

#include "kerf/thickness.hpp"
#include "mesh/mesh_state.hpp"

namespace kerf::detail {

/// Mesh::least_walls() from inside a query of the mesh.
void find_least_walls(Call& call, MeshState& mesh, LeastWalls& walls,
                      const LeastWallOptions& options);

}  // namespace kerf::detail
