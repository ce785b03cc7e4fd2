#pragma once

// Compares searches of a PointSet with the plain loop.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "conform/plain_neighbors.hpp"
#include "kerf/point_set.hpp"

namespace kerf::test {

using conform::any_k;
using conform::plain_neighbors;
using conform::PlainLists;

inline constexpr NeighborFields every_neighbor_field{.distance = true, .squared_distance = true};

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
