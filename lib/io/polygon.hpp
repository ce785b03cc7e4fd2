#pragma once

#include <span>
#include <vector>

#include "kerf/types.hpp"

namespace kerf::detail {

/// Splits a polygon of n corners into n - 2 triangles of corner numbers, with the polygon's
/// winding. Returns none where the fan from the first corner is the answer: for a convex polygon,
/// and for one with no plane. What is left of a polygon that crosses itself becomes a fan too.
std::vector<Triangle> split_if_concave(std::span<const Double3> corners);

}  // namespace kerf::detail
