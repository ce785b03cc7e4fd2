#pragma once

#include "mesh/mesh_view.hpp"

namespace kerf::detail {

/// The Moments of cl/distances/open_winding.cl for each node. Empty if the view sees no triangle.
Buffer sum_moments(Call& call, const MeshView& view);

}  // namespace kerf::detail
