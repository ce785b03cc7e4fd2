#include "collisions/triangle_points.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>

namespace kerf::detail {
namespace {

Double3 nearest_on_segment(const Double3& point, const Double3& from, const Double3& to) {
  const Double3 edge = minus3(to, from);
  const double along = dot3(minus3(point, from), edge);
  const double whole = dot3(edge, edge);
  return along <= 0 ? from : along >= whole ? to : plus3(from, edge, along / whole);
}

// The point of the first segment that is nearest to the line of the second.
Double3 nearest_to_line(const Double3& from, const Double3& to, const Double3& other_from,
                        const Double3& other_to) {
  const Double3 edge = minus3(to, from);
  const Double3 other = unit3(minus3(other_to, other_from));
  const Double3 normal = cross3(edge, other);
  const double along = dot3(cross3(minus3(other_from, from), other), normal);
  const double whole = dot3(normal, normal);
  return along <= 0 ? from : along >= whole ? to : plus3(from, edge, along / whole);
}

Double3 nearest_with_normal(const Double3& point, const Corners& t, const Double3& normal) {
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

// Pairs of points of two triangles, among which is a nearest.
class PointPairs {
 public:
  void add(const Double3& a, const Double3& b) { pairs_[count_++] = {a, b}; }

  // The corners of `own`, and where its edges pass through the plane of `other`.
  void add_against(const Corners& own, const Corners& other, bool own_is_first) {
    const Double3 normal = unit_normal_of(other);
    const auto add_point = [&](const Double3& point) {
      const Double3 there = nearest_with_normal(point, other, normal);
      own_is_first ? add(point, there) : add(there, point);
    };
    for (std::size_t k = 0; k < 3; ++k) {
      const Double3& next = own[(k + 1) % 3];
      add_point(own[k]);
      const double from = dot3(minus3(own[k], other[0]), normal);
      const double to = dot3(minus3(next, other[0]), normal);
      if (from * to < 0) add_point(plus3(own[k], minus3(next, own[k]), from / (from - to)));
    }
  }

  // The nearest pairs are a convex set, so their mean is one of them.
  [[nodiscard]] PointPair mean_of_nearest(double size) const {
    std::array<double, most> distances{};
    std::size_t best = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      distances[i] = pairs_[i].distance();
      if (distances[i] < distances[best]) best = i;
    }
    Double3 sum{};
    double ties = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      if (distances[i] > distances[best] + 0x1p-48 * size) continue;
      sum = plus3(sum, minus3(pairs_[i].a, pairs_[best].a));
      ++ties;
    }
    return {plus3(pairs_[best].a, sum, 1 / ties), plus3(pairs_[best].b, sum, 1 / ties)};
  }

 private:
  static constexpr std::size_t most = 21;
  std::array<PointPair, most> pairs_;
  std::size_t count_ = 0;
};

}  // namespace

Double3 nearest_on_triangle(const Double3& point, const Corners& t) {
  return nearest_with_normal(point, t, unit_normal_of(t));
}

PointPair nearest_points(const Corners& t, const Corners& u) {
  PointPairs pairs;
  pairs.add_against(t, u, true);
  pairs.add_against(u, t, false);
  double size = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    size += sum_of_sizes3(t[i]) + sum_of_sizes3(u[i]);
    for (std::size_t j = 0; j < 3; ++j) {
      const Double3 a = nearest_to_line(t[i], t[(i + 1) % 3], u[j], u[(j + 1) % 3]);
      pairs.add(a, nearest_on_segment(a, u[j], u[(j + 1) % 3]));
    }
  }
  return pairs.mean_of_nearest(size);
}

}  // namespace kerf::detail
