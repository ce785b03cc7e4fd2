// Selecting by a region, and snapping.

#include "assembly/blocks.hpp"

namespace kerf::test {
namespace {

using Chosen = std::vector<std::uint32_t>;

Chosen instances_in(const Assembly& assembly, const Region& region, bool wholly = false) {
  return assembly.select(region, {.wholly_within = wholly}).instance.to_vector();
}

Chosen triangles_in(const Assembly& assembly, const Region& region, bool wholly = false) {
  return assembly.select(region, {.triangles = true, .wholly_within = wholly}).triangle.to_vector();
}

TEST(SelectionSmall, FindsWhatIsBehindOthersOrSeenEdgeOn) {
  Assembly assembly = blocks_at(poses_in_a_row(4, 2));
  const Region along_row = frustum_region({{{-9, -1, -1},
                                            {-9, 2, -1},
                                            {-9, 2, 2},
                                            {-9, -1, 2},
                                            {4.5, -1, -1},
                                            {4.5, 2, -1},
                                            {4.5, 2, 2},
                                            {4.5, -1, 2}}});
  EXPECT_EQ(instances_in(assembly, along_row), (Chosen{0, 1, 2}));
  EXPECT_EQ(instances_in(assembly, along_row, true), (Chosen{0, 1}));
  EXPECT_EQ(triangles_in(assembly, along_row).size(), 12U + 12 + 10);
  EXPECT_EQ(triangles_in(assembly, along_row, true).size(), 12U + 12 + 2);
  assembly.hide(0);
  assembly.set_mask(1, 4);
  EXPECT_EQ(assembly.select(along_row, {.mask = 3}).instance.to_vector(), Chosen{2});
}

TEST(Selection, ARegionHoldsItsOwnFaces) {
  const Assembly upright = blocks_at({shift_by({5000.1, 0, 0})});
  EXPECT_EQ(instances_in(upright, box_region({5000.1, 0, 0}, {5001.1, 1, 1}), true), Chosen{0});
  EXPECT_EQ(instances_in(upright, box_region({5000.1, 0, 0}, {5001.1, 1 - 1e-7, 1}), true),
            Chosen{});
  EXPECT_EQ(triangles_in(upright, box_region({5001.1, 0.2, 0.6}, {INFINITY, 0.3, 0.7})), Chosen{3});
  EXPECT_EQ(instances_in(upright, box_region({5001.1 + 2e-7, 0, 0}, {5002, 1, 1})), Chosen{});

  conform::Dice dice(6);
  for (std::size_t kind = 0; kind < 10; ++kind) {
    const Pose pose = nested(shift_by({3000, -4000, 100}), conform::pose_of_kind(kind, dice));
    const Assembly turned = blocks_at({pose});
    EXPECT_EQ(instances_in(turned, box_region({0, 0, 0}, {1, 1, 1}, pose), true), Chosen{0})
        << kind;
    EXPECT_EQ(triangles_in(turned, box_region({0, 0, 1}, {1, 1, 2}, pose), true), (Chosen{10, 11}));
  }
}

// None of these triangles has a corner in the region, or lies wholly beyond one of its planes.
TEST(SelectionSmall, ATriangleMeetsARegionWithNoCornerInIt) {
  const auto at = [](float sum) { return conform::Soup{{sum, 0, 0}, {0, sum, 0}, {0, 0, sum}}; };
  conform::Soup soup = at(2);
  conform::append(soup, at(3));
  conform::append(soup, at(3.0001F));
  const Assembly assembly = HostAssembly{{soup}, {{0, identity_pose}}}.build(context());
  EXPECT_EQ(triangles_in(assembly, box_region({0, 0, 0}, {1, 1, 1})), (Chosen{0, 1}));
  // A band of one pixel, from an eye at zero.
  constexpr double w = 1e-4;
  const Region pixel = frustum_region(
      {{{}, {}, {}, {}, {9, 9, 9}, {9 + w, 9, 9}, {9 + w, 9 + w, 9}, {9, 9 + w, 9}}});
  EXPECT_EQ(triangles_in(assembly, pixel), (Chosen{0, 1, 2}));
}

TEST(Selection, GoesByTrianglesAndNotByBoxes) {
  const workloads::IndexedMesh ring = workloads::torus(300, 60);
  conform::Soup soup = workloads::soup(ring);
  soup[3 * 17][1] = NAN;
  const Assembly assembly = HostAssembly{{soup}, {{0, identity_pose}}}.build(context());
  EXPECT_EQ(instances_in(assembly, box_region({-0.4, -0.4, -9}, {0.4, 0.4, 9})), Chosen{});
  const Pose eighth_turn = {{{0.7071, -0.7071, 0, 0}, {0.7071, 0.7071, 0, 0}, {0, 0, 1, 0}}};
  EXPECT_EQ(instances_in(assembly, box_region({-1.4, -1.4, -1}, {1.4, 1.4, 1}, eighth_turn), true),
            Chosen{0});
  const Chosen all = triangles_in(assembly, {});
  ASSERT_EQ(all.size(), ring.triangles.size() - 1);
  EXPECT_EQ(all[17], 18U);
}

TEST(Selection, IsWholeInLittleMemory) {
  HostAssembly scene{{workloads::torus_soup(40, 20)}};
  for (const Pose& pose : poses_in_a_row(600, 3)) scene.instances.push_back({0, pose});
  ContextOptions limited = options();
  limited.memory_limit = 1 << 20;
  const Region upper = box_region({-INFINITY, -9, 0.1}, {INFINITY, 9, 9});
  const Selection found = scene.build(Context(limited)).select(upper, {.triangles = true});
  scene.instances.resize(1);
  const Chosen each = triangles_in(scene.build(context()), upper);
  ASSERT_EQ(found.size(), 600 * each.size());
  EXPECT_TRUE(std::equal(each.begin(), each.end(), &found.triangle[599 * each.size()]));
  EXPECT_EQ(found.instance[found.size() - 1], 599U);
}

TEST(Selection, AFrustumNeedsItsCornersInOrder) {
  conform::Dice dice(8);
  for (int i = 0; i < 100; ++i) {
    const Pose camera = nested(shift_by({300, -400, 10}), conform::random_turn(dice));
    // The near corners are the eye, but for rounding.
    const auto corners_in = [&](const std::array<int, 4>& order) {
      std::array<Double3, 8> corners{};
      for (std::size_t k = 0; k < 8; ++k) {
        const double size = k < 4 ? 1e-13 : 9;
        const int bits = order[k % 4];
        corners[k] = posed(camera, {bits % 2 != 0 ? size : 0, bits / 2 != 0 ? size : 0, size});
      }
      return corners;
    };
    const auto [x, y, z] = posed(camera, {4, 0.1, 4.1});
    for (const auto& [a, b, c, d] : frustum_region(corners_in({0, 1, 3, 2}))) {
      EXPECT_LT(a * x + b * y + c * z + d, 0);
    }
    EXPECT_TRUE(refused("corners of a frustum", [&] {
      (void)frustum_region(corners_in({0, 1, 2, 3}));
    }));
  }
}

TEST(Selection, RefusesWhatIsNoRegion) {
  const Assembly assembly = blocks_at({identity_pose});
  EXPECT_TRUE(refused("from 2 to 1 along y", [] { (void)box_region({0, 2, 0}, {1, 1, 1}); }));
  EXPECT_TRUE(refused("not invertible", [] { (void)box_region({}, {}, scale_by({0, 1, 1})); }));
  EXPECT_TRUE(refused("some volume", [] { (void)frustum_region({}); }));
  EXPECT_TRUE(refused("finite", [] { (void)frustum_region({{{NAN, 0, 0}}}); }));
  EXPECT_TRUE(refused("plane 1", [&] { (void)assembly.select({{{}, {0, NAN, 0, 0}}}); }));
  EXPECT_TRUE(refused("zero normal", [&] { (void)assembly.select({{{0, 0, 0, 1}}}); }));
}

Snap snap_down(const Assembly& assembly, const Double3& from, const SnapOptions& options,
               double t_min = 0) {
  return assembly.snap(std::vector<DoubleRay>{{from, {0, 0, -2}, t_min}}, options)[0];
}

TEST(SnapSmall, FindsTheNearestEdgeOrVertexEvenBesideThePart) {
  const Assembly assembly = blocks_at({nested(shift_by({5000, 0, 0}), scale_by({4, 2, 1}))});
  const SnapOptions edges{.cone_angle = 0, .radius = 0.5};
  const Snap edge = snap_down(assembly, {5004.25, 0.5, 9}, edges);
  EXPECT_EQ(edge.point, (Double3{5004, 0.5, 1}));
  EXPECT_EQ(edge.offset, 0.5);
  EXPECT_EQ(edge.t, 4);
  const auto corner = [&](int k) {
    return unit_block()[3 * edge.triangle + (edge.corner + k) % 3];
  };
  EXPECT_TRUE(corner(0)[0] == 1 && corner(0)[2] == 1 && corner(1)[0] == 1 && corner(1)[2] == 1);
  EXPECT_FALSE(snap_down(assembly, {5004.51, 0.5, 9}, edges));
  // The range cuts the face's diagonal off below the height 0.25, where it is still on the axis.
  EXPECT_NEAR(snap_down(assembly, {5004.25, 0.5, 9}, edges, 4.1).point[2], 0.25, 1e-6);

  const SnapOptions vertices{.to = SnapTo::vertex, .cone_angle = 0, .radius = 0.5};
  EXPECT_FALSE(snap_down(assembly, {5004.25, 0.5, 9}, vertices));
  EXPECT_EQ(snap_down(assembly, {5004.25, 0.25, 9}, vertices).point, (Double3{5004, 0, 1}));
}

TEST(Snap, AConeWidensWithDistance) {
  const Assembly assembly = blocks_at({identity_pose});
  const SnapOptions cone{.to = SnapTo::vertex, .cone_angle = 45};
  const Snap snap = snap_down(assembly, {-3, 0, 4}, cone);
  EXPECT_EQ(snap.point, (Double3{0, 0, 0}));
  EXPECT_FLOAT_EQ(snap.offset, 0.75F);
  EXPECT_FALSE(snap_down(assembly, {-4.1, 0, 4}, cone));
  EXPECT_FALSE(snap_down(assembly, {0, 0, -1}, cone));
  EXPECT_FALSE(snap_down(assembly, {NAN, 0, 4}, cone));
  EXPECT_FALSE(assembly.snap(std::vector<Ray>{{{0, 0, 4}, {}}})[0]);
  EXPECT_TRUE(refused("below 90", [&] { snap_down(assembly, {}, {.cone_angle = 90}); }));
  EXPECT_TRUE(refused("radius", [&] { snap_down(assembly, {}, {.radius = -1}); }));
  EXPECT_TRUE(refused("above zero", [&] { snap_down(assembly, {}, {.cone_angle = 0}); }));
}

TEST(Snap, SeesLinesThatRaysDoNot) {
  const HostAssembly scene{{unit_block(), {{0, 0.5F, 1}, {1, 0.5F, 1}, {1, 0.5F, 1}}},
                           {{0, identity_pose}, {1, identity_pose}}};
  Assembly assembly = scene.build(context());
  assembly.set_mask(0, 1);
  const Snap snap = snap_down(assembly, {0.25, 0.25, 3}, {.cone_angle = 20, .mask = 2});
  EXPECT_EQ(snap.instance, 1U);
  EXPECT_EQ(snap.point, (Double3{0.25, 0.5, 1}));
}

// Looking square at a face, each corner and edge has another straight behind it.
TEST(Snap, TakesWhatIsInFrontFromAnyDistance) {
  Assembly assembly = blocks_at({identity_pose});
  conform::Dice dice(9);
  for (int i = 0; i < 100; ++i) {
    const Pose turn = conform::random_turn(dice);
    assembly.move(0, turn);
    const double distance = i % 2 == 0 ? 10 : 1e6;
    const auto snap_at = [&](double x, double y, SnapTo to) {
      const std::vector<DoubleRay> ray{{posed(turn, {x, y, distance}), posed(turn, {0, 0, -1})}};
      return assembly.snap(ray, {.to = to, .cone_angle = 0, .radius = 0.005})[0].point;
    };
    EXPECT_LT(distance_between(snap_at(0.001, 0.0013, SnapTo::vertex), posed(turn, {0, 0, 1})),
              1e-6);
    EXPECT_LT(distance_between(snap_at(0.3, -0.002, SnapTo::edge), posed(turn, {0.3, 0, 1})), 1e-6);
  }
}

TEST(Snap, DoesNotDependOnTheTree) {
  const HostAssembly scene = conform::heap_of_rods(2, 24, conform::far_away);
  const Assembly assembly = scene.build(context());
  // So many more that the mask hides make a tree of aligned boxes, about another origin.
  Assembly crowded = scene.build(context());
  for (const Pose& pose : poses_in_a_row(600, 3)) {
    crowded.set_mask(
        crowded.add(1, nested(shift_by(conform::far_away), nested(pose, scale_by({9, 9, 9})))), 1);
  }
  const std::vector<DoubleRay> rays = conform::rays_through(scene, 300);
  for (const SnapTo to : {SnapTo::edge, SnapTo::vertex}) {
    const SnapOptions cone{.to = to, .cone_angle = 2, .mask = 2};
    const Snaps found = assembly.snap(rays, cone);
    EXPECT_LT(std::ranges::count(found.instance, miss), 200);
    EXPECT_TRUE(
        same_answer(conform::snap_answer(crowded.snap(rays, cone)), conform::snap_answer(found)));
  }
}

}  // namespace
}  // namespace kerf::test
