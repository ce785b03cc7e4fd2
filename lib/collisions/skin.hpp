#pragma once

// A part's skin is what is left of its faces without those that have material on both sides, as
// where its shells overlap or abut. A ball in the solid may cross those, and no others.

#include "collisions/close_pairs.hpp"

namespace kerf::detail {

/// Gives the part its skin if it has buried faces, and notes its sheets, unless that was done.
void seek_skin(Call& call, AssemblyState& assembly, std::uint32_t number, bool has_many_shells);

}  // namespace kerf::detail
