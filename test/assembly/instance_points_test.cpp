// Distances, inside and walls of assemblies.

#include "assembly/blocks.hpp"
#include "bench/tubes.hpp"
#include "conform/plain_distances.hpp"
#include "kerf/mesh.hpp"

namespace kerf::test {
namespace {

TEST(InstancePoints, EqualALoopOverTheInstancesBitForBit) {
  for (const auto make : {conform::heap_of_balls, conform::heap_of_rods}) {
    HostAssembly scene = make(2, 30, conform::far_away);
    scene.instances.push_back(scene.instances[4]);
    std::vector<Double3> points = conform::points_near(scene, 400, 0.5);
    conform::append(points, conform::points_near(scene, 50, 5000));
    conform::append(points, scene.corners_of(4));
    Assembly assembly = scene.build(context());
    const InstancePoints found = assembly.closest_points(points);
    const Containment held = assembly.inside(points);

    std::vector<InstancePoint> nearest(points.size());
    std::vector<std::uint32_t> holders(points.size(), miss);
    for (std::uint32_t i = 0; i < scene.instances.size(); ++i) assembly.hide(i);
    for (std::uint32_t i = 0; i < scene.instances.size(); ++i) {
      assembly.show(i);
      const InstancePoints own = assembly.closest_points(points);
      const Containment inside = assembly.inside(points);
      for (std::size_t k = 0; k < points.size(); ++k) {
        if (own[k].distance < nearest[k].distance) nearest[k] = own[k];
        holders[k] = std::min(holders[k], inside.instance[k]);
      }
      assembly.hide(i);
    }
    EXPECT_EQ(held.instance.to_vector(), holders);
    for (std::size_t k = 0; k < points.size(); ++k) {
      const InstancePoint is = found[k];
      const InstancePoint& should = nearest[k];
      ASSERT_EQ(std::tie(is.instance, is.triangle, is.distance, is.point),
                std::tie(should.instance, should.triangle, should.distance, should.point))
          << k;
      EXPECT_NEAR(distance_between(is.point, points[k]), is.distance, 1e-4 + 1e-6 * is.distance);
      EXPECT_LT(
          conform::CornersFrom(is.point, scene.corners_of(is.instance), is.triangle).distance(),
          1e-4);
    }
  }
}

TEST(InstancePoints, AnUnmovedPartAnswersAsAMeshDoes) {
  const conform::Soup soup = conform::hard_soup(3);
  const std::vector<Float3> points = workloads::box_points(1, 2000);
  const InstancePoints found =
      HostAssembly{{soup}, {{0, identity_pose}}}.build(context()).closest_points(points);
  const ClosestPoints wanted = Mesh(context(), soup).closest_points(points);
  EXPECT_EQ(found.triangle.to_vector(), wanted.triangle.to_vector());
  EXPECT_EQ(found.distance.to_vector(), wanted.distance.to_vector());
  EXPECT_EQ(found.point.to_vector(), wanted.point.to_vector());
}

// In the part's own frame another face would be the nearest.
TEST(InstancePointsSmall, DistancesAreTheWorldsUnderUnevenScale) {
  const Assembly assembly = blocks_at({nested(shift_by({5000, 0, 0}), scale_by({-100, 1, 4}))});
  const std::vector<Double3> points{{4990, 0.25, 2}, {5003, 5, 2}, {NAN, 0, 0}};
  const InstancePoints closest = assembly.closest_points(points, {.with_sign = true});
  EXPECT_EQ(closest[0].distance, -0.25);
  EXPECT_EQ(closest[0].point, (Double3{4990, 0, 2}));
  EXPECT_EQ(closest[1].distance, 5);
  EXPECT_FALSE(closest[2]);
  EXPECT_TRUE(assembly.closest_points(points, {.max_distance = 5})[1]);
  EXPECT_FALSE(assembly.closest_points(points, {.max_distance = 4.99})[1]);
  EXPECT_FALSE(assembly.closest_points(points, {.mask = 0})[0]);
  EXPECT_TRUE(refused("largest distance",
                      [&] { (void)assembly.closest_points(points, {.max_distance = -1}); }));
}

TEST(InstancePoints, AMillimetreKeepsItsPrecisionFiveKilometresAway) {
  conform::Dice dice(4);
  const Pose place = nested(shift_by({3000, -4000, 100}), conform::random_turn(dice));
  const Assembly assembly = blocks_at({nested(place, scale_by({1e-3, 1e-3, 1e-3}))});
  for (const double height : {-1e-8, 1e-8}) {
    const std::vector<Double3> point{posed(place, {0.3e-3, 0.6e-3, 1e-3 + height})};
    EXPECT_NEAR(assembly.closest_points(point, {.with_sign = true})[0].distance, height, 3e-10);
  }
}

TEST(InstancePoints, APartOfFloatsFarFromZeroGetsAnOriginNearby) {
  const conform::Soup drawn_far = conform::placed(unit_block(), 1, {4096, 0, 0});
  const Assembly assembly = HostAssembly{{drawn_far}, {{0, identity_pose}}}.build(context());
  EXPECT_NEAR(assembly.local_origin(0)[0], 4096, 1);
  EXPECT_NEAR(assembly.closest_points(std::vector<Double3>{{4097 + 1e-5, 0.5, 0.5}})[0].distance,
              1e-5, 1e-7);
}

// An inward-facing instance is a solid by itself, and takes nothing from one that it lies in.
TEST(InstancePointsSmall, APointIsInsideWhereAnyInstanceHoldsIt) {
  const HostAssembly scene{{unit_block(), conform::inside_out(unit_block())},
                           {{1, shift_by({1, 1, 1})}, {0, scale_by({3, 3, 3})}}};
  Assembly assembly = scene.build(context());
  const std::vector<Float3> points{{1.5F, 1.5F, 1.5F}, {0.5F, 0.5F, 0.5F}, {0, 1, 1}, {4, 1, 1}};
  const Containment found = assembly.inside(points);
  EXPECT_EQ(found.instance.to_vector(), (std::vector<std::uint32_t>{0, 1, 1, miss}));
  EXPECT_EQ(found.inside.to_vector(), (std::vector<std::uint8_t>{1, 1, 1, 0}));
  assembly.set_mask(0, 1);
  EXPECT_EQ(assembly.inside(points, {.mask = 2}).instance[0], 1U);
}

TEST(InstanceWalls, APartHasTheWallsOfItsMesh) {
  const conform::Soup rod = workloads::Turn(0.9, 0.6).rounded(workloads::tube(1, 60, 200));
  const HostAssembly scene{{unit_block(), conform::muddled(conform::hollow_ball(3)), rod}};
  const Assembly assembly = scene.build(context());
  for (std::uint32_t part = 0; part < 3; ++part) {
    const ThicknessOptions cone{.cone_angle = 10, .rays = 3};
    const Walls wanted = Mesh(context(), scene.parts[part]).thickness(cone);
    for (int time = 0; time < 2; ++time) {
      const Walls found = assembly.part_thickness(part, cone);
      EXPECT_EQ(found.thickness.to_vector(), wanted.thickness.to_vector());
      EXPECT_EQ(found.opposite.to_vector(), wanted.opposite.to_vector());
    }
  }
}

TEST(InstanceWalls, AnInstanceHasThoseOfItsOwnShapeInTheWorld) {
  conform::Dice dice(5);
  HostAssembly scene{{conform::hollow_ball(7)}};
  for (std::size_t kind = 0; kind < 5; ++kind)
    scene.instances.push_back({0, conform::pose_of_kind(kind, dice)});
  const Assembly assembly = scene.build(context());
  EXPECT_EQ(assembly.instance_thickness(1).thickness.to_vector(),
            assembly.part_thickness(0).thickness.to_vector());
  for (std::uint32_t i = 2; i < 5; ++i) {
    conform::Soup flat = workloads::Turn(0, 0).rounded(scene.corners_of(i));
    if (i == 3) flat = conform::inside_out(flat);
    const Walls walls = assembly.instance_thickness(i);
    for (std::size_t k = 0; k < walls.size(); k += 13) {
      EXPECT_NEAR(walls.thickness[k], conform::reference_wall(flat, k).thickness, 1e-3)
          << i << ' ' << k;
    }
  }
}

}  // namespace
}  // namespace kerf::test
