#pragma once

// Two checks of least walls in extended precision, which together hold a wall from both sides: its
// path must be a true one, and rays must find no shorter.

#include <gtest/gtest.h>

#include "conform/plain_walls.hpp"
#include "kerf/thickness.hpp"
#include "thickness/wall_scenes.hpp"

namespace kerf::test {

inline conform::frames::Vector outward_normal(const Shell& shell, std::size_t i) {
  const conform::CornersFrom corners(shell[3 * i], shell, i);
  return corners.to[1].cross(corners.to[2]).unit();
}

/// Whether wall `i` joins its two triangles through material, within 30 degrees of both normals.
/// `slack` is a length.
inline testing::AssertionResult is_true_path(const Shell& shell, const LeastWalls& walls,
                                             std::size_t i, double slack) {
  using conform::frames::wide;
  const Double3 start = walls.start[i];
  const Double3 end = walls.end[i];
  const conform::frames::Vector path = wide(end) - wide(start);
  const auto fault = [&](const char* what) {
    return testing::AssertionFailure() << "wall " << i << " of " << walls.thickness[i] << what;
  };
  if (!(std::abs(path.length() - walls.thickness[i]) <= slack)) return fault(" has another length");
  if (conform::CornersFrom(start, shell, i).distance() > slack ||
      conform::CornersFrom(end, shell, walls.opposite[i]).distance() > slack) {
    return fault(" ends off a triangle");
  }
  const long double depth = std::min(-path.dot(outward_normal(shell, i)),
                                     path.dot(outward_normal(shell, walls.opposite[i])));
  if (depth < path.length() * std::cos(30.05 * std::numbers::pi / 180) - slack) {
    return fault(" is too oblique");
  }
  if (conform::reference_excursion(shell, start, end, 12) > slack + 1e-3 * walls.thickness[i]) {
    return fault(" leaves the material");
  }
  return testing::AssertionSuccess();
}

/// The shortest wall that 399 rays find from triangle `own`: from 21 places, in 19 directions.
inline double sampled_wall(const Shell& shell, std::size_t own) {
  using conform::frames::Vector;
  const conform::CornersFrom corners(shell[3 * own], shell, own);
  const Vector inward = outward_normal(shell, own) * -1;
  const Vector along = corners.to[1].unit();
  const long double sixth = std::numbers::pi_v<long double> / 6;
  std::vector<Vector> ways = {inward};
  for (int k = 0; k < 18; ++k) {
    const long double turn = k < 12 ? k * sixth : 2 * k * sixth;
    const Vector aside = along * std::cos(turn) + inward.cross(along) * std::sin(turn);
    ways.push_back((inward + aside * (k < 12 ? 0.57L : 0.28L)).unit());
  }
  long double least = HUGE_VAL;
  for (int place = 0; place < 36; ++place) {
    const int u = place % 6;
    const int v = place / 6;
    if (u + v > 5) continue;
    const Vector start =
        corners.to[1] * (0.011L + 0.193L * u) + corners.to[2] * (0.013L + 0.193L * v);
    std::vector<std::pair<long double, bool>> first(ways.size(), {HUGE_VAL, false});
    for (std::size_t other = 0; other < shell.size() / 3; ++other) {
      const conform::CornersFrom far(shell[3 * own], shell, other);
      const Vector a = far.to[0] - start;
      const Vector b = far.to[1] - start;
      const Vector c = far.to[2] - start;
      const std::array sides = {a.cross(b), b.cross(c), c.cross(a)};
      const Vector normal = sides[0] + sides[1] + sides[2];
      if (other == own || !(normal.dot(a) > 0)) continue;
      for (std::size_t k = 0; k < ways.size(); ++k) {
        const auto misses = [&](const Vector& side) { return side.dot(ways[k]) < 0; };
        if (std::ranges::any_of(sides, misses)) continue;
        first[k] = std::min(first[k], {normal.dot(a) / normal.dot(ways[k]),
                                       normal.unit().dot(ways[k]) >= std::cos(sixth)});
      }
    }
    for (const auto& [length, opposes] : first) {
      if (opposes) least = std::min(least, length);
    }
  }
  return static_cast<double>(least);
}

}  // namespace kerf::test
