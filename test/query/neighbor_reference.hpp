#pragma once

// The plain loop that searches of a PointSet must equal, bit for bit.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "kerf/point_set.hpp"

namespace kerf::test {

/// For each query, the squared distance and number of each neighbour.
using PlainLists = std::vector<std::vector<std::pair<float, std::uint32_t>>>;

inline constexpr std::size_t any_k = std::numeric_limits<std::size_t>::max();
inline constexpr NeighborFields every_neighbor_field{.distance = true, .squared_distance = true};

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

/// Adds `lists`, which have every field and live anywhere, to `plain`.
inline void append_plain(const NeighborLists& lists, PlainLists& plain) {
  const auto offsets = lists.offsets.to_vector();
  const auto points = lists.neighbors.point.to_vector();
  const auto squares = lists.neighbors.squared_distance.to_vector();
  ASSERT_FALSE(offsets.empty());
  ASSERT_EQ(offsets.front(), 0U);
  ASSERT_EQ(offsets.back(), points.size());
  ASSERT_EQ(squares.size(), points.size());
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
    auto& list = plain.emplace_back();
    for (auto i = offsets[row]; i < offsets[row + 1]; ++i) list.emplace_back(squares[i], points[i]);
  }
}

inline PlainLists as_plain(const NeighborLists& lists) {
  PlainLists plain;
  append_plain(lists, plain);
  return plain;
}

inline testing::AssertionResult same_neighbors(const PlainLists& found, const PlainLists& wanted) {
  if (found.size() != wanted.size()) {
    return testing::AssertionFailure() << found.size() << " lists, not " << wanted.size();
  }
  const auto [is, should] = std::mismatch(found.begin(), found.end(), wanted.begin());
  if (is == found.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "query " << is - found.begin() << " has " << testing::PrintToString(*is) << ", not "
         << testing::PrintToString(*should);
}

/// Checks nearest() for each of `ks`, and within() and count_within() for `radius`.
template <class Point>
void expect_plain_answers(const PointSet& set, const std::vector<Point>& points,
                          const std::vector<Point>* queries, const std::vector<std::size_t>& ks,
                          float radius) {
  SCOPED_TRACE(queries != nullptr ? "separate queries" : "own points");
  const Queries asked = queries != nullptr ? Queries(*queries) : Queries(itself);
  const auto expect_nearest = [&](PlainLists wanted, float reach) {
    for (const std::size_t k : std::vector(ks.rbegin(), ks.rend())) {
      for (auto& list : wanted) list.resize(std::min(list.size(), k));
      const auto found = set.nearest(asked, k, {.radius = reach, .fields = every_neighbor_field});
      EXPECT_TRUE(same_neighbors(as_plain(found), wanted)) << "k " << k << ", radius " << reach;
    }
  };
  ASSERT_TRUE(std::is_sorted(ks.begin(), ks.end()));
  expect_nearest(plain_neighbors(points, queries, ks.back()), INFINITY);

  const PlainLists inside = plain_neighbors(points, queries, any_k, {radius});
  expect_nearest(inside, radius);
  EXPECT_TRUE(same_neighbors(as_plain(set.within(asked, radius, {every_neighbor_field})), inside));
  std::vector<std::uint32_t> counts;
  for (const auto& list : inside) counts.push_back(static_cast<std::uint32_t>(list.size()));
  EXPECT_EQ(set.count_within(asked, radius).to_vector(), counts);
}

}  // namespace kerf::test
