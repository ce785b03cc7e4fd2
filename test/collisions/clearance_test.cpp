#include "collisions/exact_pairs.hpp"
#include "collisions/fixtures.hpp"
#include "conform/plain_clearance.hpp"

namespace kerf::test::collisions {
namespace {

Clearance gap_at_rest(const Mesh& a, const Mesh& b, const ClearanceOptions& options = {}) {
  return clearance(a, identity_pose, b, identity_pose, options);
}

auto fields_of(const Clearance& c) {
  return std::tuple(c.distance, c.triangle_a, c.triangle_b, c.point_a, c.point_b);
}

// The corners are in the world's frame.
testing::AssertionResult is_gap(const Clearance& found, double distance,
                                const std::vector<Double3>& a, const std::vector<Double3>& b,
                                double slack) {
  if (!(std::abs(found.distance - distance) <= (distance == 0 ? 0 : slack))) {
    return testing::AssertionFailure() << "the distance is " << found.distance << " for "
                                       << distance << ", give or take " << slack;
  }
  const std::string fault = fault_in_points(found, a, b, slack);
  if (fault.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fault << ": " << testing::PrintToString(fields_of(found));
}

testing::AssertionResult is_no_gap(const Clearance& found) {
  if (!found && found.distance == HUGE_VAL && std::isnan(found.point_a[0]) &&
      std::isnan(found.point_b[2])) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << testing::PrintToString(fields_of(found));
}

// In both orders.
template <class Real>
void expect_gap(const SoupOf<Real>& a, const Pose& pose_a, const SoupOf<Real>& b,
                const Pose& pose_b, double distance, double slack) {
  const Mesh first(context(), a, kept_as<Real>);
  const Mesh second(context(), b, kept_as<Real>);
  const std::vector<Double3> of_a = in_world(pose_a, a);
  const std::vector<Double3> of_b = in_world(pose_b, b);
  EXPECT_TRUE(is_gap(clearance(first, pose_a, second, pose_b), distance, of_a, of_b, slack));
  EXPECT_TRUE(is_gap(clearance(second, pose_b, first, pose_a), distance, of_b, of_a, slack))
      << "in the other order";
}

// Their nearest vertices are 45 apart.
TEST(Clearances, OfTwoCrossedBars) {
  const Soup along_x = block({-50, -5, -5}, {50, 5, 5});
  const Soup along_y = block({-5, -50, 5.5}, {5, 50, 15.5});
  for (const Pose& place : {identity_pose, turned_5_km_away(1000)})
    expect_gap(along_x, place, along_y, place, 0.5, 2e-5);
}

TEST(Clearances, OfAnEdgeAcrossAnEdge) {
  const Soup below{{-8, 0, 0}, {8, 0, 0}, {0, 1, -9}};
  const Soup above{{3, -8, 2}, {3, 8, 2}, {4, 0, 9}};
  const Clearance found = gap_at_rest(Mesh(context(), below), Mesh(context(), above));
  EXPECT_EQ(fields_of(found), fields_of({2, 0, 0, {3, 0, 0}, {3, 0, 2}}));
}

TEST(Clearances, OfNearlyParallelEdges) {
  for (const double angle : {0.0, 1e-7, 1e-5, 1e-3}) {
    SCOPED_TRACE(angle);
    const Pose tilt = turned_5_km_away(0);
    const std::vector<Double3> below{{-8, 0, 0}, {8, 0, 0}, {0, 0, -9}};
    const std::vector<Double3> above{{-7, -7 * angle, 1e-3}, {9, 9 * angle, 1e-3}, {0, 0, 9}};
    expect_gap(rounded_soup(in_world(tilt, below)), identity_pose,
               rounded_soup(in_world(tilt, above)), identity_pose, 1e-3, 4e-6);
  }
}

template <class Real>
class PlainClearances : public testing::Test {
 protected:
  void SetUp() override {
    if (sizeof(Real) == 8 && !context().device().has_double) GTEST_SKIP() << "no doubles";
  }

  // For coordinates of about 1.
  static constexpr double rounding = 8 * std::numeric_limits<Real>::epsilon();
};

using GapReals = testing::Types<float, double>;
TYPED_TEST_SUITE(PlainClearances, GapReals, );

// Some pairs cross, and one in three has a triangle with no area.
TYPED_TEST(PlainClearances, OfSingleTriangles) {
  Dice dice(34);
  int met = 0;
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    SCOPED_TRACE(seed);
    auto a = in_reals<TypeParam>(random_triangles(1, 2, 100 + seed), 0.5);
    auto b = in_reals<TypeParam>(random_triangles(1, 2, 200 + seed), 0.5);
    if (seed % 3 == 0) b[dice.below(2)] = b[2];
    if (seed % 9 == 0) a[0] = a[1];
    if (seed % 18 == 0) a[2] = a[1];
    const double distance =
        plain_surface_clearance(in_reals<double>(a), in_reals<double>(b)).distance;
    met += distance == 0 ? 1 : 0;
    expect_gap(a, identity_pose, b, identity_pose, distance, this->rounding);
  }
  EXPECT_GE(met, 5);
}

TYPED_TEST(PlainClearances, InPosesOfEveryKind) {
  Dice dice(35);
  const auto a = in_reals<TypeParam>(workloads::soup(lumpy_ball(3)));
  const auto b = in_reals<TypeParam>(workloads::torus_soup(12, 6));
  int apart = 0;
  for (std::size_t kinds = 0; kinds < 25; ++kinds) {
    SCOPED_TRACE(kinds);
    const auto [x, y, z] = dice.point(3);
    const Pose pose_a = pose_of_kind(kinds / 5, dice);
    const Pose pose_b = nested(shift_by({x, y, z}), pose_of_kind(kinds, dice));
    const double distance = plain_clearance(in_world(pose_a, a), in_world(pose_b, b));
    apart += distance > 0 ? 1 : 0;
    // A pose stretches one way up to 12.5 times as much as another.
    expect_gap(a, pose_a, b, pose_b, distance, 8 * this->rounding);
  }
  EXPECT_GE(apart, 12);
  EXPECT_LE(apart, 23);
}

TYPED_TEST(PlainClearances, ScaleWithTheScene) {
  const Soup ball = workloads::soup(lumpy_ball(2));
  const auto gap_at = [&](double scale) {
    const Mesh mesh(context(), in_reals<TypeParam>(ball, scale), kept_as<TypeParam>);
    Clearance found = clearance(mesh, identity_pose, mesh,
                                nested(shift_by({3 * scale, scale, 0}), turned_5_km_away(0)));
    found.distance /= scale;
    for (std::size_t k = 0; k < 3; ++k) {
      found.point_a[k] /= scale;
      found.point_b[k] /= scale;
    }
    return fields_of(found);
  };
  for (const double scale : {0x1p-30, 0x1p30}) EXPECT_EQ(gap_at(scale), gap_at(1)) << scale;
}

TEST(Clearances, OfRodsInOrientedTrees) {
  const Soup rod = long_rod(10, 80);
  ASSERT_TRUE(has_oriented_tree(Mesh(context(), rod)));
  Dice dice(36);
  const auto [x, y, z] = beside_rod(40, 0, 0);
  for (std::size_t kind = 0; kind < 6; ++kind) {
    SCOPED_TRACE(kind);
    const Pose centred = shift_by({-x, -y, -z});
    const Pose pose_a = nested(pose_of_kind(kind + 3, dice), centred);
    // The last is parallel to the first.
    const Pose pose_b = nested(shift_by({9, -7, 2}),
                               kind == 5 ? pose_a : nested(pose_of_kind(kind, dice), centred));
    expect_gap(rod, pose_a, rod, pose_b,
               plain_clearance(in_world(pose_a, rod), in_world(pose_b, rod)), 2e-4);
  }
}

TEST(Clearances, AreZeroForABuriedPartAndNotForOneInACavity) {
  const Pose place = turned_5_km_away();
  for (const Soup& hollow : {hollow_block(), inside_out(hollow_block(3))}) {
    for (const Pose& pose : {identity_pose, place, nested(place, scale_by({1, -1, 1}))}) {
      expect_gap(hollow, pose, block({0.5, 3, 3}, {1.5, 4, 4}), pose, 0, 1e-5);
      expect_gap(hollow, pose, block({2.25, 3, 3}, {4, 4, 4}), pose, 0.25, 1e-5);
    }
  }
  const Mesh inner(context(), block({0.5, 3, 3}, {1.5, 4, 4}));
  const Mesh outer(context(), muddled(hollow_block(2)));
  for (const double bound : {HUGE_VAL, 0.1, 0.0}) {
    const Clearance found = gap_at_rest(outer, inner, {bound});
    EXPECT_EQ(found.distance, 0);
    EXPECT_EQ(found.triangle_a, miss);
    EXPECT_LT(found.triangle_b, 12);
    EXPECT_EQ(found.point_a, found.point_b);
  }
}

// Neither the first body nor the nearest one is buried.
TEST(Clearances, AreZeroIfAnyBodyOfAMeshIsBuried) {
  Soup bodies = block({8.125, 0, 0}, {9, 1, 1});
  append(bodies, block({3, 3, 3}, {4, 4, 4}));
  append(bodies, block({20, 0, 0}, {21, 1, 1}));
  expect_gap(block({0, 0, 0}, {8, 8, 8}), identity_pose, bodies, identity_pose, 0, 1e-5);
}

TEST(Clearances, NameTheFirstOfEquallyNearPairs) {
  const Soup a = shuffled(block({0, 0, 0}, {8, 8, 8}, 8));
  const Soup b = shuffled(block({2, 2, 0}, {6, 6, 4}, 4));
  const Mesh first(context(), a);
  const Mesh second(context(), b);
  for (const double height : {10.0, 8.0, 6.0}) {
    const Pose pose = shift_by({0, 0, height});
    const Clearance found = clearance(first, identity_pose, second, pose);
    // Moved down by the gap, the nearest pairs meet.
    const float down = std::min(static_cast<float>(height), 8.0F);
    EXPECT_EQ(found.distance, height - down);
    EXPECT_EQ((std::array{found.triangle_a, found.triangle_b}),
              grid_pairs(a, placed(b, 1, {0, 0, down})).at(0));
  }
}

TEST(Clearances, AreZeroOnlyWhereTrianglesMeetExactly) {
  const Mesh cube(context(), block({0, 0, 0}, {1, 1, 1}));
  EXPECT_EQ(clearance(cube, identity_pose, cube, shift_by({1, 1, 1})).distance, 0);
  EXPECT_EQ(clearance(cube, identity_pose, cube, shift_by({1 + 0x1p-23, 0, 0})).distance, 0x1p-23);
}

class BallClearances : public testing::Test {
 protected:
  [[nodiscard]] static Clearance plain_gap(const Soup& one, const Soup& other) {
    return plain_surface_clearance(in_reals<double>(one), in_reals<double>(other));
  }

