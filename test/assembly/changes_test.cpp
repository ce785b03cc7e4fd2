// Adding, moving, hiding and removing parts and instances.

#include <numeric>
#include <utility>

#include "assembly/blocks.hpp"
#include "support/opencl_spy.hpp"

namespace kerf::test {
namespace {

// The instances of a row of blocks, as a ray along it meets them.
std::vector<std::uint32_t> met_along_row(const Assembly& assembly, std::uint32_t mask = miss) {
  const InstanceHitLists lists =
      assembly.all_hits(std::vector<Ray>{{{-9, 0.25F, 0.5F}, {1, 0, 0}}}, {.mask = mask});
  std::vector<std::uint32_t> met;
  for (const InstanceHit& hit : lists[0]) {
    if (hit.side == 1) met.push_back(hit.instance);
  }
  return met;
}

using Met = std::vector<std::uint32_t>;

TEST(InstanceChangesSmall, InstancesKeepTheirNumbers) {
  Assembly assembly = blocks_at(poses_in_a_row(5, 2));
  EXPECT_EQ(met_along_row(assembly), (Met{0, 1, 2, 3, 4}));
  assembly.remove(1);
  assembly.hide(3);
  assembly.move(0, shift_by({20, 0, 0}));
  EXPECT_EQ(assembly.add(0, shift_by({-3, 0, 0})), 5U);
  EXPECT_EQ(met_along_row(assembly), (Met{5, 2, 4, 0}));
  assembly.show(3);
  assembly.set_mask(4, 2);
  EXPECT_EQ(met_along_row(assembly, 1), (Met{5, 2, 3, 0}));
  EXPECT_EQ(met_along_row(assembly, 0), Met{});
  EXPECT_EQ(assembly.instance_count(), 5U);
  EXPECT_EQ(assembly.instance(0).pose, shift_by({20, 0, 0}));
  EXPECT_EQ(assembly.instance(4).mask, 2U);
}

TEST(InstanceChanges, EveryQueryGivesTheSameNumbersOnceRemovedInstancesAreDropped) {
  std::vector<Float3> open = conform::sheets(40);
  conform::append(open, unit_block());
  Assembly assembly = blocks_at(poses_in_a_row(9, 2));
  assembly.add(assembly.add_part(open), shift_by({0, 0, 50}));
  EXPECT_EQ(met_along_row(assembly).size(), 9U);
  assembly.remove({});
  assembly.remove({0, 1, 2, 4, 4, 7});
  EXPECT_EQ(assembly.add(0, shift_by({30, 0, 0})), 10U);
  assembly.hide({8});
  EXPECT_EQ(assembly.instance_numbers(), (Met{3, 5, 6, 8, 9, 10}));
  EXPECT_EQ(met_along_row(assembly), (Met{3, 5, 6, 10}));
  EXPECT_TRUE(refused("instance 4 was removed", [&] { assembly.show(4); }));
  EXPECT_TRUE(assembly.is_solid(0) && !assembly.is_solid(1));

  const std::vector<Ray> ray{{{9.5F, 0.25F, 0.5F}, {1, 0, 0}}};
  const std::vector<Float3> points{{10.5F, 0.5F, 0.5F}, {0.5F, 0.25F, 50}};
  EXPECT_EQ(assembly.closest_hits(ray)[0].point, (Double3{10, 0.25, 0.5}));
  EXPECT_EQ(assembly.closest_hits(ray, {.ignore_instance = Met{5}})[0].instance, 6U);
  EXPECT_EQ(assembly.closest_points(points).instance.to_vector(), (Met{5, 9}));
  EXPECT_EQ(assembly.inside(points).instance.to_vector(), (Met{5, 9}));
  EXPECT_EQ(assembly.snap(ray, {.cone_angle = 0, .radius = 1})[0].instance, 5U);
  EXPECT_EQ(assembly.select(box_region({9, -1, -1}, {12.5, 2, 2})).instance.to_vector(),
            (Met{5, 6}));
  assembly.remove(assembly.instance_numbers());
  EXPECT_EQ(met_along_row(assembly), Met{});
}

TEST(InstanceChanges, RemovedInstancesGiveTheirRoomBack) {
  ContextOptions limited = options();
  limited.memory_limit = 2 << 20;
  const Context small(limited);
  Assembly assembly = blocks_at({identity_pose}, small);
  const auto remove_from = [&](std::uint32_t first, std::size_t count) {
    Met numbers(count);
    std::iota(numbers.begin(), numbers.end(), first);
    assembly.remove(numbers);
  };
  const std::vector<Pose> too_many(20'000, shift_by({0, 9, 0}));
  assembly.add(0, too_many);
  EXPECT_NE(
      error_of(ErrorCode::out_of_memory, [&] { met_along_row(assembly); }).find("20001 instances"),
      std::string::npos);
  remove_from(1, too_many.size());
  for (int round = 0; round < 30; ++round) {
    const std::uint32_t first = assembly.add(0, View(too_many).slice(0, 1000));
    ASSERT_EQ(met_along_row(assembly), Met{0});
    remove_from(first, 1000);
  }
}

TEST(InstanceChanges, APoseThatFlattensThePartIsRefusedAtAnyAngle) {
  Assembly assembly = blocks_at({identity_pose});
  conform::Dice dice(7);
  const auto turned = [&](const Double3& scale) {
    const Pose inner = nested(scale_by(scale), conform::random_turn(dice));
    return nested(conform::random_turn(dice), inner);
  };
  for (int i = 0; i < 100; ++i) {
    EXPECT_TRUE(refused("not invertible", [&] { assembly.add(0, turned({1, 0, 0})); }));
    EXPECT_TRUE(refused("not invertible", [&] { assembly.add(0, turned({1, 1, 0})); }));
    // One that only makes a needle of it keeps its precision.
    const Pose needle = turned({1, 1e-6, 1e-6});
    assembly.move(0, needle);
    const Double3 from = posed(needle, {0.25, 0.5, 3});
    const Double3 way = posed(needle, {0, 0, -1});
    EXPECT_NEAR(pick_with(assembly, {from, way}).t, 2, 5e-7);
  }
}

TEST(InstanceChanges, AnyOfManyInstancesCanBeHidden) {
  Assembly assembly = blocks_at(poses_in_a_row(300, 2));
  Met hidden;
  Met shown;
  for (std::uint32_t i = 0; i < 300; ++i) (i % 7 < 3 ? hidden : shown).push_back(i);
  assembly.hide(hidden);
  EXPECT_EQ(met_along_row(assembly), shown);
  EXPECT_TRUE(assembly.instance(294).hidden);
  assembly.show(Array<std::uint32_t>(context(), Memory::device, hidden));
  assembly.remove(shown);
  EXPECT_EQ(met_along_row(assembly), hidden);
}

TEST(InstanceChanges, PosesComeAsFloatsOrDoublesInRowsOfTwelveOrSixteen) {
  Assembly assembly = blocks_at(poses_in_a_row(2, 2));
  const std::vector<std::array<float, 16>> matrices{
      {1, 0, 0, 7, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
  assembly.move(std::vector<std::int64_t>{0},
                Array<std::array<float, 16>>(context(), Memory::device, matrices));
  EXPECT_EQ(assembly.instance(0).pose, shift_by({7, 0, 0}));
  assembly.add(Met{0}, std::vector<double>{1, 0, 0, 4, 0, 1, 0, 0, 0, 0, 1, 0});
  EXPECT_EQ(met_along_row(assembly), (Met{1, 2, 0}));
  assembly.move(Met{0, 2}, std::vector{identity_pose});
  EXPECT_EQ(met_along_row(assembly), (Met{0, 2, 1}));
}

// The tree is refitted, grown and rebuilt by turns. A new assembly has none of that history.
TEST(InstanceChanges, AnyHistoryAnswersAsANewAssemblyDoes) {
  for (const auto make : {conform::heap_of_balls, conform::heap_of_rods}) {
    HostAssembly scene = make(1, 200, conform::far_away);
    Assembly assembly = scene.build(context());
    conform::Dice dice(3);
    for (int step = 1; step <= 400; ++step) {
      const auto i = static_cast<std::uint32_t>(dice.below(scene.instances.size()));
      HostAssembly::Placing& placing = scene.instances[i];
      const Pose moved =
          nested(shift_by({dice.real(-3, 3), 0, step % 97 == 0 ? 500.0 : 0}), placing.pose);
      if (step % 3 == 0) {
        assembly.move(i, placing.pose = moved);
      } else if (step % 3 == 1) {
        (placing.hidden = !placing.hidden) ? assembly.hide(i) : assembly.show(i);
      } else {
        assembly.add(placing.part, moved);
        scene.instances.push_back({placing.part, moved});
      }
      (void)assembly.device_bytes();
      if (step % 50 != 0) continue;
      const std::vector<DoubleRay> rays = conform::rays_through(scene, 300);
      ASSERT_TRUE(same_answer(conform::hit_answer(assembly.all_hits(rays)),
                              conform::hit_answer(scene.build(context()).all_hits(rays))))
          << step;
    }
  }
}

TEST(InstanceChanges, ManyAddedAtOnePlaceDoNotMakeTheTreeTooDeep) {
  Assembly assembly = blocks_at(poses_in_a_row(400, 2));
  for (std::size_t added = 1; added <= 80; ++added) {
    assembly.add(0, shift_by({10, 0, 0}));
    ASSERT_EQ(met_along_row(assembly).size(), 400 + added);
  }
}

TEST(InstanceChanges, ARefusedCallChangesNothing) {
  Assembly assembly = blocks_at(poses_in_a_row(3, 2));
  assembly.remove(1);
  const Pose flat = {{{1, 2, 3, 0}, {0.1, 0.2, 0.3, 0}, {0, 1, 0, 0}}};
  const std::vector<std::pair<Pose, std::string>> bad{
      {shift_by({NAN, 0, 0}), "is not finite"},   {scale_by({1, INFINITY, 1}), "is not finite"},
      {scale_by({1, 0, 1}), "is not invertible"}, {flat, "is not invertible"},
      {scale_by({1e30, 1, 1}), "scales by more"}, {scale_by({1e-30, 1, 1}), "scales by less"},
      {shift_by({1e200, 0, 0}), "shifts by more"}};
  for (const auto& each : bad) {
    const std::vector<Pose> poses{shift_by({50, 0, 0}), each.first};
    EXPECT_TRUE(refused("the pose " + each.second, [&] { assembly.add(0, each.first); }));
    EXPECT_TRUE(refused("pose 1 " + each.second, [&] { assembly.add(Met{0}, poses); }));
    EXPECT_TRUE(refused("instance 2 " + each.second, [&] { assembly.move(Met{0, 2}, poses); }));
  }
  const std::vector<Pose> two(2, identity_pose);
  const std::vector<std::array<double, 16>> by_columns{
      {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1}};
  EXPECT_TRUE(refused("no instance 3", [&] { assembly.hide(Met{0, 3}); }));
  EXPECT_TRUE(refused("instance 1 was removed", [&] { assembly.remove(Met{2, 1}); }));
  EXPECT_TRUE(refused("instance 1 was removed", [&] { (void)assembly.instance_thickness(1); }));
  EXPECT_TRUE(refused("item 1 of the instances", [&] {
    assembly.set_mask(std::vector{0, -4}, 0);
  }));
  EXPECT_TRUE(refused("no part 1", [&] { assembly.add(Met{0, 1}, two); }));
  EXPECT_TRUE(refused("one part or as many", [&] { assembly.add(Met{0, 0, 0}, two); }));
  EXPECT_TRUE(refused("one pose or as many", [&] { assembly.move(Met{0}, two); }));
  EXPECT_TRUE(refused("transpose", [&] { assembly.move(Met{0}, by_columns); }));
  EXPECT_TRUE(refused("still has 2 instances", [&] { assembly.remove_part(0); }));
  EXPECT_TRUE(refused("triangle 0", [&] {
    assembly.add_part(unit_block(), std::vector<Triangle>{{0, 1, 99}});
  }));
  EXPECT_EQ(met_along_row(assembly), (Met{0, 2}));
  EXPECT_EQ(assembly.add(assembly.add_part(unit_block()), shift_by({9, 0, 0})), 3U);
  EXPECT_EQ(assembly.instance(3).part, 1U);

  const Assembly taken = std::move(assembly);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT_TRUE(refused("moved from", [&] { assembly.hide(0); }));
}

TEST(InstanceChanges, APartThatDoesNotFitIsRefused) {
  ContextOptions limited = options();
  limited.memory_limit = 2 << 20;
  const Context small(limited);
  Assembly assembly = blocks_at(poses_in_a_row(2, 2), small);
  const auto refusal = [&](const workloads::IndexedMesh& part, int times) {
    return error_of(ErrorCode::out_of_memory, [&] {
      for (int i = 0; i < times; ++i) assembly.add_part(part.vertices, part.triangles);
    });
  };
  EXPECT_NE(refusal(workloads::torus(400, 100), 1).find("80000 triangles"), std::string::npos);
  EXPECT_EQ(assembly.part_count(), 1U);
  EXPECT_NE(refusal(workloads::torus(40, 40), 100).find("does not fit"), std::string::npos);
  EXPECT_GT(assembly.part_count(), 6U);
  EXPECT_EQ(met_along_row(assembly), (Met{0, 1}));
}

TEST(InstanceChanges, ARemovedPartLeavesItsRoomToTheNext) {
  const workloads::IndexedMesh ring = workloads::torus(100, 40);
  Assembly assembly = blocks_at(poses_in_a_row(2, 2));
  std::uint64_t bytes = 0;
  std::uint32_t part = assembly.add_part(ring.vertices, ring.triangles);
  for (int round = 0; round < 12; ++round) {
    assembly.remove_part(std::exchange(part, assembly.add_part(ring.vertices, ring.triangles)));
    const std::uint32_t instance = assembly.add(part, shift_by({0, 0, 9}));
    EXPECT_EQ(assembly.inside(std::vector<Float3>{{1, 0, 9}}).instance[0], instance);
    assembly.remove(instance);
    if (round == 3) bytes = assembly.device_bytes();
  }
  EXPECT_LT(assembly.device_bytes(), bytes + 20'000);
  EXPECT_TRUE(refused("part 1 was removed", [&] { assembly.add(1); }));
  EXPECT_EQ(met_along_row(assembly), (Met{0, 1}));
}

// Each OpenCL call of a change and of the next queries fails in turn.
TEST(InstanceChanges, SurviveAFailureAnywhere) {
  constexpr int no_resources = -5;
  std::vector<Float3> open = unit_block();
  open.resize(33);
  std::uint64_t call = 0;
  for (bool reached = true; reached && !HasFailure(); ++call) {
    Assembly assembly = blocks_at(poses_in_a_row(40, 2));
    (void)assembly.device_bytes();
    const std::vector<Float3> point{{-3.5F, 0.5F, 0.5F}};
    const auto change_and_ask = [&] {
      if (assembly.part_count() == 1) assembly.add(assembly.add_part(open), shift_by({-4, 0, 0}));
      assembly.move(5, shift_by({10.5, 0, 0}));
      EXPECT_EQ(assembly.inside(point).instance[0], 40U);
    };
    OpenclSpy spy;
    spy.fail(call, no_resources);
    try {
      change_and_ask();
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::device_failure) << error.what();
    }
    reached = !spy.heal().empty();
    change_and_ask();
    EXPECT_EQ(pick_with(assembly, {{9.5, 0.25, 0.5}, {1, 0, 0}}).t, 1) << call;
  }
  EXPECT_GT(call, 100U);
}

// 120,000 triangles a million times would take terabytes.
TEST(InstanceChangesLarge, AMillionInstancesTakeRoomForThemselvesAlone) {
  const workloads::IndexedMesh ring = workloads::torus(600, 100);
  std::vector<Pose> poses;
  for (int y = 0; y < 1000; ++y) {
    for (int x = 0; x < 1000; ++x) poses.push_back(shift_by({3.0 * x, 3.0 * y, 0}));
  }
  Assembly assembly(context());
  assembly.add(Met{assembly.add_part(ring.vertices, ring.triangles)}, poses);
  EXPECT_LT(assembly.device_bytes(), 250 * poses.size() + 50 * ring.triangles.size());
  const auto pick_at = [&](double x, double y) {
    return pick_with(assembly, {{x + 1, y, 5}, {0, 0, -1}});
  };
  for (const std::uint32_t i : {0, 777'123, 999'999}) {
    const InstanceHit hit = pick_at(poses[i][0][3], poses[i][1][3]);
    EXPECT_EQ(hit.instance, i);
    EXPECT_EQ(hit.t, pick_at(0, 0).t);
  }
  EXPECT_EQ(
      assembly.select(box_region({-2, -2, -1}, {28.5, 28.5, 1}), {.wholly_within = true}).size(),
      100U);

  // A drag launches one patch, and each pick two kernels.
  const Usage before = context().usage();
  assembly.move(1001, shift_by({3, 3, 1}));
  EXPECT_NEAR(pick_at(3, 3).t, pick_at(0, 0).t - 1, 1e-6);
  EXPECT_LE(context().usage().launches - before.launches, 5U);
}

}  // namespace
}  // namespace kerf::test
