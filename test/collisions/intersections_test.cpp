// Intersections under poses, masks and limits, and in each form of call.

#include "bench/tubes.hpp"
#include "collisions/exact_pairs.hpp"
#include "collisions/fixtures.hpp"

namespace kerf::test::collisions {
namespace {

TrianglePairs pairs_at_rest(const Mesh& a, const Mesh& b, const IntersectionOptions& options = {}) {
  return intersections(a, identity_pose, b, identity_pose, options);
}

// The first mesh is the second as rounded into its frame, so every triangle meets its neighbours at
// their edges and vertices. Any other rounding would part some of them.
TEST(Intersections, RoundTheSecondMeshOnceIntoTheFrameOfTheFirst) {
  const Soup drawn = workloads::soup(lumpy_ball(2));
  Dice dice(21);
  const Mesh second(context(), drawn);
  for (std::size_t kind = 0; kind < 5; ++kind) {
    SCOPED_TRACE(kind);
    const Pose relative = nested(shift_by({3.3, -7.7, 5.1}), pose_of_kind(kind, dice));
    const Soup copy = rounded_soup(in_world(relative, drawn));
    const Mesh first(context(), copy);
    const PairList wanted = exact_pairs(copy, copy);
    for (const Pose& place :
         {identity_pose, nested(turned_5_km_away(), pose_of_kind(kind + 1, dice))}) {
      EXPECT_TRUE(same_pairs(intersections(first, place, second, nested(place, relative)), wanted,
                             copy, copy));
    }
  }
}

TEST(Intersections, OfOrientedTreesInPosesOfEveryKind) {
  const Soup rod = long_rod(10, 80);
  const Soup ball = placed(workloads::soup(lumpy_ball(3)), 1, beside_rod(40, 0.5F, 0));
  const Mesh rod_mesh(context(), rod);
  const Mesh ball_mesh(context(), ball);
  ASSERT_TRUE(has_oriented_tree(rod_mesh));
  Dice dice(22);
  const Float3 middle = beside_rod(40, 0, 0);
  for (std::size_t kind = 0; kind < 5; ++kind) {
    SCOPED_TRACE(kind);
    const Pose pose =
        nested(nested(shift_by({middle[0] + 0.9, middle[1], middle[2]}), pose_of_kind(kind, dice)),
               shift_by({-middle[0], -middle[1], -middle[2]}));
    const auto expect_exact = [&](const Mesh& a, const Soup& of_a, const Mesh& b,
                                  const Soup& of_b) {
      const Soup moved = rounded_soup(in_world(pose, of_b));
      const PairList wanted = exact_pairs(of_a, moved);
      EXPECT_FALSE(wanted.empty());
      EXPECT_TRUE(same_pairs(intersections(a, identity_pose, b, pose), wanted, of_a, moved));
    };
    if (kind % 2 == 0) expect_exact(rod_mesh, rod, rod_mesh, rod);
    expect_exact(ball_mesh, ball, rod_mesh, rod);
    expect_exact(rod_mesh, rod, ball_mesh, ball);
  }
}

TEST(Intersections, FindNoneInASoundMeshOrItsSoup) {
  const workloads::IndexedMesh ball = lumpy_ball(9);
  EXPECT_EQ(self_intersections(Mesh(context(), ball.vertices, ball.triangles)).size(), 0);
  for (const Soup& soup :
       {shuffled(workloads::torus_soup(60, 30)), muddled(hollow_ball(5)), hollow_block(7),
        rounded_soup(in_world(turned_5_km_away(0), hollow_block(7))),
        workloads::Turn(0.9, 0.6).rounded(workloads::tube(10, 400, 256))}) {
    const Mesh mesh(context(), soup);
    EXPECT_TRUE(same_pairs(self_intersections(mesh), {}, soup, soup));
    EXPECT_FALSE(intersects_itself(mesh));
  }
}

TEST(Intersections, FindTheOnePairOfALargeMesh) {
  Soup soup = workloads::torus_soup(100, 50);
  append(soup, Soup(soup.begin() + 3 * 7001, soup.begin() + 3 * 7002));
  const Mesh mesh(context(), soup);
  EXPECT_TRUE(same_pairs(self_intersections(mesh), {{7001, 10'000}}, soup, soup));
  EXPECT_TRUE(intersects_itself(mesh));
}

TEST(Intersections, OfABuriedPartAreNone) {
  const Mesh outer(context(), block({0, 0, 0}, {8, 8, 8}));
  const Mesh inner(context(), block({1, 1, 1}, {2, 2, 2}));
  EXPECT_EQ(pairs_at_rest(outer, inner).size(), 0);
  EXPECT_FALSE(intersects(inner, identity_pose, outer, identity_pose));
}

class GridIntersections : public testing::Test {
 protected:
  const Soup a = grid_triangles(300, 5, 23);
  const Soup b = grid_triangles(200, 5, 24);
  const PairList between = grid_pairs(a, b);
  const PairList within = grid_pairs(a, a, true);
  Mesh first{context(), a};
  Mesh second{context(), b};
};

TEST_F(GridIntersections, GoByTheMaskOfEachMesh) {
  const Masked of_a(a);
  const Masked of_b(b);
  const std::uint32_t mask = Masked::mask;
  first.set_masks(of_a.masks);
  second.set_masks(of_b.masks);
  const auto expect_pairs = [&](const IntersectionOptions& options, const PairList& wanted) {
    EXPECT_TRUE(same_pairs(pairs_at_rest(first, second, options), wanted, a, b));
    EXPECT_EQ(intersects(first, identity_pose, second, identity_pose, options), !wanted.empty());
  };
  expect_pairs({mask, mask}, grid_pairs(of_a.seen, of_b.seen));
  expect_pairs({mask, 0}, {});
  second.set_masks(std::vector<std::uint32_t>());
  expect_pairs({mask, 2}, grid_pairs(of_a.seen, b));
  expect_pairs({0, mask}, {});
}

TEST_F(GridIntersections, WithinOneMeshNeedBothMasks) {
  std::vector<std::uint32_t> masks;
  for (std::uint32_t i = 0; i < 300; ++i) masks.push_back(i % 4);
  first.set_masks(masks);
  PairList wanted = within;
  std::erase_if(wanted, [](const auto& pair) { return pair[0] % 4 != 3 || pair[1] % 4 != 3; });
  ASSERT_FALSE(wanted.empty());
  EXPECT_TRUE(same_pairs(self_intersections(first, {1, 2}), wanted, a, a));
  EXPECT_TRUE(intersects_itself(first, {1, 2}));
  EXPECT_FALSE(intersects_itself(first, {1, 4}));

  // One mesh on both sides is two meshes.
  wanted = grid_pairs(a, a);
  std::erase_if(wanted, [](const auto& pair) { return pair[0] % 2 == 0 || pair[1] % 4 < 2; });
  EXPECT_TRUE(same_pairs(pairs_at_rest(first, first, {1, 2}), wanted, a, a));
}

TEST_F(GridIntersections, LeaveOutTrianglesThatAreNotFinite) {
  Soup broken = a;
  Dice dice(25);
  for (int i = 0; i < 60; ++i)
    broken[dice.below(broken.size())][dice.below(3)] = std::array{NAN, endless, -endless}.at(i % 3);
  first.assign(broken);
  EXPECT_TRUE(same_pairs(pairs_at_rest(first, second), grid_pairs(broken, b), broken, b));
  EXPECT_TRUE(same_pairs(pairs_at_rest(second, first), grid_pairs(b, broken), b, broken));
  EXPECT_TRUE(
      same_pairs(self_intersections(first), grid_pairs(broken, broken, true), broken, broken));
}

TEST_F(GridIntersections, OfAnEmptyMeshAreNone) {
  for (const Soup& nothing : {Soup(), Soup(3, {NAN, 0, 0}), Soup(60, {NAN, 0, 0})}) {
    const Mesh empty(context(), nothing);
    TrianglePairs reused = pairs_at_rest(first, second);
    intersections(first, identity_pose, empty, identity_pose, reused);
    EXPECT_TRUE(reused.a.empty() && reused.b.empty());
    EXPECT_EQ(pairs_at_rest(empty, first).size(), 0);
    EXPECT_EQ(pairs_at_rest(empty, empty).size(), 0);
    EXPECT_EQ(self_intersections(empty).size(), 0);
    EXPECT_FALSE(intersects(empty, identity_pose, first, identity_pose));
    EXPECT_FALSE(intersects_itself(empty));
  }
}

TEST_F(GridIntersections, FollowUpdates) {
  for (const Purpose purpose : {Purpose::update, Purpose::query}) {
    Mesh changing(context(), grid_triangles(300, 5, 26), {.purpose = purpose});
    for (const std::uint64_t seed : {27, 23}) {
      const Soup now = grid_triangles(300, 5, seed);
      Pending update = changing.update_vertices_async(now);
      EXPECT_TRUE(same_pairs(pairs_at_rest(second, changing), grid_pairs(b, now), b, now));
      update.wait();
    }
    EXPECT_TRUE(same_pairs(pairs_at_rest(changing, second), between, a, b));
    EXPECT_TRUE(same_pairs(self_intersections(changing), within, a, a));
  }
}

TEST_F(GridIntersections, OfMeshesWithLocalOriginsOfTheirOwn) {
  const auto [x, y, z] = far_away;
  const Mesh far_a(context(), moved_far_away(a), {.local_origin = Double3{x + 3, y, z - 40}});
  const Mesh far_b(context(), moved_far_away(b), {.local_origin = Double3{x, y + 17, z}});
  EXPECT_TRUE(same_pairs(pairs_at_rest(far_a, far_b), between, a, b));
  EXPECT_TRUE(
      same_pairs(intersections(far_a, identity_pose, second, shift_by(far_away)), between, a, b));
  EXPECT_TRUE(
      same_pairs(intersections(first, shift_by(far_away), far_b, identity_pose), between, a, b));
  EXPECT_TRUE(same_pairs(self_intersections(far_a), within, a, a));
}

TEST_F(GridIntersections, OfFloatsAgainstDoubles) {
  if (!context().device().has_double) GTEST_SKIP() << "no doubles";
  const Mesh far_a(context(), moved_far_away(a), kept_as<double>);
  const Mesh far_b(context(), moved_far_away(b), kept_as<double>);
  EXPECT_TRUE(same_pairs(pairs_at_rest(far_a, far_b), between, a, b));
  EXPECT_TRUE(
      same_pairs(intersections(far_a, identity_pose, second, shift_by(far_away)), between, a, b));
  EXPECT_TRUE(
      same_pairs(intersections(first, shift_by(far_away), far_b, identity_pose), between, a, b));
}

TEST_F(GridIntersections, InEveryFormAndMemory) {
  for (const Memory memory : {Memory::host, Memory::pinned, Memory::device}) {
    TrianglePairs pairs(context(), memory);
    TrianglePairs own(context(), memory);
    // The poses and the options are gone before the call runs.
    Pending one = intersections_async(first, shift_by({1, 2, 3}), second, shift_by({1, 2, 3}),
                                      pairs, IntersectionOptions{});
    Pending other = self_intersections_async(first, own);
    other.wait();
    one.wait();
    EXPECT_TRUE(same_pairs(pairs, between, a, b));
    EXPECT_TRUE(same_pairs(own, within, a, a));
    self_intersections(first, pairs);
    EXPECT_TRUE(same_pairs(pairs, within, a, a));
    intersections(first, identity_pose, second, identity_pose, own);
    EXPECT_TRUE(same_pairs(own, between, a, b));
    EXPECT_EQ(own.a.memory(), memory);
  }
}

TEST_F(GridIntersections, DoNotDependOnChunksOrGroups) {
  ContextOptions odd = options();
  odd.chunk = 97;
  odd.group_size = 37;
  for (const Context& on : {Context(odd), other_variants()}) {
    const Mesh mesh(on, a);
    EXPECT_TRUE(same_pairs(pairs_at_rest(mesh, Mesh(on, b)), between, a, b));
    EXPECT_TRUE(same_pairs(self_intersections(mesh), within, a, a));
  }
}

TEST_F(GridIntersections, RefuseBadInput) {
  TrianglePairs kept = pairs_at_rest(first, second);
  for (const Pose& pose : unusable_poses()) {
    EXPECT_TRUE(refused("pose", [&] { intersections(first, pose, second, identity_pose, kept); }));
    EXPECT_TRUE(refused("pose", [&] { (void)intersects(first, identity_pose, second, pose); }));
    EXPECT_TRUE(refused(
        "pose", [&] { intersections_async(first, identity_pose, second, pose, kept).wait(); }));
  }
  const Mesh foreign(other_variants(), b);
  EXPECT_TRUE(refused("context", [&] { (void)pairs_at_rest(first, foreign); }));
  TrianglePairs elsewhere(other_variants(), Memory::device);
  EXPECT_TRUE(refused("context", [&] { self_intersections(first, elsewhere); }));
  EXPECT_TRUE(same_pairs(pairs_at_rest(first, second), between, a, b));
}

// Shuffled, so that most pairs lie between pieces.
TEST(Intersections, OfMeshesThatAreOutOfCore) {
  const Soup a = grid_triangles(4000, 24, 28);
  const Soup b = grid_triangles(3500, 24, 29);
  const Soup few = grid_triangles(100, 24, 30);
  const Context small = steady_context(256 << 10);
  Mesh first(small, a);
  const Mesh second(small, b);
  const Mesh resident(small, few);
  ASSERT_EQ(first.device_bytes() + second.device_bytes(), 0);
  EXPECT_TRUE(same_pairs(pairs_at_rest(first, second), grid_pairs(a, b), a, b));
  EXPECT_TRUE(same_pairs(pairs_at_rest(first, resident), grid_pairs(a, few), a, few));
  EXPECT_TRUE(same_pairs(pairs_at_rest(resident, first), grid_pairs(few, a), few, a));
  EXPECT_TRUE(same_pairs(self_intersections(first), grid_pairs(a, a, true), a, a));
  EXPECT_TRUE(intersects(first, identity_pose, second, identity_pose));
  EXPECT_FALSE(intersects(first, identity_pose, second, shift_by({27, 0, 0})));
  EXPECT_FALSE(intersects_itself(Mesh(small, shuffled(workloads::torus_soup(60, 30)))));

  const Masked masked(a);
  first.set_masks(masked.masks);
  EXPECT_TRUE(same_pairs(pairs_at_rest(first, first, {Masked::mask, Masked::mask}),
                         grid_pairs(masked.seen, masked.seen), a, a));
  EXPECT_LE(small.usage().peak_bytes_held, 256 << 10);
}

// Every triangle holds the point (0, 0, 0) and has corners of its own.
TEST(Intersections, AreAllListedThoughTheyDoNotFitOnTheDevice) {
  constexpr std::uint32_t count = 400;
  Dice dice(31);
  Soup star;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Soup two = snapped({dice.point(1), dice.point(1)}, 16);
    append(star, {two[0], two[1], step(step({}, -1, two[0]), -1, two[1])});
  }
  PairList all;
  for (std::uint32_t i = 0; i < count * count; ++i) all.push_back({i / count, i % count});
  PairList own = all;
  std::erase_if(own, [](const auto& pair) { return pair[0] >= pair[1]; });
  for (const Context& on : {steady_context(256 << 10), context()}) {
    const Mesh mesh(on, star);
    EXPECT_TRUE(same_pairs(pairs_at_rest(mesh, mesh), all, star, star));
    EXPECT_TRUE(same_pairs(self_intersections(mesh), own, star, star));
  }
}

TEST(IntersectionsSmall, BetweenMeshesAndWithinOne) {
  const Soup a = grid_triangles(10, 1, 32);
  const Soup b = grid_triangles(6, 1, 33);
  const Mesh first(context(), a);
  const Mesh second(context(), placed(b, 1, {-1, 0, 0}));
  const Pose back = shift_by({1, 0, 0});
  EXPECT_TRUE(
      same_pairs(intersections(first, identity_pose, second, back), grid_pairs(a, b), a, b));
  EXPECT_TRUE(intersects(first, identity_pose, second, back));
  EXPECT_TRUE(same_pairs(self_intersections(first), grid_pairs(a, a, true), a, a));
}

}  // namespace
}  // namespace kerf::test::collisions
