#pragma once

// Scenes for the distance queries, beside the references that `kerf conform` shares.

#include <array>
#include <cmath>
#include <vector>

#include "conform/plain_distances.hpp"
#include "conform/scenes.hpp"
#include "kerf/kerf.hpp"
#include "support/context.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {

using Flags = std::vector<std::uint8_t>;

/// Twelve triangles that face outwards: two at low x, two at high x, and so on for y and z.
template <class Real = float>
std::vector<std::array<Real, 3>> box_between(const std::array<Real, 3>& low,
                                             const std::array<Real, 3>& high) {
  std::vector<std::array<Real, 3>> soup;
  for (std::size_t face = 0; face < 6; ++face) {
    for (const unsigned corner : {0U, 1U, 3U, 0U, 3U, 2U}) {
      const std::size_t axis = face / 2;
      const bool far = face % 2 != 0;
      std::array<Real, 3> p = low;
      const auto raise = [&](std::size_t k, bool up) { p[k % 3] = up ? high[k % 3] : low[k % 3]; };
      raise(axis, far);
      raise(axis + (far ? 1 : 2), (corner & 1U) != 0);
      raise(axis + (far ? 2 : 1), (corner & 2U) != 0);
      soup.push_back(p);
    }
  }
  return soup;
}

/// Whole-number points with each coordinate from `low` to `high`.
inline Soup lattice_between(int low, int high) {
  Soup points;
  for (int x = low; x <= high; ++x) {
    for (int y = low; y <= high; ++y) {
      for (int z = low; z <= high; ++z) {
        points.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
      }
    }
  }
  return points;
}

/// Points at, near and far from the corners, edges and faces of random triangles.
inline Soup points_around(const Soup& soup, std::size_t count) {
  Dice dice(5);
  Soup points;
  for (std::size_t i = 0; i < count; ++i) {
    const Float3* corners = &soup[3 * dice.below(soup.size() / 3)];
    const float u = i % 3 == 0 ? 0 : dice.real(0, 1);
    const float v = i % 3 == 2 ? dice.real(0, 1 - u) : 0;
    const float away = i % 7 == 0 ? 0 : std::ldexp(1.0F, dice.whole(-22, 6));
    points.push_back(step(on_triangle(corners, u, v), away, dice.point(1)));
  }
  return points;
}

/// A few thousand triangles are too many for it, and go piece by piece.
inline Context piecewise_context() {
  ContextOptions limited = options();
  limited.memory_limit = 256 << 10;
  limited.chunk = 97;
  return Context(limited);
}

}  // namespace kerf::test
