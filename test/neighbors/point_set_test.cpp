// How a PointSet is called: its inputs, results, batches, limits and refusals.

#include <numeric>
#include <stdexcept>

#include "bench/workloads.hpp"
#include "neighbors/neighbor_reference.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

const NearestOptions nearest_with_squares{.fields = every_neighbor_field};
const WithinOptions within_with_squares{.fields = every_neighbor_field};

TEST(PointSet, ListsAreRangesWithTheFieldsAskedFor) {
  const PointSet set(context(), std::vector<Float2>{{0, 0}, {3, 4}, {0, 1}});
  EXPECT_EQ(set.size(), 3U);
  EXPECT_EQ(set.dimensions(), 2U);
  NeighborLists near = set.nearest(itself, 5);
  ASSERT_EQ(near.size(), 3U);
  std::vector<std::pair<std::uint32_t, float>> first;
  for (const Neighbor other : near[0]) first.emplace_back(other.point, other.distance);
  EXPECT_EQ(first, (std::vector<std::pair<std::uint32_t, float>>{{2, 1}, {1, 5}}));
  EXPECT_TRUE(near.neighbors.squared_distance.empty());

  set.within(itself, 1, near, {.fields = {.distance = false, .squared_distance = true}});
  EXPECT_TRUE(near[1].empty());
  EXPECT_EQ(near[2][0].squared_distance, 1);
  EXPECT_TRUE(std::isnan(near[2][0].distance));
  EXPECT_EQ(set.nearest(std::vector<Float2>(), 1).offsets.to_vector(),
            std::vector<std::uint64_t>{0});
}

TEST(PointSet, InputsAndResultsLiveAnywhereAndStorageIsReused) {
  const std::vector<Float3> points = workloads::uniform_points_3d(500);
  std::vector<float> radii(points.size());
  for (std::size_t i = 0; i < radii.size(); ++i) radii[i] = static_cast<float>(i % 7) / 16;
  radii[3] = INFINITY;
  radii[4] = -0.0F;
  for (const Memory memory : {Memory::host, Memory::pinned, Memory::device}) {
    const Array<Float3> given(context(), memory, points);
    const Array<float> reach(context(), memory, radii);
    PointSet set(context(), given);
    NeighborLists lists(context(), memory);
    Array<std::uint32_t> counts(context(), memory);
    const auto frame = [&] {
      set.update_points(given);
      set.nearest(given, 7, lists, {.radius = reach, .fields = every_neighbor_field});
      EXPECT_TRUE(same_neighbors(as_plain(lists), plain_neighbors(points, &points, 7, radii)));
      set.within(itself, reach, lists, within_with_squares);
      EXPECT_TRUE(
          same_neighbors(as_plain(lists), plain_neighbors<Float3>(points, nullptr, any_k, radii)));
      set.count_within(itself, reach, counts);
      EXPECT_EQ(counts.to_vector()[3], 499U);
    };
    frame();
    frame();
    const std::uint64_t allocations = context().usage().allocations;
    frame();
    EXPECT_EQ(context().usage().allocations, allocations);
  }
}

TEST(PointSet, TwoColumnsOfWiderItemsAreA2DSet) {
  const std::vector<Float3> wide = workloads::uniform_points_3d(300);
  const PlainLists wanted = plain_neighbors<Float2>(workloads::uniform_points_2d(300), nullptr, 7);
  const Array<Float3> on_device(context(), Memory::device, wide);
  for (const View all : {View(wide), View(on_device)}) {
    const PointSet set(context(), all.columns(0, 2));
    EXPECT_TRUE(same_neighbors(as_plain(set.nearest(itself, 7, nearest_with_squares)), wanted));
  }
}

