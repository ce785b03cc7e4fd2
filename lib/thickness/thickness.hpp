#pragma once

#include "kerf/thickness.hpp"
#include "mesh/mesh_state.hpp"

namespace kerf::detail {

/// Four numbers as one argument, in the precision of the mesh's kernels.
Argument wall_reals(const MeshState& mesh, const std::array<double, 4>& numbers);

/// Mesh::thickness() from inside a query of the mesh.
void measure_walls(Call& call, MeshState& mesh, Walls& walls, const ThicknessOptions& options);

}  // namespace kerf::detail
