#include "collisions/triangle_points.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>

namespace kerf::detail {
namespace {

Double3 nearest_on_segment(const Double3& point, const Double3& from, const Double3& to) {
  const Double3 edge = minus3(to, from);
  const double along = dot3(minus3(point, from), edge);
  const double whole = dot3(edge, edge);
  return along <= 0 ? from : along >= whole ? to : plus3(from, edge, along / whole);
}

// The point of a segment that is nearest to a line, along the unit vector `other`.
Double3 nearest_to_line(const Double3& from, const Double3& to, const Double3& other_from,
                        const Double3& other) {
  const Double3 edge = minus3(to, from);
  const Double3 normal = cross3(edge, other);
  const double along = dot3(cross3(minus3(other_from, from), other), normal);
  const double whole = dot3(normal, normal);
  return along <= 0 ? from : along >= whole ? to : plus3(from, edge, along / whole);
}

// How one triangle lies to the plane of another.
struct Heights {
  Heights(const Corners& own, const Corners& other) : normal(unit_normal_of(other)) {
    for (std::size_t k = 0; k < 3; ++k) {
      of_corner[k] = dot3(minus3(own[k], other[0]), normal);
      doubt += std::abs(dot3(minus3(other[k], other[0]), normal));
    }
  }

  // No point between these two corners is nearer to the other triangle.
  [[nodiscard]] double least(std::size_t from, std::size_t to) const {
    const auto [low, high] = std::minmax(of_corner[from], of_corner[to]);
    return std::max(low, -high) - doubt;
  }

  Double3 normal;
  Double3 of_corner{};
  double doubt = 0;
};

// Pairs of points of two triangles, among which is a nearest. Each has a place of its own, so the
// result does not depend on which are left out for being too far apart.
class PointPairs {
 public:
  explicit PointPairs(double size) : size_(size) {
    distances_.fill(std::numeric_limits<double>::infinity());
  }

  [[nodiscard]] bool may_count(double distance) const {
    return !(distance > distances_[best_] + 0x1p-40 * size_);
  }

  void put(std::size_t place, const PointPair& pair) {
    pairs_[place] = pair;
    distances_[place] = pair.distance();
    if (std::pair(distances_[place], place) < std::pair(distances_[best_], best_)) best_ = place;
  }

  // The nearest pairs are a convex set, so their mean is one of them.
  [[nodiscard]] PointPair mean_of_nearest() const {
    Double3 sum{};
    double ties = 0;
    for (std::size_t i = 0; i < most; ++i) {
      if (distances_[i] > distances_[best_] + 0x1p-48 * size_) continue;
      sum = plus3(sum, minus3(pairs_[i].a, pairs_[best_].a));
      ++ties;
    }
    return {plus3(pairs_[best_].a, sum, 1 / ties), plus3(pairs_[best_].b, sum, 1 / ties)};
  }

 private:
  static constexpr std::size_t most = 21;
  double size_;
  std::array<PointPair, most> pairs_;
  std::array<double, most> distances_{};
  std::size_t best_ = 0;
};

}  // namespace

Double3 nearest_on_triangle(const Double3& point, const Corners& t, const Double3& normal) {
  bool within = true;
  for (std::size_t k = 0; k < 3 && within; ++k) {
    within = dot3(cross3(minus3(t[(k + 1) % 3], t[k]), minus3(point, t[k])), normal) > 0;
  }
  if (within) return plus3(point, normal, -dot3(minus3(point, t[0]), normal));
  Double3 nearest{};
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t k = 0; k < 3; ++k) {
    const Double3 on_edge = nearest_on_segment(point, t[k], t[(k + 1) % 3]);
    const double square = dot3(minus3(on_edge, point), minus3(on_edge, point));
    if (k == 0 || square < least) {
      least = square;
      nearest = on_edge;
    }
  }
  return nearest;
}

// It tries where edges pass through the other's plane, then the corners, and then edge with edge.
PointPair nearest_points(const Corners& t, const Corners& u) {
  double size = 0;
  for (std::size_t i = 0; i < 3; ++i) size += sum_of_sizes3(t[i]) + sum_of_sizes3(u[i]);
  PointPairs pairs(size);
  const std::array heights{Heights(t, u), Heights(u, t)};
  const auto put_against = [&](std::size_t side, std::size_t place, const Double3& point) {
    const Double3 there = nearest_on_triangle(point, side == 0 ? u : t, heights[side].normal);
    pairs.put(6 * side + place, side == 0 ? PointPair{point, there} : PointPair{there, point});
  };
  for (const std::size_t side : {0, 1}) {
    const Corners& own = side == 0 ? t : u;
    for (std::size_t k = 0, next = 1; k < 3; ++k, next = (k + 1) % 3) {
      const double from = heights[side].of_corner[k];
      const double to = heights[side].of_corner[next];
      if (!(from * to < 0)) continue;
      put_against(side, 2 * k + 1, plus3(own[k], minus3(own[next], own[k]), from / (from - to)));
    }
    for (std::size_t k = 0; k < 3; ++k) {
      if (pairs.may_count(heights[side].least(k, k))) put_against(side, 2 * k, own[k]);
    }
  }
  for (std::size_t j = 0; j < 3; ++j) {
    if (!pairs.may_count(heights[1].least(j, (j + 1) % 3))) continue;
    const Double3 way = unit3(minus3(u[(j + 1) % 3], u[j]));
    for (std::size_t i = 0; i < 3; ++i) {
      if (!pairs.may_count(heights[0].least(i, (i + 1) % 3))) continue;
      const Double3 a = nearest_to_line(t[i], t[(i + 1) % 3], u[j], way);
      pairs.put(12 + 3 * i + j, {a, nearest_on_segment(a, u[j], u[(j + 1) % 3])});
    }
  }
  return pairs.mean_of_nearest();
}

}  // namespace kerf::detail
