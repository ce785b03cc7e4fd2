#pragma once

#include "mesh/mesh_state.hpp"

namespace kerf::detail {

/// The mesh may be open. The result is in the kernels' coordinates, and is kept in its Solidity.
const ShellSurvey& survey_shells(Call& call, MeshState& mesh, std::uint32_t mask);

}  // namespace kerf::detail
