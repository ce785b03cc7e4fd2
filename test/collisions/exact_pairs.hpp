#pragma once

// Which triangles meet, in GMP's integers, and triangles that make the question hard.

#include <gmpxx.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <limits>

#include "conform/collision_scenes.hpp"
#include "conform/plain_pairs.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test::collisions {

template <class Real>
using SoupOf = std::vector<std::array<Real, 3>>;

template <class Real>
inline constexpr MeshOptions kept_as{.precision = sizeof(Real) == 8 ? Precision::float64
                                                                    : Precision::float32};

template <class Real>
PairList exact_pairs(const SoupOf<Real>& a, const SoupOf<Real>& b, bool within = false) {
  int places = 0;
  for (const SoupOf<Real>* soup : {&a, &b}) {
    for (const auto& corner : *soup) {
      for (const Real x : corner) {
        if (x != 0 && std::isfinite(x))
          places = std::max(places, std::numeric_limits<Real>::digits - std::ilogb(x));
      }
    }
  }
  return plain_pairs(a, b, within,
                     [&](Real x) { return mpz_class(mpq_class(mpq_class(x) << places)); });
}

template <class Real>
PairList exact_own_pairs(const SoupOf<Real>& soup) {
  return exact_pairs(soup, soup, true);
}

/// Of grid_triangles() and of whatever is made of them by an exact map. It is much quicker.
inline PairList grid_pairs(const Soup& a, const Soup& b, bool within = false) {
  return plain_pairs(a, b, within, [](float x) { return static_cast<std::int64_t>(x); });
}

/// A failure has the corners of the first wrong pair.
template <class Real>
testing::AssertionResult same_pairs(const TrianglePairs& result, const PairList& wanted,
                                    const SoupOf<Real>& a, const SoupOf<Real>& b) {
  const PairList found = pair_list(result);
  if (found == wanted) return testing::AssertionSuccess();
  if (std::ranges::adjacent_find(found, std::greater_equal()) != found.end())
    return testing::AssertionFailure() << "the pairs are out of order, or one is repeated";
  PairList wrong;
  std::ranges::set_symmetric_difference(found, wanted, std::back_inserter(wrong));
  std::ostringstream text;
  text << found.size() << " pairs for " << wanted.size() << ", with " << wrong.size() << " wrong. "
       << (std::ranges::binary_search(wanted, wrong[0]) ? "Missed: " : "False: ") << std::hexfloat;
  for (std::size_t side = 0; side < 2; ++side) {
    text << "\n  triangle " << wrong[0][side] << ":";
    for (std::size_t k = 0; k < 3; ++k) {
      const auto& [x, y, z] = (side == 0 ? a : b).at(std::size_t{3} * wrong[0][side] + k);
      text << " {" << x << ", " << y << ", " << z << "}";
    }
  }
  return testing::AssertionFailure() << text.str();
}

template <class Real, class From>
SoupOf<Real> in_reals(const SoupOf<From>& soup, double factor = 1) {
  SoupOf<Real> made;
  for (const auto& [x, y, z] : soup) {
    made.push_back({static_cast<Real>(x * factor), static_cast<Real>(y * factor),
                    static_cast<Real>(z * factor)});
  }
  return made;
}

template <class Real>
std::vector<Double3> in_world(const Pose& pose, const SoupOf<Real>& soup) {
  std::vector<Double3> corners;
  for (const auto& [x, y, z] : soup) corners.push_back(posed(pose, {x, y, z}));
  return corners;
}

/// Triangles of about `size`, within about 1 of zero, with every bit of a double in use.
inline std::vector<Double3> random_triangles(std::size_t count, double size, std::uint64_t seed) {
  Dice dice(seed);
  std::vector<Double3> soup;
  for (std::size_t i = 0; i < count; ++i) {
    const Float3 centre = dice.point(1);
    for (int k = 0; k < 3; ++k) {
      const Float3 way = dice.point(1.1F);
      soup.push_back({centre[0] + size * way[0] / 1.1, centre[1] + size * way[1] / 1.1,
                      centre[2] + size * way[2] / 1.1});
    }
  }
  return soup;
}

/// Moves one corner in four by a step of its last bit, in any direction.
template <class Real>
SoupOf<Real> nudged(SoupOf<Real> soup, std::uint64_t seed) {
  Dice dice(seed);
  for (auto& corner : soup) {
    if (dice.below(4) == 0) corner = stepped(corner, 1, dice);
  }
  return soup;
}

}  // namespace kerf::test::collisions
