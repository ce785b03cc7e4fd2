#pragma once

// The plain loop that searches of a PointSet must equal, bit for bit.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace kerf::conform {

/// For each query, the squared distance and number of each neighbour.
using PlainLists = std::vector<std::vector<std::pair<float, std::uint32_t>>>;

inline constexpr std::size_t any_k = std::numeric_limits<std::size_t>::max();

/// With no `queries`, the points' own. `radii` has one radius, or one for each query.
template <class Point>
PlainLists plain_neighbors(const std::vector<Point>& points, const std::vector<Point>* queries,
                           std::size_t k, const std::vector<float>& radii = {INFINITY}) {
  const auto finite = [](const Point& point) {
    return std::all_of(point.begin(), point.end(), [](float x) { return std::isfinite(x); });
  };
  PlainLists lists;
  for (const Point& query : queries != nullptr ? *queries : points) {
    const std::size_t row = lists.size();
    const float radius = radii[radii.size() == 1 ? 0 : row];
    auto& list = lists.emplace_back();
    for (std::uint32_t i = 0; finite(query) && i < points.size(); ++i) {
      if ((queries == nullptr && i == row) || !finite(points[i])) continue;
      float square = 0;
      for (std::size_t axis = 0; axis < query.size(); ++axis) {
        const float step = query[axis] - points[i][axis];
        square = std::fma(step, step, square);
      }
      if (square <= radius * radius) list.emplace_back(square, i);
    }
    const auto end = list.begin() + static_cast<std::ptrdiff_t>(std::min(k, list.size()));
    std::nth_element(list.begin(), end, list.end());
    list.erase(end, list.end());
    std::sort(list.begin(), list.end());
  }
  return lists;
}

}  // namespace kerf::conform
