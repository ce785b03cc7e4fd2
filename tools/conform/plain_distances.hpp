#pragma once

// References for distances, winding numbers and walls that share no code with the kernels.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "conform/plain_frames.hpp"

namespace kerf::conform {

/// Triangle `i` of a soup, as seen from a point.
struct CornersFrom {
  template <class Point, class Corner>
  CornersFrom(const Point& p, const std::vector<Corner>& soup, std::size_t i) {
    for (std::size_t k = 0; k < 3; ++k) to[k] = frames::wide(soup[3 * i + k]) - frames::wide(p);
  }

  /// The least over all three edges and, if the point is over it, the face. Infinite unless all
  /// coordinates are finite.
  [[nodiscard]] double distance() const {
    if (!std::isfinite(to[0].dot(to[0]) + to[1].dot(to[1]) + to[2].dot(to[2]))) return INFINITY;
    const frames::Vector normal = (to[1] - to[0]).cross(to[2] - to[0]);
    long double least = INFINITY;
    bool over = true;
    for (std::size_t k = 0; k < 3; ++k) {
      const frames::Vector edge = to[(k + 1) % 3] - to[k];
      const long double share = edge.dot(edge) > 0 ? -to[k].dot(edge) / edge.dot(edge) : 0;
      least = std::min(least, (to[k] - edge * -std::clamp(share, 0.0L, 1.0L)).length());
      over = over && to[k].cross(edge).dot(normal) > 0;
    }
    return static_cast<double>(over ? std::abs(normal.dot(to[0])) / normal.length() : least);
  }

  [[nodiscard]] double farthest() const {
    return static_cast<double>(std::max({to[0].length(), to[1].length(), to[2].length()}));
  }

  /// The solid angle, in whole spheres.
  [[nodiscard]] double turns() const {
    long double below = to[0].length() * to[1].length() * to[2].length();
    for (std::size_t k = 0; k < 3; ++k)
      below += to[k].dot(to[(k + 1) % 3]) * to[(k + 2) % 3].length();
    return std::atan2(static_cast<double>(to[0].dot(to[1].cross(to[2]))),
                      static_cast<double>(below)) /
           (2 * std::numbers::pi);
  }

  std::array<frames::Vector, 3> to{};
};

template <class Point>
double reference_distance(const Point& p, const std::vector<Point>& soup) {
  double least = INFINITY;
  for (std::size_t i = 0; i < soup.size() / 3; ++i) {
    least = std::min(least, CornersFrom(p, soup, i).distance());
  }
  return least;
}

template <class Point>
double reference_winding(const Point& p, const std::vector<Point>& soup) {
  double turns = 0;
  for (std::size_t i = 0; i < soup.size() / 3; ++i) turns += CornersFrom(p, soup, i).turns();
  return turns;
}

struct ReferenceWall {
  double thickness = HUGE_VAL;
  std::uint32_t opposite = miss;
};

/// From the centre of triangle `own` against the unit vector `normal`, by Cramer's rule for
/// centre - t normal = a + u (b - a) + v (c - a).
inline ReferenceWall reference_wall(const std::vector<Float3>& soup, std::size_t own,
                                    const frames::Vector& normal) {
  using frames::Vector;
  const auto edge = [&](std::size_t from, std::size_t to) {
    return frames::wide(soup[to]) - frames::wide(soup[from]);
  };
  const Vector p = edge(3 * own, 3 * own + 1);
  const Vector q = edge(3 * own, 3 * own + 2);
  ReferenceWall wall;
  for (std::size_t a = 0; a < soup.size(); a += 3) {
    const Vector centre = edge(a, 3 * own) + (p + q) * (1.0L / 3);
    const Vector b = edge(a, a + 1);
    const Vector c = edge(a, a + 2);
    const long double whole = normal.dot(b.cross(c));
    const auto t = static_cast<double>(centre.dot(b.cross(c)) / whole);
    const long double u = normal.dot(centre.cross(c)) / whole;
    const long double v = normal.dot(b.cross(centre)) / whole;
    if (whole < 0 && t > 0 && u >= 0 && v >= 0 && u + v <= 1 && t < wall.thickness) {
      wall = {t, static_cast<std::uint32_t>(a / 3)};
    }
  }
  return wall;
}

/// The thinnest wall behind triangle `own` over a cone of `rays` rays; with one, along its axis.
///
/// The rays are a Fibonacci lattice: from the axis out to the rim in equal steps of the cosine,
/// each turned from the last by the golden angle. Turns start from the direction across both the
/// normal and x, or y where the normal is near x.
inline ReferenceWall reference_wall(const std::vector<Float3>& soup, std::size_t own,
                                    double degrees = 0, unsigned rays = 1) {
  using frames::Vector;
  const Vector a = frames::wide(soup[3 * own]);
  const Vector normal =
      (frames::wide(soup[3 * own + 1]) - a).cross(frames::wide(soup[3 * own + 2]) - a).unit();
  const Vector across =
      normal.cross(std::abs(normal.x) < 0.75L ? Vector{1, 0, 0} : Vector{0, 1, 0}).unit();
  const Vector along = across.cross(normal);
  constexpr long double pi = std::numbers::pi_v<long double>;
  ReferenceWall thinnest = reference_wall(soup, own, normal);
  for (unsigned k = 1; k < rays; ++k) {
    const long double tilt = std::acos(1 - (1 - std::cos(degrees * pi / 180)) * k / (rays - 1));
    const long double turn = (k - 1) * pi * (3 - std::sqrt(5.0L));
    const Vector sideways = along * std::cos(turn) + across * std::sin(turn);
    const ReferenceWall wall =
        reference_wall(soup, own, normal * std::cos(tilt) - sideways * std::sin(tilt));
    if (wall.thickness < thinnest.thickness) thinnest = wall;
  }
  return thinnest;
}

}  // namespace kerf::conform
