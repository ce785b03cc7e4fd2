// Rays against assemblies. The checks in tools/conform compare them with the flattened scene.

#include <numeric>

#include "assembly/blocks.hpp"
#include "kerf/mesh.hpp"
#include "support/ray_answers.hpp"

namespace kerf::test {
namespace {

using conform::hit_answer;

// Hits of one instance after another, each in an assembly by itself, put in order.
conform::Answer hits_instance_by_instance(HostAssembly scene, const std::vector<DoubleRay>& rays) {
  for (HostAssembly::Placing& placing : scene.instances) placing.hidden = true;
  Assembly alone = scene.build(context());
  conform::Answer answer = hit_answer(alone.all_hits(rays));
  const auto width = static_cast<std::ptrdiff_t>(answer[0].fields.size());
  std::vector<std::vector<conform::Row>> hits(rays.size());
  for (std::uint32_t i = 0; i < scene.instances.size(); ++i) {
    alone.show(i);
    const conform::Answer own = hit_answer(alone.all_hits(rays));
    for (std::size_t ray = 0; ray < rays.size(); ++ray) {
      const conform::Row& row = own[0].rows[ray];
      for (auto at = row.begin(); at != row.end(); at += width)
        hits[ray].emplace_back(at, at + width);
    }
    alone.hide(i);
  }
  for (std::size_t ray = 0; ray < rays.size(); ++ray) {
    std::ranges::stable_sort(hits[ray], {}, [](const conform::Row& hit) { return hit[2]; });
    for (const conform::Row& hit : hits[ray]) conform::append(answer[0].rows[ray], hit);
  }
  return answer;
}

conform::Answer firsts_of(conform::Answer lists) {
  for (conform::Row& row : lists[0].rows) row.resize(std::min(row.size(), lists[0].fields.size()));
  return lists;
}

// Rays from `from` at every vertex of an instance, and at the middle of every edge.
std::vector<DoubleRay> rays_at_borders(const std::vector<Double3>& corners, const Double3& from) {
  std::vector<DoubleRay> rays;
  for (std::size_t i = 0; i < 2 * corners.size(); ++i) {
    const Double3& a = corners[i / 2];
    const Double3& b = corners[i / 6 * 3 + (i / 2 + i % 2) % 3];
    DoubleRay& ray = rays.emplace_back(DoubleRay{from});
    for (std::size_t k = 0; k < 3; ++k) ray.direction[k] = (a[k] + b[k]) / 2 - from[k];
  }
  return rays;
}

TEST(InstanceRays, EqualALoopOverTheInstancesBitForBit) {
  for (const auto make : {conform::heap_of_balls, conform::heap_of_rods}) {
    HostAssembly scene = make(2, 40, conform::far_away);
    scene.instances.push_back(scene.instances[7]);  // Its hits all tie.
    std::vector<DoubleRay> rays = conform::rays_through(scene, 600);
    for (const std::size_t i : {1, 3, 4}) {
      conform::append(rays, rays_at_borders(scene.corners_of(i), rays[i].origin));
    }
    const conform::Answer wanted = hits_instance_by_instance(scene, rays);
    const Assembly assembly = scene.build(context());
    EXPECT_TRUE(same_answer(hit_answer(assembly.all_hits(rays)), wanted));
    EXPECT_TRUE(same_answer(hit_answer(assembly.closest_hits(rays)), firsts_of(wanted)));
    const ForManyRays wide(ForManyRays::wide_trees);
    EXPECT_TRUE(same_answer(hit_answer(assembly.all_hits(rays)), wanted));
    EXPECT_TRUE(same_answer(hit_answer(assembly.closest_hits(rays)), firsts_of(wanted)));
  }
}

TEST(InstanceRaysSmall, WideTreesFollowEveryChange) {
  const ForManyRays wide(ForManyRays::wide_trees);
  Assembly assembly = blocks_at(poses_in_a_row(20, 2));
  const DoubleRay ray{{-9, 0.25, 0.5}, {1, 0, 0}};
  EXPECT_EQ(pick_with(assembly, ray).t, 9);
  assembly.move(7, shift_by({-3, 0, 0}));
  EXPECT_EQ(pick_with(assembly, ray).t, 6);
  assembly.hide(7);
  EXPECT_EQ(pick_with(assembly, ray).instance, 0U);
  assembly.add(assembly.add_part(conform::placed(unit_block(), 1, {-5, 0, 0})), identity_pose);
  EXPECT_EQ(pick_with(assembly, ray).t, 4);
}

TEST(InstanceRays, AnUnmovedPartAnswersAsAMeshDoes) {
  const conform::Soup soup = conform::hard_soup(3);
  conform::Rays rays = conform::hard_rays(soup, 3000);
  // Those from far away would be moved up, which rounds them.
  std::erase_if(rays, [](const Ray& ray) { return conform::length_of(ray.origin) > 16; });
  const Mesh mesh(context(), soup);
  const Assembly assembly = HostAssembly{{soup}, {{0, identity_pose}}}.build(context());
  const auto expect_same = [](const InstanceHits& found, const Hits& wanted) {
    EXPECT_GT(wanted.size(), 1000U);
    EXPECT_EQ(found.triangle.to_vector(), wanted.triangle.to_vector());
    EXPECT_EQ(found.t.to_vector(), std::vector<double>(wanted.t.begin(), wanted.t.end()));
    EXPECT_EQ(found.u.to_vector(), wanted.u.to_vector());
    EXPECT_EQ(found.side.to_vector(), wanted.side.to_vector());
  };
  expect_same(assembly.closest_hits(rays), mesh.closest_hits(rays));
  expect_same(assembly.all_hits(rays).hits, mesh.all_hits(rays).hits);
  expect_same(assembly.touched_hits(rays).hits, mesh.touched_hits(rays).hits);
  EXPECT_EQ(assembly.any_hits(rays).to_vector(), mesh.any_hits(rays).to_vector());
  EXPECT_EQ(assembly.non_finite_triangles(0), mesh.non_finite_triangles());
}

TEST(InstanceRays, NoneEscapesAClosedInstanceThroughAnEdgeOrAVertex) {
  conform::Dice dice(1);
  for (std::size_t kind = 0; kind < 10; ++kind) {
    const Pose pose = nested(shift_by(kind < 5 ? Double3{} : conform::far_away),
                             conform::pose_of_kind(kind, dice));
    const HostAssembly scene{{workloads::soup(conform::lumpy_ball(3))}, {{0, pose}}};
    const InstanceHitLists lists = scene.build(context()).all_hits(
        rays_at_borders(scene.corners_of(0), posed(pose, {0.125, 0, 0})));
    for (std::size_t ray = 0; ray < lists.size(); ++ray) {
      int sides = 0;
      for (const InstanceHit& hit : lists[ray]) sides += hit.side;
      ASSERT_EQ(sides, -1) << "pose " << kind << ", ray " << ray;
    }
  }
}

TEST(InstanceRays, AMillimetreKeepsItsPrecisionFiveKilometresAway) {
  conform::Dice dice(2);
  const Pose place = nested(shift_by({3000, -4000, 100}), conform::random_turn(dice));
  const Assembly assembly = blocks_at({nested(place, scale_by({1e-3, 1e-3, 1e-3}))});
  const Double3 target = posed(place, {0.3e-3, 0.6e-3, 1e-3});
  for (const double distance : {2e-3, 5000.0}) {
    const Double3 eye = posed(place, {0.3e-3, 0.6e-3, 1e-3 + distance});
    const InstanceHit hit =
        pick_with(assembly, {eye, {target[0] - eye[0], target[1] - eye[1], target[2] - eye[2]}});
    EXPECT_LT(distance_between(hit.point, target), 1e-9);
    EXPECT_NEAR(hit.t * distance, distance, 1e-9);
  }
}

TEST(InstanceRays, ThinWallsKeepTheirOrderFromFarAway) {
  std::vector<Pose> foils(8, scale_by({0.1, 0.1, 1e-5}));
  for (int i = 0; i < 8; ++i) foils[i][2][3] = 2e-5 * i;
  const InstanceHitLists lists =
      blocks_at(foils).all_hits(std::vector<DoubleRay>{{{0.03, 0.04, 5000.1}, {0, 0, -1}}});
  ASSERT_EQ(lists.hits.size(), 16U);
  for (std::uint32_t k = 0; k < 16; ++k) {
    EXPECT_EQ(lists.hits[k].instance, 7 - k / 2);
    EXPECT_NEAR(lists.hits[k].t, 5000.1 - 1e-5 * (15 - k), 1e-9);
  }
}

TEST(InstanceRays, TheRangeGoesByTheReportedT) {
  const HostAssembly scene = conform::heap_of_balls(1, 10);
  const Assembly assembly = scene.build(context());
  std::vector<DoubleRay> exact;
  std::vector<DoubleRay> short_of;
  std::vector<DoubleRay> beyond;
  for (const DoubleRay& ray : conform::rays_through(scene, 200)) {
    const double t = pick_with(assembly, ray).t;
    if (std::isinf(t)) continue;
    exact.push_back({ray.origin, ray.direction, t, t});
    short_of.push_back({ray.origin, ray.direction, ray.t_min, std::nextafter(t, -1e9)});
    beyond.push_back({ray.origin, ray.direction, std::nextafter(t, 1e9), t + 1e-12 * std::abs(t)});
  }
  ASSERT_GT(exact.size(), 100U);
  EXPECT_EQ(std::ranges::count(assembly.any_hits(exact), 0), 0);
  EXPECT_EQ(std::ranges::count(assembly.any_hits(short_of), 1), 0);
  EXPECT_EQ(std::ranges::count(assembly.any_hits(beyond), 1), 0);
}

TEST(InstanceRays, ScalingTheSceneByAPowerOfTwoChangesNoHit) {
  const HostAssembly scene = conform::heap_of_rods(1, 12);
  const std::vector<DoubleRay> rays = conform::rays_through(scene, 300);
  const InstanceHitLists wanted = scene.build(context()).all_hits(rays);
  for (const double factor : {0x1p-24, 0x1p24}) {
    const Pose scale = scale_by({factor, factor, factor});
    HostAssembly scaled = scene;
    for (HostAssembly::Placing& placing : scaled.instances)
      placing.pose = nested(scale, placing.pose);
    std::vector<DoubleRay> own = rays;
    for (DoubleRay& ray : own) {
      ray = {posed(scale, ray.origin), posed(scale, ray.direction), ray.t_min, ray.t_max};
    }
    const InstanceHitLists found = scaled.build(context()).all_hits(own);
    EXPECT_EQ(found.hits.t.to_vector(), wanted.hits.t.to_vector());
    EXPECT_EQ(found.hits.triangle.to_vector(), wanted.hits.triangle.to_vector());
  }
}

TEST(InstanceRaysSmall, AMirroredInstanceKeepsItsOutside) {
  const Assembly assembly = blocks_at({scale_by({-2, 1, 3})});
  const InstanceHit hit = pick_with(assembly, {{-5, 0.25, 2}, {2, 0, 0}});
  EXPECT_EQ(hit.t, 1.5);
  EXPECT_EQ(hit.side, 1);
  EXPECT_EQ(hit.triangle / 2, 1U);
  EXPECT_EQ(hit.normal, (Float3{-1, 0, 0}));
  EXPECT_LT(distance_between(hit.point, {-2, 0.25, 2}), 1e-6);
}

TEST(InstanceRaysSmall, HitsOfDifferentInstancesAreNeverMerged) {
  // Down the edge that two blocks share.
  const Assembly assembly = blocks_at(poses_in_a_row(2, 1));
  const InstanceHitLists lists = assembly.all_hits(std::vector<Ray>{{{1, 0, 4}, {0, 0, -1}}});
  EXPECT_EQ(lists.hits.instance.to_vector(), (std::vector<std::uint32_t>{0, 1, 0, 1}));
  EXPECT_EQ(lists.hits.t.to_vector(), (std::vector<double>{3, 3, 4, 4}));
}

TEST(InstanceRays, BadRaysMissAlone) {
  const Assembly assembly = blocks_at({identity_pose});
  const DoubleRay good{{0.5, 0.25, 3}, {0, 0, -1}};
  const std::vector<DoubleRay> rays{{{NAN, 0.25, 3}, good.direction},
                                    {good.origin, {0, 0, 0}},
                                    {good.origin, {0, 0, -INFINITY}},
                                    {{0.5, 0.25, 1e300}, good.direction},
                                    {good.origin, good.direction, 2 + 1e-12, 2},
                                    {good.origin, good.direction, NAN, 9},
                                    {good.origin, good.direction, 0, NAN},
                                    {good.origin, {0, 0, 1}, -INFINITY, 1e300},
                                    good};
  const InstanceHits hits = assembly.closest_hits(rays, {.with_normal = true});
  for (std::size_t i = 0; i < 7; ++i) {
    EXPECT_FALSE(hits[i]) << i;
    EXPECT_TRUE(hits[i].triangle == miss && std::isinf(hits[i].t) && std::isnan(hits[i].point[0]));
  }
  EXPECT_EQ(hits[7].t, -3);
  EXPECT_EQ(hits[8].t, 2);
  EXPECT_TRUE(refused("6 or 8", [&] { (void)assembly.closest_hits(std::vector<Float3>(2)); }));
}

TEST(InstanceRays, NothingToCastOrToHitIsNoError) {
  Assembly assembly(context());
  const std::vector<Ray> ray{{{0.5F, 0.25F, 3}, {0, 0, -1}}};
  for (int step = 0; step < 2; ++step) {
    EXPECT_FALSE(assembly.closest_hits(ray)[0]);
    EXPECT_EQ(assembly.all_hits(ray).offsets.to_vector(), (std::vector<std::uint64_t>{0, 0}));
    EXPECT_FALSE(assembly.closest_points(std::vector<Float3>(1), {.with_sign = true})[0]);
    EXPECT_FALSE(assembly.snap(ray)[0]);
    EXPECT_EQ(assembly.select({}).size(), 0U);
    assembly.add(assembly.add_part(View()));
    assembly.add(assembly.add_part(std::vector<Float3>(3, {NAN, 0, 0})));
  }
  EXPECT_EQ(assembly.instance_thickness(0).size(), 0U);
  assembly.add(assembly.add_part(unit_block()));
  EXPECT_EQ(assembly.closest_hits(ray)[0].instance, 4U);
  EXPECT_EQ(assembly.closest_hits(View()).size(), 0U);
  EXPECT_EQ(assembly.all_hits(View()).size(), 0U);
}

TEST(InstanceRays, PassThroughAnIgnoredInstanceOrTriangle) {
  const Assembly assembly = blocks_at(poses_in_a_row(2, 2));
  const std::vector<Ray> rays(2, {{-1, 0.25F, 0.5F}, {1, 0, 0}});
  const std::vector<std::int64_t> instances{0, -1};
  InstanceHits hits = assembly.closest_hits(rays, {.ignore_instance = instances});
  EXPECT_EQ(hits.t.to_vector(), (std::vector<double>{3, 1}));
  // Its own last results may say what to ignore.
  assembly.closest_hits(rays, hits);
  assembly.closest_hits(rays, hits,
                        {.ignore_instance = hits.instance, .ignore_triangle = hits.triangle});
  EXPECT_EQ(hits.t.to_vector(), (std::vector<double>{2, 2}));
  EXPECT_TRUE(refused("need their instances",
                      [&] { (void)assembly.any_hits(rays, {.ignore_triangle = instances}); }));
  EXPECT_TRUE(refused("1 instances to ignore", [&] {
    (void)assembly.any_hits(rays, {.ignore_instance = View(instances).slice(0, 1)});
  }));
}

TEST(InstanceRays, LongListsAreWholeInLittleMemory) {
  ContextOptions limited = options();
  limited.memory_limit = 1 << 20;
  limited.chunk = 7;
  const Context small(limited);
  const Assembly assembly = blocks_at(poses_in_a_row(500, 2), small);
  const InstanceHitLists lists =
      assembly.all_hits(std::vector<Ray>(60, {{-1, 0.25F, 0.5F}, {1, 0, 0}}));
  std::vector<double> ts(1000);
  std::iota(ts.begin(), ts.end(), 1);
  ASSERT_EQ(lists.hits.size(), 60 * ts.size());
  for (std::size_t ray = 0; ray < 60; ++ray) {
    EXPECT_TRUE(std::equal(ts.begin(), ts.end(), &lists.hits.t[ray * ts.size()])) << ray;
  }
}

// Both levels are as deep as they may be, and the rays meet every box on the way down.
TEST(InstanceRays, NestedSizesDoNotOverflowTheStack) {
  HostAssembly scene{{{}}};
  for (int i = 0; i < 400; ++i) {
    const auto size = static_cast<float>(std::pow(0.9, i));
    conform::append(scene.parts[0], {{size, 0, 0}, {0, size, 0}, {0, 0, size}});
  }
  for (int i = 0; i < 100; ++i) {
    const double size = std::pow(0.7, i);
    scene.instances.push_back({0, scale_by({size, size, size})});
  }
  const std::vector<DoubleRay> rays{{{}, {1, 0.3, 0.2}, -INFINITY}, {{}, {0.1, 1, 0.7}, -INFINITY}};
  const conform::Answer wanted = hits_instance_by_instance(scene, rays);
  EXPECT_EQ(wanted[0].rows[0].size(), 40'000 * wanted[0].fields.size());
  const Assembly assembly = scene.build(context());
  EXPECT_TRUE(same_answer(hit_answer(assembly.all_hits(rays)), wanted));
  EXPECT_TRUE(same_answer(hit_answer(assembly.closest_hits(rays)), firsts_of(wanted)));
}

TEST(InstanceRays, AsynchronousCallsAndChangesKeepTheirOrder) {
  Assembly assembly = blocks_at({identity_pose});
  const Array<Ray> rays(context(), Memory::device,
                        std::vector<Ray>(5000, {{0.5F, 0.25F, 3}, {0, 0, -1}}));
  InstanceHits before(context(), Memory::device);
  InstanceHitLists after(context(), Memory::pinned);
  Pending first = assembly.closest_hits_async(rays, before);
  assembly.move(0, shift_by({0, 0, 1}));
  assembly.all_hits_async(rays, after).wait();
  first.wait();
  EXPECT_EQ(before.t.to_vector(), std::vector<double>(5000, 2));
  EXPECT_EQ(after[4999][0].t, 1);
}

}  // namespace
}  // namespace kerf::test
