#pragma once

// A watertight mesh is a solid, however it is wound. These functions find out how each triangle
// must be taken, and keep that in the mesh's Solidity. Its views then carry the turns of
// cl/mesh/turns.h.

#include "mesh/mesh_state.hpp"

namespace kerf::detail {

/// Orients the mesh if its winding numbers would be wrong: where neighbours clash, or faces are
/// written in both windings. A body that only faces inwards has the right inside as it is.
const Solidity& examine_solid(Call& call, MeshState& mesh, std::uint32_t mask);

/// Orients a watertight mesh in full, unless that is done. It is for a query that needs to know
/// which way is out, and has cause for doubt.
const Solidity& orient_solid(Call& call, MeshState& mesh, std::uint32_t mask);

/// Orients the mesh, and returns a label for each triangle: those of a closed body and its cavities
/// have the same. One that may bound any body, as a face that two share or an open shell, has
/// kerf::miss. The list is empty unless there are two bodies to tell apart.
const std::vector<std::uint32_t>& find_bodies(Call& call, MeshState& mesh, std::uint32_t mask);

/// turn_outwards() of the mesh. It neither uses nor changes the turns.
const SolidFaces& solid_faces(Call& call, MeshState& mesh, std::uint32_t mask);

/// Says how to take each triangle so that every face counts once and faces out: 1 as written, -1
/// reversed, and 0 for a face's second copy or one with material on both sides. The shells of an
/// open mesh go by the majority of their triangles, and a two-sided sheet keeps both sides. The
/// list is empty if all are 1.
inline const std::vector<std::int8_t>& outward_faces(Call& call, MeshState& mesh,
                                                     std::uint32_t mask) {
  return solid_faces(call, mesh, mask).once;
}

}  // namespace kerf::detail
