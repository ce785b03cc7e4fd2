#pragma once

#include "mesh/surface_state.hpp"
#include "rays/cast.hpp"

namespace kerf::detail {

/// SurfaceState::cast(), except that a ray of doubles from far away is moved along its line up to
/// the surface before it is rounded. Rounded where it starts, it could pass the surface by.
void cast_from_anywhere(Call& call, SurfaceState& surface, const RayQuery& query);

}  // namespace kerf::detail
