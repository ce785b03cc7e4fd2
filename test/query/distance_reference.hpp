#pragma once

// References for the distance queries that share no code with the kernels, and scenes for them.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "kerf/kerf.hpp"
#include "support/context.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {

using Flags = std::vector<std::uint8_t>;

struct LongVector {
  long double x, y, z;

  template <class Real>
  static LongVector of(const std::array<Real, 3>& p) {
    return {p[0], p[1], p[2]};
  }
  LongVector operator-(const LongVector& v) const { return {x - v.x, y - v.y, z - v.z}; }
  LongVector operator*(long double k) const { return {k * x, k * y, k * z}; }
  [[nodiscard]] long double dot(const LongVector& v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] LongVector cross(const LongVector& v) const {
    return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x};
  }
  [[nodiscard]] long double length() const { return std::sqrt(dot(*this)); }
};

/// Triangle `i` of a soup, as seen from a point.
struct CornersFrom {
  template <class Point, class Corner>
  CornersFrom(const Point& p, const std::vector<Corner>& soup, std::size_t i) {
    for (std::size_t k = 0; k < 3; ++k) to[k] = LongVector::of(soup[3 * i + k]) - LongVector::of(p);
  }

  /// The least over all three edges and, if the point is over it, the face.
  [[nodiscard]] double distance() const {
    const LongVector normal = (to[1] - to[0]).cross(to[2] - to[0]);
    long double least = INFINITY;
    bool over = true;
    for (std::size_t k = 0; k < 3; ++k) {
      const LongVector edge = to[(k + 1) % 3] - to[k];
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

  std::array<LongVector, 3> to{};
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

inline Soup inside_out(Soup soup) {
  for (std::size_t i = 0; i < soup.size(); i += 3) std::swap(soup[i], soup[i + 1]);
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
