#pragma once

// Which triangles meet, in whole numbers. One triangle is clipped by the half-spaces that bound the
// other, so it shares no code or formula with the kernels.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "kerf/collisions.hpp"

namespace kerf::conform {

using PairList = std::vector<std::array<std::uint32_t, 2>>;

inline PairList pair_list(const TrianglePairs& pairs) {
  const std::vector<std::uint32_t> a = pairs.a.to_vector();
  const std::vector<std::uint32_t> b = pairs.b.to_vector();
  PairList list(std::max(a.size(), b.size()));
  for (std::size_t i = 0; i < list.size(); ++i) list[i] = {a.at(i), b.at(i)};
  return list;
}

/// With std::int64_t, the coordinates of a pair must lie within 16 of each other.
template <class Integer>
class Clipping {
 public:
  using Point = std::array<Integer, 3>;
  using Corners = std::array<Point, 3>;

  static bool meet(const Corners& a, const Corners& b) { return !shared(a, b).empty(); }

  /// Whether they share more than a common edge or vertex.
  static bool meet_within_mesh(const Corners& a, const Corners& b) {
    std::vector<Point> common;
    for (const Point& p : a) {
      if (std::ranges::count(b, p) != 0 && std::ranges::count(common, p) == 0) common.push_back(p);
    }
    if (common.empty()) return meet(a, b);
    if (common.size() == 3) return true;
    const std::vector<Four> allowed = half_spaces({common.front(), common.back(), common.back()});
    return std::ranges::any_of(shared(a, b), [&](const Four& p) {
      return std::ranges::any_of(allowed, [&](const Four& plane) { return height(plane, p) < 0; });
    });
  }

 private:
  // A point (x, y, z) / w with w > 0, or the half-space of those whose height() is not negative.
  using Four = std::array<Integer, 4>;

  static Integer height(const Four& plane, const Four& p) {
    return plane[0] * p[0] + plane[1] * p[1] + plane[2] * p[2] + plane[3] * p[3];
  }

  static Point minus(const Point& p, const Point& q) {
    return {p[0] - q[0], p[1] - q[1], p[2] - q[2]};
  }

  static Point cross(const Point& p, const Point& q) {
    return {p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]};
  }

  // A triangle with no area is the part of its box that lies on the lines of its edges.
  static std::vector<Four> half_spaces(const Corners& t) {
    std::vector<Four> planes;
    const auto add = [&](const Point& n, const Point& p) {
      planes.push_back({n[0], n[1], n[2], -(n[0] * p[0] + n[1] * p[1] + n[2] * p[2])});
    };
    const auto add_both_sides = [&](const Point& n, const Point& low, const Point& high) {
      add(n, low);
      add(minus({}, n), high);
    };
    const Point normal = cross(minus(t[1], t[0]), minus(t[2], t[0]));
    if (normal != Point{}) {
      add_both_sides(normal, t[0], t[0]);
      for (std::size_t k = 0; k < 3; ++k) add(cross(normal, minus(t[(k + 1) % 3], t[k])), t[k]);
      return planes;
    }
    const Point line = minus(t[t[1] == t[0] ? 2 : 1], t[0]);
    for (std::size_t k = 0; k < 3; ++k) {
      Point axis{};
      axis[k] = 1;
      const auto [low, high] = std::minmax_element(
          t.begin(), t.end(), [&](const Point& p, const Point& q) { return p[k] < q[k]; });
      add_both_sides(axis, *low, *high);
      add_both_sides(cross(line, axis), t[0], t[0]);
    }
    return planes;
  }

  // The point at height 0 between one above and one below, in lowest terms.
  static Four between(const Four& above, const Integer& up, const Four& below,
                      const Integer& down) {
    using std::gcd;
    Four point{};
    Integer divisor = 0;
    for (std::size_t k = 0; k < 4; ++k) {
      point[k] = up * below[k] - down * above[k];
      divisor = gcd(divisor, point[k]);
    }
    for (Integer& x : point) x /= divisor;
    return point;
  }

  // Points whose convex hull is what the triangles share (Sutherland and Hodgman 1974).
  static std::vector<Four> shared(const Corners& a, const Corners& b) {
    std::vector<Four> polygon;
    for (const Point& p : a) polygon.push_back({p[0], p[1], p[2], 1});
    for (const Four& plane : half_spaces(b)) {
      std::vector<Four> kept;
      for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Four& p = polygon[i];
        const Four& q = polygon[(i + 1) % polygon.size()];
        const Integer at_p = height(plane, p);
        const Integer at_q = height(plane, q);
        if (at_p >= 0) kept.push_back(p);
        if (at_p > 0 && at_q < 0) kept.push_back(between(p, at_p, q, at_q));
        if (at_p < 0 && at_q > 0) kept.push_back(between(q, at_q, p, at_p));
      }
      polygon = std::move(kept);
    }
    return polygon;
  }
};

/// Whether the boxes of two triangles meet. Never, if a coordinate is not finite.
template <class Point>
bool boxes_meet(const Point* a, const Point* b) {
  for (std::size_t k = 0; k < 3; ++k) {
    const auto [low_a, high_a] = std::minmax({a[0][k], a[1][k], a[2][k]});
    const auto [low_b, high_b] = std::minmax({b[0][k], b[1][k], b[2][k]});
    if (low_a > high_b || low_b > high_a) return false;
    for (std::size_t c = 0; c < 3; ++c) {
      if (!std::isfinite(a[c][k]) || !std::isfinite(b[c][k])) return false;
    }
  }
  return true;
}

/// The pairs of two soups that meet, or if `within` those of one soup that is given twice. `whole`
/// turns a coordinate into an integer, exactly and in one unit for all.
template <class Point, class Whole>
PairList plain_pairs(const std::vector<Point>& a, const std::vector<Point>& b, bool within,
                     const Whole& whole) {
  using Exact = Clipping<decltype(whole(a[0][0]))>;
  const auto corners = [&](const Point* triangle) {
    typename Exact::Corners exact{};
    for (std::size_t k = 0; k < 9; ++k) exact[k / 3][k % 3] = whole(triangle[k / 3][k % 3]);
    return exact;
  };
  const auto meet = within ? Exact::meet_within_mesh : Exact::meet;
  PairList pairs;
  for (std::uint32_t i = 0; i < a.size() / 3; ++i) {
    for (std::uint32_t j = within ? i + 1 : 0; j < b.size() / 3; ++j) {
      const Point* first = &a[std::size_t{3} * i];
      const Point* second = &b[std::size_t{3} * j];
      if (boxes_meet(first, second) && meet(corners(first), corners(second)))
        pairs.push_back({i, j});
    }
  }
  return pairs;
}

}  // namespace kerf::conform
