#pragma once

#include <optional>

#include "kerf/mesh.hpp"
#include "mesh/surface_state.hpp"

namespace kerf::detail {

/// What the host learns from the caller's arrays before they are rounded. It refuses counts that no
/// mesh can have, and warns if rounding will merge vertices. `triangles` is unset for a soup.
SurfaceFacts mesh_facts(Call& call, const View& vertices, const std::optional<View>& triangles,
                        const MeshOptions& options);

}  // namespace kerf::detail
