#pragma once

// The meshes that several families of checks use. They have the same bits on every host.

#include <algorithm>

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

/// The same triangles with the other winding: all of them, or each by the toss of a coin.
Soup inside_out(Soup soup);
Soup muddled(Soup soup, std::uint64_t seed = 1);

/// The triangles, and then each again with the other winding.
Soup two_sided(Soup soup);

/// `point` with each coordinate moved by up to `steps` floats, or doubles.
template <class Real>
std::array<Real, 3> stepped(std::array<Real, 3> point, int steps, Dice& dice) {
  for (Real& x : point) {
    const int count = dice.whole(-steps, steps);
    for (int i = 0; i < std::abs(count); ++i) x = std::nextafter(x, count > 0 ? endless : -endless);
  }
  return point;
}

/// By turns a needle, with two corners up to `steps` apart, and a cap, with one corner as near to
/// the opposite edge. They lie at any angle, within 100 of zero.
template <class Real>
std::vector<std::array<Real, 3>> thin_triangle(int steps, Dice& dice) {
  std::array<Real, 3> a{};
  std::array<Real, 3> b{};
  std::array<Real, 3> c{};
  const Real share = dice.below(2) == 0 ? 1 : dice.real(0, 1);
  for (std::size_t k = 0; k < 3; ++k) {
    a[k] = static_cast<Real>(dice.real(-300, 300)) / 3;
    b[k] = static_cast<Real>(dice.real(-300, 300)) / 3;
    c[k] = b[k] + (1 - share) * (a[k] - b[k]);
  }
  std::vector corners{a, b, stepped(c, steps, dice)};
  std::rotate(corners.begin(), corners.begin() + dice.whole(0, 2), corners.end());
  return corners;
}

/// A closed rod of radius about 1 along the diagonal from zero to `length` times (2, 3, 6) / 7,
/// with full-length triangles on its 4 `n` sides. A triangle of a cap comes last.
Soup long_rod(int n, float length);

/// The point at `along` on that diagonal, moved at right angles to it.
Float3 beside_rod(float along, float x, float y);

/// Four long rods, each along another diagonal. Their coordinates have 12 binary places.
Soup crossed_rods(int n, float length);

/// rays_at(), and then those that must miss: with a NaN, no direction or an empty range.
Rays hard_rays(const Soup& soup, std::size_t count);

/// A mask for each triangle, of which `mask` sees about half.
struct Masked {
  static constexpr std::uint32_t mask = 0x80000001;

  explicit Masked(Soup soup);

  std::vector<std::uint32_t> masks;
  Soup seen;  ///< The others have a NaN, so they are never found and the numbers stay.
};

std::vector<Double3> double_corners(const Soup& soup);

/// Where survey coordinates lie. Adding it to a coordinate of 24 binary places is exact.
inline constexpr Double3 far_away{500'000, -4'000'000, 1024};

std::vector<Double3> moved_far_away(const std::vector<Float3>& points);

}  // namespace kerf::conform
