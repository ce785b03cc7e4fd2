#pragma once

// The meshes that several families of checks use. They have the same bits on every host.

#include "conform/ray_scenes.hpp"

namespace kerf::conform {

/// A closed ball of 12 n^2 triangles that face outwards, with radii from 1 to 1.25 that `seed`
/// picks. Its coordinates have 12 binary places, so rays can be aimed exactly at its edges.
workloads::IndexedMesh lumpy_ball(int n, std::uint64_t seed = 1);

/// That ball with a smaller one inside that faces inwards.
Soup hollow_ball(int n);

/// A lumpy ball among sheets, with triangles that are repeated, reversed, without area or not
/// finite, in a random order.
Soup hard_soup(int n);

/// rays_at(), and then those that must miss: with a NaN, no direction or an empty range.
Rays hard_rays(const Soup& soup, std::size_t count);

/// A mask for each triangle, of which `mask` sees about half.
struct Masked {
  static constexpr std::uint32_t mask = 0x80000001;

  explicit Masked(Soup soup);

  std::vector<std::uint32_t> masks;
  Soup seen;  ///< The others have a NaN, so they are never found and the numbers stay.
};

/// Where survey coordinates lie. Adding it to a coordinate of 24 binary places is exact.
inline constexpr Double3 far_away{500'000, -4'000'000, 1024};

std::vector<Double3> moved_far_away(const std::vector<Float3>& points);

}  // namespace kerf::conform
