#pragma once

#include <vector>

#include "kerf/thickness.hpp"
#include "kerf/types.hpp"

namespace kerf::detail {

/// 1 less the cosine of a cone's angle, which is refused unless it is at least 0 and below 90.
double cone_versine(double degrees);

/// Unit directions around +z, from the axis out to the rim.
std::vector<Float3> cone_directions(const ThicknessOptions& options);

}  // namespace kerf::detail
