// The answers of a PointSet, in 2D and 3D, against a plain loop and against nanoflann.

#include <numeric>

#include "bench/nanoflann_tree.hpp"
#include "bench/workloads.hpp"
#include "neighbors/neighbor_reference.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

template <class Point>
class NeighborAnswers : public testing::Test {
 protected:
  using Points = std::vector<Point>;
  static constexpr std::size_t axes = std::tuple_size_v<Point>;

  /// `coordinate(i, axis)` for each of `count` points.
  template <class Coordinate>
  static Points made(std::size_t count, const Coordinate& coordinate) {
    Points points(count);
    for (std::size_t i = 0; i < count * axes; ++i) {
      points[i / axes][i % axes] = static_cast<float>(coordinate(i / axes, i % axes));
    }
    return points;
  }

  static Points uniform(std::size_t count, std::uint64_t seed = 3, double size = 1) {
    return made(count, [&](auto i, auto axis) { return size * workloads::u(seed, i, axis); });
  }

  /// Five clusters, so dense at their centres that points coincide.
  static Points clustered(std::size_t count) {
    return made(count, [](auto i, auto axis) {
      const double spread = 0.05 * std::pow(workloads::u(5, i, 7), 6);
      return workloads::u(4, i % 5, axis) + spread * (2 * workloads::u(5, i, axis) - 1);
    });
  }

  /// Whole numbers from 0 to `side` - 1, numbered in no spatial order.
  static Points lattice(std::size_t side) {
    const std::array<std::size_t, 4> steps{1, side, side * side, side * side * side};
    return made(steps[axes], [&](auto i, auto axis) { return i * 7919 / steps[axis] % side; });
  }

  /// The set's own points, and queries both on points and among them.
  static void check(const Points& points, float radius,
                    const std::vector<std::size_t>& ks = {1, 7, 40}) {
    const PointSet set(context(), points);
    Points queries = uniform(100, 9, 3);
    for (std::size_t i = 0; i < points.size(); i += 17) queries.push_back(points[i]);
    expect_plain_answers<Point>(set, points, nullptr, ks, radius);
    expect_plain_answers(set, points, &queries, ks, radius);
  }

  /// nanoflann rounds otherwise and breaks ties as it likes. So the distances must agree, rank by
  /// rank, and so must the points wherever a distance stands clear of those beside it.
  static void check_with_nanoflann(const Points& points, std::size_t k, float radius) {
    constexpr float rounding = 1e-6F;
    const bench::NanoflannTree<Point> tree(points);
    const PointSet set(context(), points);
    const PlainLists near = as_plain(set.nearest(points, k, {.fields = every_neighbor_field}));
    const Array<std::uint32_t> counts = set.count_within(points, radius);
    std::vector<std::uint32_t> numbers(k + 1);
    std::vector<float> squares(k + 1);
    std::vector<std::uint32_t> all(points.size());
    std::vector<float> all_squares(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      const std::size_t found =
          tree.index().knnSearch(points[i].data(), k + 1, numbers.data(), squares.data());
      ASSERT_EQ(near[i].size(), std::min(found, k));
      for (std::size_t j = 0; j < near[i].size(); ++j) {
        const float slack = rounding * squares[j];
        ASSERT_NEAR(near[i][j].first, squares[j], slack) << "query " << i;
        const bool tied = (j != 0 && squares[j] - squares[j - 1] <= slack) ||
                          (j + 1 < found && squares[j + 1] - squares[j] <= slack);
        ASSERT_TRUE(tied || near[i][j].second == numbers[j]) << "query " << i;
      }
      if (i % 50 != 0) continue;
      tree.index().knnSearch(points[i].data(), all.size(), all.data(), all_squares.data());
      const auto inside = std::upper_bound(all_squares.begin(), all_squares.end(), radius * radius);
      ASSERT_EQ(counts[i], inside - all_squares.begin()) << "query " << i;
    }
  }
};

using PlaneAndSpace = testing::Types<Float2, Float3>;
TYPED_TEST_SUITE(NeighborAnswers, PlaneAndSpace, );

TYPED_TEST(NeighborAnswers, UniformPointsForEveryKindOfK) {
  this->check(this->uniform(1200), 0.15F, {1, 4, 5, 8, 9, 16, 17, 32, 33, 1024});
}

TYPED_TEST(NeighborAnswers, ClusteredPoints) { this->check(this->clustered(2500), 1e-4F); }

TYPED_TEST(NeighborAnswers, ALatticeIsAllTiesAndTheRadiusCounts) {
  const auto points = this->lattice(this->axes == 2 ? 30 : 10);
  this->check(points, 5);
  const auto counts = PointSet(context(), points).count_within(itself, 1);
  EXPECT_EQ(*std::max_element(counts.begin(), counts.end()), 2 * this->axes);
}

TYPED_TEST(NeighborAnswers, PointsOnALine) {
  this->check(this->made(700, [](auto i, auto axis) { return axis == 1 ? i * 37 % 700 : 2; }), 3);
  this->check(this->made(700, [](auto i, auto) { return workloads::u(1, i, 0); }), 0.05F);
}

