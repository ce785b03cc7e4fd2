#pragma once

#include "kerf/mesh.hpp"
#include "mesh/mesh_state.hpp"

namespace kerf::test {

/// What is behind a mesh's handle.
inline detail::MeshState& state_of(const Mesh& mesh) {
  struct Opened : Mesh {
    using Mesh::state;
  };
  return detail::mesh_of((mesh.*&Opened::state)());
}

}  // namespace kerf::test