  // Against the plain loop over these triangles.
  static testing::AssertionResult is_plain(const Clearance& found, const Soup& one,
                                           const Soup& other) {
    return is_gap(found, plain_gap(one, other).distance, in_reals<double>(one),
                  in_reals<double>(other), 2e-6);
  }

  const Soup a = workloads::soup(lumpy_ball(4));
  const Soup b = placed(workloads::soup(lumpy_ball(3, 2)), 1, {2, 1.5F, 1});
  Mesh first{context(), a};
  Mesh second{context(), b};
};

TEST_F(BallClearances, StopAtTheBoundAndIncludeIt) {
  for (const Pose& place : {identity_pose, nested(turned_5_km_away(), scale_by({3, 7, -5})),
                            scale_by({0.01, 0.01, 0.01})}) {
    const auto within = [&](double bound) {
      return clearance(first, place, second, place, {bound});
    };
    const Clearance free = within(HUGE_VAL);
    ASSERT_GT(free.distance, 0);
    EXPECT_EQ(fields_of(within(free.distance)), fields_of(free));
    EXPECT_EQ(fields_of(within(1e300)), fields_of(free));
    EXPECT_TRUE(is_no_gap(within(std::nextafter(free.distance, 0))));
    EXPECT_TRUE(is_no_gap(within(0)));
  }
  EXPECT_EQ(clearance(first, identity_pose, second, shift_by({-1, -1, -1}), {0}).distance, 0);
}

TEST_F(BallClearances, GoByTheMaskOfEachMesh) {
  Soup seen_a = a;
  Soup seen_b = b;
  std::vector<std::uint32_t> masks_a(a.size() / 3, 1);
  std::vector<std::uint32_t> masks_b(b.size() / 3, 2);
  for (int round = 0; round < 8; ++round) {
    const Clearance nearest = plain_gap(seen_a, seen_b);
    masks_a[nearest.triangle_a] = 2;
    masks_b[nearest.triangle_b] = 1;
    seen_a[std::size_t{3} * nearest.triangle_a][0] = NAN;
    seen_b[std::size_t{3} * nearest.triangle_b][1] = endless;
  }
  ASSERT_GT(plain_gap(seen_a, seen_b).distance, plain_gap(a, b).distance + 0.01);
  first.set_masks(masks_a);
  second.set_masks(masks_b);
  EXPECT_TRUE(is_plain(gap_at_rest(first, second), a, b));
  EXPECT_TRUE(is_plain(gap_at_rest(first, second, {.mask_a = 1, .mask_b = 2}), seen_a, seen_b));
  EXPECT_TRUE(is_no_gap(gap_at_rest(first, second, {.mask_b = 4})));

  // Triangles that are not finite are as good as hidden.
  EXPECT_TRUE(
      is_plain(gap_at_rest(Mesh(context(), seen_a), Mesh(context(), seen_b)), seen_a, seen_b));
}

TEST(Clearances, TakeNoHiddenBodyForBuriedOrBurying) {
  Soup bodies = block({3, 3, 3}, {4, 4, 4});
  append(bodies, block({0, 0, 0}, {8, 8, 8}));
  append(bodies, block({10, 0, 0}, {11, 8, 8}));
  Mesh mesh(context(), bodies);
  std::vector<std::uint32_t> masks;
  for (std::uint32_t i = 0; i < 36; ++i) masks.push_back(1U << (i / 12));
  mesh.set_masks(masks);
  EXPECT_EQ(gap_at_rest(mesh, mesh, {.mask_a = 1, .mask_b = 2}).distance, 0);
  EXPECT_EQ(gap_at_rest(mesh, mesh, {.mask_a = 2, .mask_b = 4}).distance, 2);
  EXPECT_EQ(gap_at_rest(mesh, mesh, {.mask_a = 4, .mask_b = 1}).distance, 6);
}

TEST_F(BallClearances, OfAnEmptyMeshAreNone) {
  for (const Soup& nothing : {Soup(), Soup(3, {NAN, 0, 0}), Soup(60, {NAN, 0, 0})}) {
    const Mesh empty(context(), nothing);
    EXPECT_TRUE(is_no_gap(gap_at_rest(first, empty)));
    EXPECT_TRUE(is_no_gap(gap_at_rest(empty, first)));
    EXPECT_TRUE(is_no_gap(gap_at_rest(empty, empty)));
  }
}

TEST_F(BallClearances, FollowUpdates) {
  Mesh changing(context(), placed(b, 0.1F), {.purpose = Purpose::update});
  EXPECT_EQ(gap_at_rest(first, changing).distance, 0);
  changing.update_vertices(b);
  EXPECT_EQ(fields_of(gap_at_rest(first, changing)), fields_of(gap_at_rest(first, second)));
  EXPECT_EQ(fields_of(gap_at_rest(changing, first)), fields_of(gap_at_rest(second, first)));
}

TEST_F(BallClearances, KeepThePrecisionOfPartsThatAreDrawnFarAway) {
  const std::vector<Double3> far_a = moved_far_away(a);
  const std::vector<Double3> far_b = moved_far_away(b);
  const double distance = plain_gap(a, b).distance;
  std::vector<MeshOptions> ways{kept_as<float>};
  if (context().device().has_double) ways.push_back(kept_as<double>);
  for (const MeshOptions& way_a : ways) {
    for (const MeshOptions& way_b : ways) {
      const Clearance found =
          gap_at_rest(Mesh(context(), far_a, way_a), Mesh(context(), far_b, way_b));
      EXPECT_TRUE(is_gap(found, distance, far_a, far_b, 2e-6));
    }
  }
}

TEST_F(BallClearances, AreTheSameWhenAsynchronous) {
  Clearance found;
  Pending call = clearance_async(first, shift_by({0, 0, 0}), second, shift_by({0, 0, 0}), found,
                                 ClearanceOptions{.max_distance = 5});
  call.wait();
  EXPECT_EQ(fields_of(found), fields_of(gap_at_rest(first, second)));
  clearance_async(first, identity_pose, second, identity_pose, found, {0.001}).wait();
  EXPECT_TRUE(is_no_gap(found));
}

TEST_F(BallClearances, RefuseBadInput) {
  for (const Pose& pose : unusable_poses()) {
    EXPECT_TRUE(refused("pose", [&] { (void)clearance(first, pose, second, identity_pose); }));
    EXPECT_TRUE(refused("pose", [&] { (void)clearance(first, identity_pose, second, pose); }));
  }
  for (const double bound : {-1e-9, double{NAN}})
    EXPECT_TRUE(refused("distance", [&] { (void)gap_at_rest(first, second, {bound}); }));
  EXPECT_TRUE(refused("context", [&] { (void)gap_at_rest(first, Mesh(other_variants(), b)); }));
  EXPECT_TRUE(is_plain(gap_at_rest(first, second), a, b));
}

TEST(Clearances, HaveTheSameBitsOutOfCoreAndInAnyChunks) {
  const Soup torus = shuffled(workloads::torus_soup(60, 30));
  const auto answers_on = [&](const Context& on, bool fits) {
    const Mesh mesh(on, torus);
    EXPECT_EQ(mesh.device_bytes() != 0, fits);
    const Mesh speck(on, block({0.99, 0, 0}, {1.01, 0.01, 0.01}));
    const Pose linked{{{1, 0, 0, 1}, {0, 0, -1, 0}, {0, 1, 0, 0}}};
    return std::vector{fields_of(clearance(mesh, identity_pose, mesh, linked)),
                       fields_of(clearance(mesh, identity_pose, mesh, shift_by({0.1, 0.2, 0.3}))),
                       fields_of(clearance(speck, shift_by({0, 0, 2}), mesh, identity_pose)),
                       fields_of(gap_at_rest(mesh, speck)), fields_of(gap_at_rest(speck, mesh))};
  };
  const auto wanted = answers_on(context(), true);
  EXPECT_GT(std::get<0>(wanted[0]), 0.1);
  EXPECT_EQ(std::get<0>(wanted[3]), 0);
  EXPECT_EQ(answers_on(steady_context(256 << 10), false), wanted);
  ContextOptions odd = options();
  odd.chunk = 97;
  odd.group_size = 37;
  EXPECT_EQ(answers_on(Context(odd), true), wanted);
}

// Each of 160,000 pairs is as near as any other.
TEST(Clearances, AmongMoreTiesThanFitOnTheDevice) {
  Soup copies;
  for (int i = 0; i < 400; ++i) append(copies, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  const Mesh mesh(steady_context(256 << 10), copies);
  for (const double gap : {2.0, 0.0}) {
    const Clearance found = clearance(mesh, identity_pose, mesh, shift_by({0, 0, gap}));
    EXPECT_EQ(std::tuple(found.distance, found.triangle_a, found.triangle_b),
              std::tuple(gap, 0, 0));
  }
}

TEST(ClearanceSmall, ApartCrossingAndBuried) {
  const Soup cube = block({0, 0, 0}, {1, 1, 1});
  const Mesh mesh(context(), cube);
  const Pose shrunk = scale_by({0.25, 0.25, 0.25});
  for (const auto& [x, distance] : {std::pair(1.5, 0.5), {0.875, 0}, {0.5, 0}}) {
    const Pose pose = nested(shift_by({x, 0.125, 0.5}), shrunk);
    EXPECT_TRUE(is_gap(clearance(mesh, identity_pose, mesh, pose), distance,
                       in_world(identity_pose, cube), in_world(pose, cube), 1e-6));
  }
}

}  // namespace
}  // namespace kerf::test::collisions
