#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "kerf/distances.hpp"
#include "kerf/hits.hpp"
#include "kerf/types.hpp"

namespace kerf::conform {

/// Three corners for each triangle.
using Soup = std::vector<Float3>;
using Rays = std::vector<Ray>;
using HitsByRay = std::vector<std::vector<Hit>>;

/// What the four ray queries say of the same rays.
struct RayAnswers {
  std::vector<Hit> closest;
  std::vector<std::uint8_t> any;
  HitsByRay all;
  HitsByRay touched;
};

/// Tries every triangle with every ray on the host, using the kernels' own triangle test. Both are
/// given relative to `origin`, which is added to the hit points.
RayAnswers plain_loop(const Soup& soup, const Rays& rays, const Double3& origin = {});

/// Tries every triangle with every point, using the kernels' own closest point on a triangle.
std::vector<ClosestPoint> plain_closest(
    const Soup& soup, const std::vector<Float3>& points,
    float max_distance = std::numeric_limits<float>::infinity());

}  // namespace kerf::conform
