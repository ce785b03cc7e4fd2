#pragma once

#include <cstdint>
#include <optional>

#include "tree/mesh_arrays.hpp"
#include "tree/tree.hpp"

namespace kerf::detail {

inline constexpr std::uint32_t fewest_regrown_triangles = 256;

/// Whether there is memory for regrow() and for fitting its tree.
bool has_room_to_regrow(const Call& call, std::uint32_t count);

/// Links a better tree over the `count` triangles of a fitted one with leaves of four, and writes
/// them to `ordered` in its order. See cl/tree/regrow.cl. `status` is new. The result is still to
/// be fitted, and is unset if it would be too deep.
std::optional<Tree> regrow(Call& call, const Tree& old, const MeshArrays& mesh, std::uint32_t count,
                           const Buffer& ordered, const Buffer& status);

}  // namespace kerf::detail