TEST(PointSet, DoublesFarFromZeroKeepThePrecisionOfTheSetsSize) {
  const std::vector<Float2> points = workloads::uniform_points_2d(400);
  std::vector<Double2> far;
  far.reserve(points.size());
  for (const Float2& point : points) far.push_back({point[0] + 6e6, point[1] - 9e7});
  const PlainLists wanted = plain_neighbors(points, &points, 7);
  PointSet set(context(), far);
  EXPECT_TRUE(same_neighbors(as_plain(set.nearest(far, 7, nearest_with_squares)), wanted));
  const Double3 origin = set.local_origin();
  EXPECT_NEAR(origin[1], -9e7, 1);
  set.update_points(points);
  EXPECT_EQ(set.local_origin(), origin);

  const PointSet placed(context(), far, {.local_origin = Double3{6e6, -9e7, 0}});
  EXPECT_EQ(placed.local_origin(), (Double3{6e6, -9e7, 0}));
  EXPECT_TRUE(same_neighbors(as_plain(placed.nearest(far, 7, nearest_with_squares)), wanted));
}

TEST(PointSet, MovedPointsAnswerAsANewSetDoes) {
  PointSet set(context(), workloads::uniform_points_3d(800));
  std::vector<Float3> moved = workloads::clustered_points_3d(800);
  moved[9][2] = NAN;
  set.update_points(moved);
  EXPECT_EQ(set.non_finite_points(), 1U);
  expect_plain_answers<Float3>(set, moved, nullptr, {7}, 0.1F);
}

TEST(PointSet, TheZOrderInterleavesTheBitsOfXAndY) {
  std::vector<Float2> points;
  for (const float y : {0.F, 1.F, 2.F, 3.F}) {
    for (const float x : {0.F, 1.F, 2.F, 3.F}) points.push_back({x, y});
  }
  points.insert(points.begin(), {NAN, 0});
  EXPECT_EQ(PointSet(context(), points).z_order().to_vector(),
            (std::vector<std::uint32_t>{1, 2, 5, 6, 3, 4, 7, 8, 9, 10, 13, 14, 11, 12, 15, 16, 0}));
}

TEST(PointSet, BatchesAreWholeListsInOrder) {
  const std::vector<Float2> points = workloads::uniform_points_2d(700);
  const PointSet set(context(), points);
  std::vector<Float2> along_z;
  for (const std::uint32_t number : set.z_order()) along_z.push_back(points[number]);
  NeighborLists lists(context(), Memory::device);
  for (const std::size_t k : {std::size_t{7}, std::size_t{40}, any_k}) {
    const PlainLists own = plain_neighbors<Float2>(points, nullptr, k, {0.25F});
    PlainLists own_along_z;
    for (const std::uint32_t number : set.z_order()) own_along_z.push_back(own[number]);
    const std::vector<std::pair<Queries, PlainLists>> cases = {
        {itself, own},
        {itself_in_z_order, own_along_z},
        {along_z, plain_neighbors(points, &along_z, k, {0.25F})}};
    for (const auto& [queries, wanted] : cases) {
      const NearestOptions options{0.25, every_neighbor_field, k == any_k ? 140U : 1000U};
      PlainLists found;
      const auto take = [&](std::size_t first, const NeighborLists& batch) {
        EXPECT_EQ(first, found.size());
        EXPECT_TRUE(batch.size() == 1 || batch.neighbors.size() <= options.batch_size);
        append_plain(batch, found);
      };
      set.nearest_in_batches(queries, k, lists, take, options);
      EXPECT_TRUE(same_neighbors(found, wanted));
      EXPECT_TRUE(same_neighbors(as_plain(set.nearest(queries, k, options)), wanted));
    }
  }
}

TEST(PointSet, ABatchMayMoveThePointsOrEndTheSearch) {
  const std::vector<Float2> points = workloads::uniform_points_2d(300);
  PointSet set(context(), points);
  NeighborLists lists;
  PlainLists found;
  const auto take = [&](std::size_t, const NeighborLists& batch) {
    append_plain(batch, found);
    set.update_points(workloads::clustered_points_2d(300));
  };
  set.within_in_batches(itself, 0.2, lists, take, {every_neighbor_field, 2000});
  EXPECT_TRUE(same_neighbors(found, plain_neighbors<Float2>(points, nullptr, any_k, {0.2F})));

  const auto stop = [](std::size_t, const NeighborLists&) { throw std::domain_error("enough"); };
  EXPECT_THROW(set.within_in_batches(itself, 0.2, lists, stop), std::domain_error);
  EXPECT_EQ(set.nearest(itself, 1).size(), 300U);
}

