// Every query of an assembly through the C API, against known answers and those of C++.

#include <cmath>

#include "c/assembly_fixture.hpp"
#include "kerf/assembly.hpp"

namespace kerf::test {
namespace {

/// Inside instance 1, above instance 2, and far from all.
const Doubles assembly_points{4, 1, 5.5, 24, 1, 7, 4, 1, -50};

TEST_F(CAssembly, CastsRaysInFourModesNowOrLater) {
  for (const bool later : {false, true}) {
    const auto run = [&](std::int32_t mode) {
      kerf_pending* pending = nullptr;
      ok(kerf_assembly_cast_rays(assembly, mode, view(assembly_rays, 6), nullptr, results,
                                 later ? &pending : nullptr, &error));
      EXPECT_EQ(pending != nullptr, later);
      ok(kerf_pending_wait(pending, &error));
    };
    run(KERF_ALL_HITS);
    EXPECT_EQ(field<std::uint64_t>(KERF_INSTANCE_HIT_OFFSETS), (Offsets{0, 4, 6, 6}));
    EXPECT_EQ(numbers(KERF_INSTANCE_HIT_INSTANCE), (Numbers{0, 0, 1, 1, 2, 2}));
    EXPECT_EQ(field<double>(KERF_INSTANCE_HIT_T), (Doubles{1, 3, 6, 8, 5, 9}));
    run(KERF_TOUCHED_HITS);
    EXPECT_EQ(numbers(KERF_INSTANCE_HIT_TRIANGLE), (Numbers{0, 2, 0, 2, 2, 3, 0, 1}));
    run(KERF_ANY_HITS);
    EXPECT_EQ(field<std::uint8_t>(KERF_HIT_ANY), (Bytes{1, 1, 0}));
    run(KERF_CLOSEST_HITS);
    EXPECT_EQ(numbers(KERF_INSTANCE_HIT_INSTANCE), (Numbers{0, 2, KERF_MISS}));
    EXPECT_EQ(field<double>(KERF_INSTANCE_HIT_T), (Doubles{1, 5, INFINITY}));
    EXPECT_TRUE(field<std::uint64_t>(KERF_INSTANCE_HIT_OFFSETS).empty());
    EXPECT_TRUE(field(KERF_INSTANCE_HIT_NORMAL).empty());
  }
}

TEST_F(CAssembly, RaysPassThroughWhatIsIgnoredAndFillWhatIsWanted) {
  const Numbers instances{0, KERF_MISS, KERF_MISS};
  const Numbers triangles{0, 0, 0};
  kerf_instance_ray_options options = KERF_INSTANCE_RAY_OPTIONS;
  options.ignore_instance = view(instances, 1);
  EXPECT_EQ(picks(&options), (Numbers{1, 2, KERF_MISS}));
  options.ignore_triangle = view(triangles, 1);
  options.with_normal = 1;
  options.with_uv = options.with_point = 0;
  EXPECT_EQ(picks(&options), (Numbers{0, 2, KERF_MISS}));
  EXPECT_EQ(field<double>(KERF_INSTANCE_HIT_T), (Doubles{3, 5, INFINITY}));
  EXPECT_EQ(field(KERF_INSTANCE_HIT_NORMAL), (Floats{0, 0, 1, 0, 0, 1, 0, 0, 0}));
  EXPECT_TRUE(field(KERF_INSTANCE_HIT_U).empty());
  EXPECT_TRUE(field<double>(KERF_INSTANCE_HIT_POINT).empty());
}

TEST_F(CAssembly, MeshesAndAssembliesKeepToTheirOwnFields) {
  picks();
  EXPECT_TRUE(numbers(KERF_HIT_TRIANGLE).empty());
  cast(box, KERF_ALL_HITS);
  EXPECT_EQ(numbers(KERF_INSTANCE_HIT_TRIANGLE), (Numbers{0, 2, KERF_MISS}));
  picks();
  EXPECT_EQ(field<std::uint64_t>(KERF_HIT_OFFSETS), (Offsets{0, 2, 4, 4}));
  for (std::int32_t name = KERF_INSTANCE_CLOSEST_INSTANCE; name <= KERF_UNDERCUT_FLAG; ++name) {
    kerf_view items{};
    ok(kerf_results_view(results, name, &items, &error));
    EXPECT_EQ(items.count, 0U) << "field " << name;
  }
  kerf_view items{};
  EXPECT_TRUE(
      refuses("no field", kerf_results_view(results, KERF_UNDERCUT_FLAG + 1, &items, &error)));
}

TEST_F(CAssembly, MeasuresPointsAndWallsNowOrLater) {
  for (const bool later : {false, true}) {
    const auto run = [&](auto query, auto subject, const auto* options) {
      kerf_pending* pending = nullptr;
      ok(query(assembly, subject, options, results, later ? &pending : nullptr, &error));
      ok(kerf_pending_wait(pending, &error));
    };
    kerf_distance_options options = KERF_DISTANCE_OPTIONS;
    options.with_sign = 1;
    options.max_distance = 10;
    run(kerf_assembly_closest_points, view(assembly_points, 3), &options);
    EXPECT_EQ(numbers(KERF_INSTANCE_CLOSEST_INSTANCE), (Numbers{1, 2, KERF_MISS}));
    EXPECT_EQ(numbers(KERF_INSTANCE_CLOSEST_TRIANGLE), (Numbers{0, 2, KERF_MISS}));
    EXPECT_EQ(field<double>(KERF_INSTANCE_CLOSEST_DISTANCE), (Doubles{-0.5, 3, INFINITY}));
    run(kerf_assembly_inside, view(assembly_points, 3), &options);
    EXPECT_EQ(field<std::uint8_t>(KERF_CONTAINMENT_INSIDE), (Bytes{1, 0, 0}));
    EXPECT_EQ(numbers(KERF_CONTAINMENT_INSTANCE), (Numbers{1, KERF_MISS, KERF_MISS}));

    const kerf_thickness_options walls = KERF_THICKNESS_OPTIONS;
    run(kerf_assembly_part_thickness, part, &walls);
    EXPECT_FLOAT_EQ(field(KERF_WALL_THICKNESS).at(0), 2);
    run(kerf_assembly_instance_thickness, 2U, &walls);
    EXPECT_FLOAT_EQ(field(KERF_WALL_THICKNESS).at(0), 4);
    EXPECT_EQ(numbers(KERF_WALL_OPPOSITE).at(0), 2U);

    const kerf_least_wall_options least = KERF_LEAST_WALL_OPTIONS;
    run(kerf_assembly_part_least_walls, part, &least);
    EXPECT_NEAR(field<double>(KERF_LEAST_WALL_THICKNESS).at(0), 2, 1e-6);
    run(kerf_assembly_instance_least_walls, 2U, &least);
    EXPECT_NEAR(field<double>(KERF_LEAST_WALL_THICKNESS).at(0), 4, 1e-6);
  }
}

TEST_F(CAssembly, SelectsInBoxesAndFrustumsNowOrLater) {
  for (const bool later : {false, true}) {
    std::array<double, 24> region{};
    kerf_selection_options options = KERF_SELECTION_OPTIONS;
    const auto selected = [&] {
      kerf_pending* pending = nullptr;
      std::array<double, 24> lent = region;
      ok(kerf_assembly_select(assembly, lent.data(), &options, results, later ? &pending : nullptr,
                              &error));
      lent.fill(NAN);
      ok(kerf_pending_wait(pending, &error));
      return numbers(KERF_SELECTION_INSTANCE);
    };
    const Doubles low{-1, -1, -1};
    const Doubles high{9, 9, 6};
    ok(kerf_box_region(low.data(), high.data(), &three_poses[24], region.data(), &error));
    EXPECT_EQ(selected(), Numbers{2});
    const Doubles eye_and_base{24, 4, 50, 24, 4, 50, 24, 4, 50, 24, 4, 50,  //
                               6,  0, -1, 42, 0, -1, 42, 8, -1, 6,  8, -1};
    ok(kerf_frustum_region(eye_and_base.data(), region.data(), &error));
    EXPECT_EQ(selected(), (Numbers{0, 2}));
    ok(kerf_box_region(low.data(), high.data(), nullptr, region.data(), &error));
    EXPECT_EQ(selected(), (Numbers{0, 1}));
    options.wholly_within = 1;
    EXPECT_EQ(selected(), Numbers{0});
    EXPECT_TRUE(numbers(KERF_SELECTION_TRIANGLE).empty());
    options.triangles = 1;
    EXPECT_EQ(selected(), (Numbers{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1}));
    EXPECT_EQ(numbers(KERF_SELECTION_TRIANGLE),
              (Numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0, 1}));
    options.mask = 0;
    EXPECT_TRUE(selected().empty());
  }
}

TEST_F(CAssembly, SnapsToEdgesAndVerticesNowOrLater) {
  // It comes down beside an edge of the top of instance 2, and ends above the bottom.
  const Doubles ray{27.5, -0.25, 9, 0, 0, -1, 0, 5.5};
  for (const bool later : {false, true}) {
    kerf_snap_options options = KERF_SNAP_OPTIONS;
    options.cone_angle = 0;
    options.radius = 1;
    const auto snaps_to = [&](const Doubles& point) {
      kerf_pending* pending = nullptr;
      ok(kerf_assembly_snap(assembly, view(ray, 8), &options, results, later ? &pending : nullptr,
                            &error));
      ok(kerf_pending_wait(pending, &error));
      EXPECT_EQ(numbers(KERF_SNAP_INSTANCE), Numbers{2});
      const Doubles found = field<double>(KERF_SNAP_POINT);
      for (std::size_t k = 0; k < 3; ++k) EXPECT_NEAR(found.at(k), point[k], 1e-5);
    };
    snaps_to({27.5, 0, 4});
    EXPECT_NEAR(field(KERF_SNAP_OFFSET).at(0), 0.25, 1e-5);
    options.to = KERF_SNAP_TO_VERTEX;
    snaps_to({28, 0, 4});
    options.mask = 0;
    ok(kerf_assembly_snap(assembly, view(ray, 8), &options, results, nullptr, &error));
    EXPECT_EQ(numbers(KERF_SNAP_INSTANCE), Numbers{KERF_MISS});
  }
}

TEST_F(CAssembly, FieldsInDeviceMemoryEqualThoseOfCppBitForBit) {
  const Pose askew{{{-0.9, 0.3, 0.1, 7}, {0.2, 1.1, -0.4, 0.5}, {0.3, 0.1, 1.7, 9}}};
  std::uint32_t added = 0;
  ok(kerf_assembly_add(assembly, kerf_one_number(&part), kerf_one_pose(askew[0].data()), &added,
                       &error));
  kerf_results_destroy(results);
  ok(kerf_results_create(context, KERF_MEMORY_DEVICE, &results, &error));

  ContextOptions quiet;
  quiet.cache_directory = "";
  quiet.log_level = LogLevel::off;
  const Context own(quiet);
  Assembly twin(own);
  twin.add(Numbers{twin.add_part(box_vertices, box_triangles)}, three_poses);
  twin.add(0, askew);

  const auto expect_same = [&](std::int32_t name, const View& wanted) {
    kerf_view from{};
    ok(kerf_results_view(results, name, &from, &error));
    ASSERT_FALSE(wanted.empty()) << "field " << name;
    ASSERT_EQ((Offsets{from.count, from.stride}), (Offsets{wanted.size(), wanted.stride()}))
        << "field " << name;
    Bytes bytes(from.count * from.stride);
    ok(kerf_copy(from, kerf_view_of(bytes.data(), from.scalar, from.count, from.width), &error));
    EXPECT_EQ(std::memcmp(bytes.data(), wanted.data(), bytes.size()), 0) << "field " << name;
  };
  // The fields of one kind are numbered in the order of the members of their struct.
  const auto expect_fields = [&](std::int32_t first, std::initializer_list<View> fields) {
    for (const View& wanted : fields) expect_same(first++, wanted);
  };

  Doubles rays;
  for (int i = 0; i < 60; ++i) rays.insert(rays.end(), {0.47 * i, 0.13 * i, 20, -0.1, 0.05, -1});
  const View cpp_rays(rays.data(), 60, 6, 6 * sizeof(double));
  kerf_view origins = view(rays, 6);
  origins.width = 3;
  origins.stride = cpp_rays.stride();

  kerf_instance_ray_options options = KERF_INSTANCE_RAY_OPTIONS;
  options.with_normal = 1;
  ok(kerf_assembly_cast_rays(assembly, KERF_ALL_HITS, view(rays, 6), &options, results, nullptr,
                             &error));
  const InstanceHitLists lists = twin.all_hits(cpp_rays, {.with_normal = true});
  const InstanceHits& hits = lists.hits;
  expect_fields(KERF_INSTANCE_HIT_OFFSETS, {lists.offsets, hits.instance, hits.triangle, hits.t,
                                            hits.u, hits.v, hits.side, hits.point, hits.normal});

  ok(kerf_assembly_closest_points(assembly, origins, nullptr, results, nullptr, &error));
  const InstancePoints closest = twin.closest_points(cpp_rays.columns(0, 3));
  expect_fields(KERF_INSTANCE_CLOSEST_INSTANCE,
                {closest.instance, closest.triangle, closest.distance, closest.point});

  ok(kerf_assembly_snap(assembly, view(rays, 6), nullptr, results, nullptr, &error));
  const Snaps snaps = twin.snap(cpp_rays);
  expect_fields(KERF_SNAP_INSTANCE,
                {snaps.instance, snaps.triangle, snaps.corner, snaps.offset, snaps.t, snaps.point});

  kerf_thickness_options cone = KERF_THICKNESS_OPTIONS;
  cone.cone_angle = 40;
  cone.rays = 5;
  ok(kerf_assembly_instance_thickness(assembly, added, &cone, results, nullptr, &error));
  const Walls walls = twin.instance_thickness(added, {.cone_angle = 40, .rays = 5});
  expect_fields(KERF_WALL_THICKNESS, {walls.thickness, walls.opposite});
}

TEST_F(CAssembly, QueriesRefuseBadArguments) {
  const kerf_view rays = view(assembly_rays, 6);
  EXPECT_TRUE(refuses("mode of rays 4", kerf_assembly_cast_rays(assembly, 4, rays, nullptr, results,
                                                                nullptr, &error)));
  EXPECT_TRUE(refuses("'results' is null",
                      kerf_assembly_snap(assembly, rays, nullptr, nullptr, nullptr, &error)));
  EXPECT_TRUE(refuses("'region' is null",
                      kerf_assembly_select(assembly, nullptr, nullptr, results, nullptr, &error)));
  EXPECT_TRUE(refuses(
      "part 1", kerf_assembly_part_thickness(assembly, 1, nullptr, results, nullptr, &error)));
  kerf_snap_options snap = KERF_SNAP_OPTIONS;
  snap.to = 2;
  EXPECT_TRUE(refuses("no kind of snap 2",
                      kerf_assembly_snap(assembly, rays, &snap, results, nullptr, &error)));

  const Doubles zeros(24, 0);
  Doubles region(24, 7);
  EXPECT_TRUE(refuses("the box's pose", kerf_box_region(zeros.data(), zeros.data(), zeros.data(),
                                                        region.data(), &error)));
  EXPECT_TRUE(refuses("some volume", kerf_frustum_region(zeros.data(), region.data(), &error)));
  EXPECT_EQ(region, Doubles(24, 7));

  // An asynchronous call's error arrives with its end.
  kerf_pending* pending = nullptr;
  ok(kerf_assembly_instance_thickness(assembly, 3, nullptr, results, &pending, &error));
  EXPECT_TRUE(refuses("no instance 3", kerf_pending_wait(pending, &error)));
}

TEST_F(CAssembly, RefusesResultsOnTheDeviceOfAnotherContext) {
  const kerf_context_options options = quiet_options();
  kerf_context* other = nullptr;
  kerf_results* foreign = nullptr;
  ok(kerf_context_create(&options, &other, &error));
  ok(kerf_results_create(other, KERF_MEMORY_DEVICE, &foreign, &error));
  EXPECT_TRUE(refuses("context",
                      kerf_assembly_cast_rays(assembly, KERF_CLOSEST_HITS, view(assembly_rays, 6),
                                              nullptr, foreign, nullptr, &error)));
  kerf_results_destroy(foreign);
  kerf_context_destroy(other);
}

}  // namespace
}  // namespace kerf::test
