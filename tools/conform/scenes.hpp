#pragma once

// The meshes that several families of checks use. They have the same bits on every host.

#include "conform/ray_scenes.hpp"

namespace kerf::conform {

/// A closed ball of 12 n^2 triangles that face outwards, with radii from 1 to 1.25 that `seed`
/// picks. Its coordinates have 12 binary places, so rays can be aimed exactly at its edges.
workloads::IndexedMesh lumpy_ball(int n, std::uint64_t seed = 1);

/// That ball among sheets, with triangles that are repeated, reversed, without area or not finite,
/// in a random order.
Soup hard_soup(int n);

/// rays_at(), and then those that must miss: with a NaN, no direction or an empty range.
Rays hard_rays(const Soup& soup, std::size_t count);

/// Where survey coordinates lie. Adding it to a coordinate of 24 binary places is exact.
inline constexpr Double3 far_away{500'000, -4'000'000, 1024};

std::vector<Double3> moved_far_away(const std::vector<Float3>& points);

}  // namespace kerf::conform