// Enough queries that they are sorted, and under the limit several batches of them.
TEST(PointSetLarge, NoLimitOrLaunchShapeChangesAnAnswer) {
  const std::vector<Float2> points = workloads::clustered_points_2d(65'537);
  const std::vector<Float2> queries = workloads::uniform_points_2d(150'001);
  const auto answers = [&](const Context& on) {
    const PointSet set(on, points);
    return std::array{as_plain(set.nearest(itself, 7, nearest_with_squares)),
                      as_plain(set.nearest(queries, 7, nearest_with_squares)),
                      as_plain(set.nearest(itself, 33, {0.001, every_neighbor_field})),
                      as_plain(set.within(queries, 0.01, within_with_squares))};
  };
  const auto wanted = answers(context());
  const std::vector<Float2> sample(queries.end() - 200, queries.end());
  EXPECT_TRUE(same_neighbors({wanted[1].end() - 200, wanted[1].end()},
                             plain_neighbors(points, &sample, 7)));
  EXPECT_TRUE(same_neighbors({wanted[3].end() - 200, wanted[3].end()},
                             plain_neighbors(points, &sample, any_k, {0.01F})));

  ContextOptions tight = options();
  tight.memory_limit = 8 << 20;
  tight.chunk = 10'007;
  tight.group_size = 32;
  const Context limited(tight);
  const auto found = answers(limited);
  for (std::size_t i = 0; i < found.size(); ++i) EXPECT_TRUE(same_neighbors(found[i], wanted[i]));
  EXPECT_LE(limited.usage().peak_bytes_held, tight.memory_limit);

  const PointSet set(limited, points);
  NeighborLists too_large(limited, Memory::device);
  error_of(ErrorCode::out_of_memory, [&] { set.within(itself, 1, too_large); });
  EXPECT_EQ(set.count_within(queries, 2).to_vector(),
            std::vector<std::uint32_t>(queries.size(), 65'537));
}

TEST(PointSet, BadArgumentsAreNamedAndChangeNothing) {
  const std::vector<Float2> points = workloads::uniform_points_2d(50);
  PointSet set(context(), points);
  NeighborLists lists = set.nearest(itself, 2, nearest_with_squares);
  const auto within = [&](const Radius& radius) { set.within(itself, radius, lists); };
  std::vector<double> radii(50, 1);
  radii[17] = -1e-300;
  radii[30] = NAN;
  EXPECT_TRUE(refused("query 17 is negative", [&] { within(radii); }));
  std::vector<float> floats(50, 1);
  floats[49] = NAN;
  EXPECT_TRUE(
      refused("query 49", [&] { within(Array<float>(context(), Memory::device, floats)); }));
  EXPECT_TRUE(refused("not -0.5", [&] { within(-0.5); }));
  EXPECT_TRUE(refused("radius", [&] { (void)set.nearest(itself, 1, {.radius = NAN}); }));
  EXPECT_TRUE(refused("50 queries, but 3 radii", [&] { within(std::vector<float>(3)); }));
  EXPECT_TRUE(refused("k must", [&] { set.nearest(itself, 0, lists); }));
  EXPECT_TRUE(refused("no function", [&] { set.nearest_in_batches(itself, 1, lists, {}); }));
  EXPECT_TRUE(
      refused("2 numbers each, not 3", [&] { set.nearest(std::vector<Float3>(1), 1, lists); }));
  EXPECT_TRUE(refused("but 49", [&] { set.update_points(View(points).slice(0, 49)); }));
  EXPECT_TRUE(refused("2 or 3", [&] { PointSet(context(), floats); }));
  EXPECT_TRUE(refused("floats or doubles", [&] { PointSet(context(), std::vector<Triangle>(1)); }));
  EXPECT_TRUE(refused("at most", [&] { PointSet(context(), View(points.data(), 1U << 28)); }));

  const PlainLists wanted = plain_neighbors<Float2>(points, nullptr, 2);
  EXPECT_TRUE(same_neighbors(as_plain(lists), wanted));
  const PointSet taken = std::move(set);
  EXPECT_TRUE(same_neighbors(as_plain(taken.nearest(itself, 2, nearest_with_squares)), wanted));
  EXPECT_TRUE(refused("moved from", [&] { within(1); }));
}

}  // namespace
}  // namespace kerf::test
