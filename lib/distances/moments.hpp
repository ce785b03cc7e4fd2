#pragma once

#include "mesh/mesh_view.hpp"

namespace kerf::detail {

/// The reals in the Moments of a node.
inline constexpr std::uint64_t moment_numbers = 12;

/// The Moments of cl/distances/solid_angles.h for each node. Empty if the view sees no triangle.
Buffer sum_moments(Call& call, const MeshView& view);

/// The error of their sums if the view's triangles are all parallel, and otherwise 0.
double flat_error(Call& call, const MeshView& view, const Buffer& moments);

}  // namespace kerf::detail