TYPED_TEST(NeighborAnswers, FewerPointsThanKOrNone) {
  for (const std::size_t count : {0, 1, 2, 5, 16, 33, 34, 70}) {
    SCOPED_TRACE(count);
    this->check(this->uniform(count), 0.5F, {1, 7, 100, any_k});
  }
}

TYPED_TEST(NeighborAnswers, CopiesAreNeighboursAtARadiusOfZero) {
  this->check(this->made(900, [](auto i, auto) { return i % 9 == 0 ? 2 * (i % 2) : 1; }), 0);
}

TYPED_TEST(NeighborAnswers, AFarOutlierSeesOnlyTies) {
  auto points = this->uniform(1500);
  points[700].fill(1e9F);
  this->check(points, 0.1F);
}

TYPED_TEST(NeighborAnswers, SquaresThatOverflowOrVanishAreTies) {
  this->check(this->uniform(300, 3, 1e20), 1e19F);
  this->check(this->made(300, [](auto i, auto k) { return 6e38 * (workloads::u(3, i, k) - 0.5); }),
              1e30F);
  this->check(this->uniform(300, 3, 1e-22), 3e-23F);
}

TYPED_TEST(NeighborAnswers, PointsThatAreNotFiniteAreNeverFound) {
  auto points = this->uniform(600);
  for (std::size_t i = 0; i < points.size(); i += 3) {
    points[i][i % 2] = std::array{NAN, INFINITY, -INFINITY, -NAN, NAN}[i % 5];
  }
  EXPECT_EQ(PointSet(context(), points).non_finite_points(), 200U);
  this->check(points, 0.2F, {1, 7, 40, 600});
  this->check(this->made(100, [](auto, auto) { return NAN; }), INFINITY);
}

TYPED_TEST(NeighborAnswers, ScalingByAPowerOfTwoChangesNoNeighbour) {
  const auto answer = [this](double scale) {
    const PointSet set(context(), this->uniform(2000, 3, scale));
    return set.within(itself, 0.1 * scale).neighbors.point.to_vector();
  };
  EXPECT_EQ(answer(0x1p-30), answer(1));
  EXPECT_EQ(answer(0x1p40), answer(1));
}

TYPED_TEST(NeighborAnswers, AgreeWithNanoflannUpToTies) {
  this->check_with_nanoflann(this->uniform(4000), 8, 0.125F);
  this->check_with_nanoflann(this->clustered(4000), 8, 0.001F);
  this->check_with_nanoflann(this->lattice(12), 40, 5);
  this->check_with_nanoflann(this->made(500, [](auto i, auto) { return i; }), 8, 4);
  this->check_with_nanoflann(this->uniform(20), 100, 0.5F);
}

// A search that visited every tie would take some 10^11 steps here.
TEST(NeighborTiesLarge, CopiesOfOnePointFindTheLowestNumbers) {
  constexpr std::uint32_t count = 400'000;
  const PointSet set(context(), std::vector<Float3>(count, {1, 2, 3}));
  std::vector<std::uint32_t> lowest;
  for (std::uint32_t i = 0; i < count; ++i) {
    for (std::uint32_t j = 0; j < 3; ++j) lowest.push_back(j < i ? j : j + 1);
  }
  EXPECT_TRUE(set.nearest(itself, 3).neighbors.point.to_vector() == lowest);
  EXPECT_TRUE(set.count_within(itself, 0).to_vector() == std::vector(count, count - 1));
}

TEST(NeighborTiesLarge, FarQueriesFindTheLowestNumbersWhereverTheyLie) {
  std::vector<Float3> points = workloads::uniform_points_3d(200'000);
  std::sort(points.rbegin(), points.rend());
  const std::vector<Float3> queries(50'000, {1e9F, 1e9F, 1e9F});
  const PointSet set(context(), points);
  for (const std::uint32_t k : {3, 40}) {
    std::vector<std::uint32_t> lowest(queries.size() * k);
    for (std::uint32_t i = 0; i < lowest.size(); ++i) lowest[i] = i % k;
    EXPECT_TRUE(set.nearest(queries, k).neighbors.point.to_vector() == lowest);
  }
}

TEST(NeighborsSmall, EveryKernelIn2D) {
  std::vector<Float2> points = workloads::uniform_points_2d(40);
  points[5][0] = NAN;
  const PointSet set(context(), points);
  expect_plain_answers<Float2>(set, points, nullptr, {3, 34}, 0.7F);

  const std::vector<float> radii(points.size(), 0.2F);
  NeighborLists lists;
  PlainLists found;
  set.within_in_batches(itself, radii, lists,
                        [&](std::size_t, const auto& batch) { append_plain(batch, found); },
                        {.fields = every_neighbor_field, .batch_size = 100});
  EXPECT_TRUE(same_neighbors(found, plain_neighbors<Float2>(points, nullptr, any_k, radii)));
}

TEST(NeighborsSmall, SeparateQueriesIn3D) {
  const std::vector<Float3> points = workloads::uniform_points_3d(90);
  const std::vector<Float3> queries{{0.5F, 0.5F, 0.5F}, {NAN, 0, 0}, {2, 0, 1}};
  expect_plain_answers(PointSet(context(), points), points, &queries, {7, 35}, 0.6F);
}

}  // namespace
}  // namespace kerf::test
