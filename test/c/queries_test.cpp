// Every query through the C API, on scenes whose answers are known.

#include <cmath>
#include <map>

#include "c/fixture.hpp"

namespace kerf::test {
namespace {

TEST_F(CApi, CastsRaysInFourModesNowOrLater) {
  for (const bool later : {false, true}) {
    const auto run = [&](std::int32_t mode) {
      kerf_pending* pending = nullptr;
      ok(kerf_cast_rays(box, mode, view(box_rays, 6), nullptr, results, later ? &pending : nullptr,
                        &error));
      EXPECT_EQ(pending != nullptr, later);
      ok(kerf_pending_wait(pending, &error));
    };
    run(KERF_CLOSEST_HITS);
    EXPECT_EQ(numbers(KERF_HIT_TRIANGLE), (Numbers{0, 0, KERF_MISS}));
    EXPECT_EQ(field(KERF_HIT_T), (Floats{1, 3, INFINITY}));
    EXPECT_EQ(field(KERF_HIT_U)[0], 0.125F);
    EXPECT_EQ(field(KERF_HIT_V)[0], 0.375F);
    EXPECT_EQ(field<double>(KERF_HIT_POINT)[4], 4);
    run(KERF_ANY_HITS);
    EXPECT_EQ(field<std::uint8_t>(KERF_HIT_ANY), (Bytes{1, 1, 0}));
    run(KERF_ALL_HITS);
    EXPECT_EQ(field<std::uint64_t>(KERF_HIT_OFFSETS), (Offsets{0, 2, 4, 4}));
    EXPECT_EQ(field<std::int8_t>(KERF_HIT_SIDE), (std::vector<std::int8_t>{1, -1, 1, -1}));
    run(KERF_TOUCHED_HITS);
    EXPECT_EQ(numbers(KERF_HIT_TRIANGLE), (Numbers{0, 2, 0, 1, 2, 3}));
  }
}

// How many items each KERF_HIT field has.
Offsets hit_field_sizes(kerf_results* results) {
  Offsets sizes;
  for (std::int32_t field = KERF_HIT_OFFSETS; field <= KERF_HIT_ANY; ++field) {
    kerf_view items{};
    EXPECT_EQ(kerf_results_view(results, field, &items, nullptr), KERF_OK);
    sizes.push_back(items.count);
  }
  return sizes;
}

TEST_F(CApi, NoModeOfRaysLeavesPartOfAnEarlierAnswer) {
  const std::map<std::int32_t, Offsets> sizes{{KERF_CLOSEST_HITS, {0, 3, 3, 3, 3, 3, 3, 0, 0}},
                                              {KERF_ANY_HITS, {0, 0, 0, 0, 0, 0, 0, 0, 3}},
                                              {KERF_ALL_HITS, {4, 4, 4, 4, 4, 4, 4, 0, 0}},
                                              {KERF_TOUCHED_HITS, {4, 6, 6, 6, 6, 6, 6, 0, 0}}};
  const auto start = [&](std::int32_t mode) {
    kerf_pending* pending = nullptr;
    ok(kerf_cast_rays(box, mode, view(box_rays, 6), nullptr, results, &pending, &error));
    return pending;
  };
  for (const auto& [first, first_sizes] : sizes) {
    for (const auto& [second, second_sizes] : sizes) {
      SCOPED_TRACE(testing::Message() << "mode " << second << " after mode " << first);
      // Any hits have the last field to themselves, and the other modes share the rest.
      Offsets wanted = second == KERF_ANY_HITS ? first_sizes : second_sizes;
      wanted.back() = 3;
      if (first == KERF_ANY_HITS && second == KERF_ANY_HITS) continue;
      cast(box, KERF_ANY_HITS);
      cast(box, first);
      cast(box, second);
      EXPECT_EQ(hit_field_sizes(results), wanted);

      // The order of the calls counts, and not that of the waits.
      kerf_pending* const earlier = start(first);
      ok(kerf_pending_wait(start(second), &error));
      ok(kerf_pending_wait(earlier, &error));
      EXPECT_EQ(hit_field_sizes(results), wanted);
    }
  }
}

TEST_F(CApi, RaysLeaveOtherKindsOfResultsAndARefusedCallLeavesAll) {
  ok(kerf_thickness(box, nullptr, results, nullptr, &error));
  cast(box, KERF_ALL_HITS);
  EXPECT_EQ(field(KERF_WALL_THICKNESS).size(), 12);

  const Offsets before = hit_field_sizes(results);
  const auto run = [&](kerf_pending** pending) {
    return kerf_cast_rays(box, KERF_CLOSEST_HITS, view(box_rays, 3), nullptr, results, pending,
                          &error);
  };
  EXPECT_TRUE(refuses("6 or 8 numbers", run(nullptr)));
  kerf_pending* pending = nullptr;
  ok(run(&pending));
  EXPECT_TRUE(refuses("6 or 8 numbers", kerf_pending_wait(pending, &error)));
  EXPECT_EQ(hit_field_sizes(results), before);
}

TEST_F(CApi, AnyHitsCanIgnoreTheClosestHitsInTheSameResults) {
  ok(kerf_mesh_assign(box, view(Floats{0, 0, 1, 9, 0, 1, 0, 9, 1}, 3), kerf_no_view(), &error));
  cast(box, KERF_CLOSEST_HITS);
  ASSERT_EQ(numbers(KERF_HIT_TRIANGLE), (Numbers{0, 0, KERF_MISS}));
  kerf_ray_options options = KERF_RAY_OPTIONS;
  ok(kerf_results_view(results, KERF_HIT_TRIANGLE, &options.ignore, &error));
  cast(box, KERF_ANY_HITS, &options);
  EXPECT_EQ(field<std::uint8_t>(KERF_HIT_ANY), (Bytes{0, 0, 0}));
}

TEST_F(CApi, FiltersRaysAndFields) {
  const Numbers ignore{0, 0, KERF_MISS};
  kerf_ray_options options = KERF_RAY_OPTIONS;
  options.ignore = view(ignore, 1);
  options.with_uv = 0;
  cast(box, KERF_CLOSEST_HITS, &options);
  EXPECT_EQ(numbers(KERF_HIT_TRIANGLE), (Numbers{2, 1, KERF_MISS}));
  EXPECT_TRUE(field(KERF_HIT_U).empty());

  Numbers masks(12, 1);
  masks[2] = masks[3] = 2;
  ok(kerf_mesh_optimize(box, &error));
  ok(kerf_mesh_set_masks(box, view(masks, 1), &error));
  options.mask = 2;
  cast(box, KERF_CLOSEST_HITS, &options);
  EXPECT_EQ(numbers(KERF_HIT_TRIANGLE), (Numbers{2, 2, KERF_MISS}));
  ok(kerf_mesh_set_masks(box, kerf_no_view(), &error));
  cast(box, KERF_CLOSEST_HITS, &options);
  EXPECT_EQ(numbers(KERF_HIT_TRIANGLE)[1], 1);
}

TEST_F(CApi, ChangesAMesh) {
  const auto first_t = [&] {
    cast(box, KERF_CLOSEST_HITS);
    return field(KERF_HIT_T)[0];
  };
  ok(kerf_mesh_assign(box, view(Floats{0, 0, 1, 16, 0, 1, 0, 16, 1}, 3), kerf_no_view(), &error));
  EXPECT_EQ(first_t(), 2);
  const Floats higher{0, 0, 5, 16, 0, 5, 0, 16, 5};
  kerf_pending* pending = nullptr;
  ok(kerf_mesh_update(box, view(higher, 3), &pending, &error));
  EXPECT_EQ(first_t(), 6);
  EXPECT_TRUE(kerf_pending_ready(pending));
  ok(kerf_pending_wait(pending, &error));
  ok(kerf_mesh_update_part(box, 1, view(Floats{16, 0, 9}, 3), &error));
  EXPECT_EQ(first_t(), 7);

  ok(kerf_mesh_update(box, view(Floats(9, NAN), 3), nullptr, &error));
  kerf_surface_info info{sizeof(info)};
  ok(kerf_surface_describe(box, &info, &error));
  EXPECT_EQ((Offsets{info.triangle_count, info.vertex_count, info.non_finite_triangles}),
            (Offsets{1, 3, 1}));
}

TEST_F(CApi, KeepsDoublesOnRequest) {
  const kerf_device_info* device = nullptr;
  ok(kerf_context_device(context, &device, &error));
  if (device->has_double == 0) GTEST_SKIP() << "the device has no doubles";
  const double z = 1 + 0x1p-40;
  kerf_mesh_options options = KERF_MESH_OPTIONS;
  options.precision = KERF_FLOAT64;
  kerf_surface_destroy(box);
  ok(kerf_mesh_create(context, view(Doubles{0, 0, z, 16, 0, z, 0, 16, z}, 3), kerf_no_view(),
                      &options, &box, &error));
  cast(box, KERF_CLOSEST_HITS);
  EXPECT_EQ(field<double>(KERF_HIT_T_DOUBLE)[0], z + 1);
  kerf_surface_info info{sizeof(info)};
  ok(kerf_surface_describe(box, &info, &error));
  EXPECT_EQ(info.precision, KERF_FLOAT64);
}

TEST_F(CApi, ChangesAHeightField) {
  const std::array<double, 3> origin{1, 2, 3};
  const kerf_height_field_options options{sizeof(options), origin.data()};
  kerf_surface* ground = nullptr;
  ok(kerf_height_field_create(context, view(Floats(6, 1), 1), {3, 2, {4, 8}, {0, -1}}, &options,
                              &ground, &error));
  cast(ground, KERF_CLOSEST_HITS);
  EXPECT_EQ(field(KERF_HIT_T), (Floats{2, 4, INFINITY}));
  ok(kerf_height_field_update(ground, view(Floats(6, 2), 1), nullptr, &error));
  ok(kerf_height_field_update_part(ground, {2, 1, 1, 1}, view(Floats{NAN}, 1), &error));
  cast(ground, KERF_CLOSEST_HITS);
  EXPECT_EQ(field(KERF_HIT_T), (Floats{3, 5, INFINITY}));
  std::size_t holes = 0;
  ok(kerf_height_field_holes(ground, &holes, &error));
  EXPECT_EQ(holes, 1);
  kerf_surface_info info{sizeof(info)};
  ok(kerf_surface_describe(ground, &info, &error));
  EXPECT_EQ(std::to_array(info.local_origin), origin);
  EXPECT_EQ((Doubles{info.grid.spacing[1], info.grid.origin[1]}), (Doubles{8, -1}));
  EXPECT_TRUE(refuses("needs a mesh", kerf_mesh_optimize(ground, &error)));
  EXPECT_TRUE(refuses("needs a mesh", kerf_mesh_set_masks(ground, kerf_no_view(), &error)));
  EXPECT_TRUE(refuses("needs a height field", kerf_height_field_holes(box, &holes, &error)));
  kerf_surface_destroy(ground);
}

TEST_F(CApi, MeasuresDistances) {
  const Floats points{4, 2, 0.5F, 4, 2, 5, 4, 2, 50};
  kerf_distance_options options = KERF_DISTANCE_OPTIONS;
  options.with_sign = 1;
  options.max_distance = 10;
  ok(kerf_closest_points(box, view(points, 3), &options, results, nullptr, &error));
  EXPECT_EQ(numbers(KERF_CLOSEST_TRIANGLE), (Numbers{0, 2, KERF_MISS}));
  EXPECT_EQ(field<double>(KERF_CLOSEST_DISTANCE), (Doubles{-0.5, 3, INFINITY}));
  EXPECT_EQ(field<double>(KERF_CLOSEST_POINT)[5], 2);
  kerf_pending* pending = nullptr;
  ok(kerf_inside(box, view(points, 3), nullptr, results, &pending, &error));
  ok(kerf_pending_wait(pending, &error));
  EXPECT_EQ(field<std::uint8_t>(KERF_INSIDE), (Bytes{1, 0, 0}));
  std::int32_t closed = 0;
  ok(kerf_mesh_is_closed(box, 1, &closed, &error));
  EXPECT_EQ(closed, 1);
  std::int32_t solid = 0;
  ok(kerf_mesh_is_solid(box, 1, &solid, &error));
  EXPECT_EQ(solid, 1);
  double rounding = 0;
  const Doubles corners{0, 0, 4, 1, 0, 4, 0, 1, 4};
  ok(kerf_mesh_face_rounding(box, corners.data(), &rounding, &error));
  EXPECT_EQ(rounding, 4 * 0x1p-23);
}

TEST_F(CApi, MeasuresWalls) {
  ok(kerf_thickness(box, nullptr, results, nullptr, &error));
  const Floats thickness = field(KERF_WALL_THICKNESS);
  ASSERT_EQ(thickness.size(), 12);
  for (std::size_t i = 0; i < 12; ++i) EXPECT_FLOAT_EQ(thickness[i], i < 4 ? 2 : 8);
  EXPECT_EQ(numbers(KERF_WALL_OPPOSITE)[0], 2);
  kerf_thickness_options options = KERF_THICKNESS_OPTIONS;
  options.cone_angle = 95;
  EXPECT_TRUE(refuses("95", kerf_thickness(box, &options, results, nullptr, &error)));
}

TEST_F(CApi, FindsLeastWallsNowOrLater) {
  ok(kerf_least_walls(box, nullptr, results, nullptr, &error));
  const Doubles least = field<double>(KERF_LEAST_WALL_THICKNESS);
  ASSERT_EQ(least.size(), 12);
  for (std::size_t i = 0; i < 12; ++i) EXPECT_NEAR(least[i], i < 4 ? 2 : 8, 1e-6);
  EXPECT_EQ(numbers(KERF_LEAST_WALL_OPPOSITE)[0] / 2, 1);
  const Doubles start = field<double>(KERF_LEAST_WALL_START);
  const Doubles end = field<double>(KERF_LEAST_WALL_END);
  EXPECT_NEAR(std::hypot(end.at(0) - start.at(0), end[1] - start[1], end[2] - start[2]), 2, 1e-6);

  kerf_least_wall_options options = KERF_LEAST_WALL_OPTIONS;
  options.max_thickness = 3;
  options.with_ends = 0;
  kerf_pending* pending = nullptr;
  ok(kerf_least_walls(box, &options, results, &pending, &error));
  ok(kerf_pending_wait(pending, &error));
  EXPECT_EQ(field<double>(KERF_LEAST_WALL_THICKNESS).at(4), HUGE_VAL);
  EXPECT_TRUE(field<double>(KERF_LEAST_WALL_START).empty());
  options.angle = 95;
  EXPECT_TRUE(refuses("95", kerf_least_walls(box, &options, results, nullptr, &error)));
}

TEST_F(CApi, FindsNeighbors) {
  kerf_point_set* set = nullptr;
  ok(kerf_point_set_create(context, view(Floats(9), 3), nullptr, &set, &error));
  ok(kerf_point_set_update(set, view(Floats{0, 0, 7, 0, 0, 0, 0, 0, 2}, 3), &error));
  kerf_point_set_info info{sizeof(info)};
  ok(kerf_point_set_describe(set, &info, &error));
  EXPECT_EQ((Offsets{info.point_count, info.dimensions, info.non_finite_points}),
            (Offsets{3, 3, 0}));
  ok(kerf_point_set_z_order(set, results, &error));
  EXPECT_EQ(numbers(KERF_Z_ORDER), (Numbers{1, 2, 0}));

  ok(kerf_nearest(set, kerf_no_view(), 1, INFINITY, nullptr, results, &error));
  EXPECT_EQ(numbers(KERF_NEIGHBOR_POINT), (Numbers{2, 2, 1}));
  EXPECT_EQ(field(KERF_NEIGHBOR_DISTANCE), (Floats{5, 2, 2}));
  kerf_neighbor_options options = KERF_NEIGHBOR_OPTIONS;
  options.in_z_order = options.with_squared_distance = 1;
  ok(kerf_within(set, kerf_no_view(), 3, &options, results, &error));
  EXPECT_EQ(field<std::uint64_t>(KERF_NEIGHBOR_OFFSETS), (Offsets{0, 1, 2, 2}));
  EXPECT_EQ(field(KERF_NEIGHBOR_SQUARED_DISTANCE), (Floats{4, 4}));

  const Floats queries{0, 0, 1, 0, 0, 1};
  const Floats radii{1, 6};
  options.radii = view(radii, 1);
  const auto count = [&] {
    return kerf_count_within(set, view(queries, 3), 0, &options, results, &error);
  };
  EXPECT_TRUE(refuses("own points", count()));
  options.in_z_order = 0;
  ok(count());
  EXPECT_EQ(numbers(KERF_NEIGHBOR_COUNT), (Numbers{2, 3}));

  // The second batch cancels the search.
  Offsets sizes;
  options.user = &sizes;
  options.batch_size = 1;
  options.take_batch = [](void* user, std::size_t first, kerf_results* batch) -> std::int32_t {
    kerf_view points{};
    kerf_results_view(batch, KERF_NEIGHBOR_POINT, &points, nullptr);
    static_cast<Offsets*>(user)->push_back(points.count);
    return first == 1;
  };
  EXPECT_EQ(kerf_within(set, view(queries, 3), 0, &options, results, nullptr), KERF_CANCELLED);
  EXPECT_EQ(kerf_nearest(set, view(queries, 3), 1, 0, &options, results, nullptr), KERF_CANCELLED);
  EXPECT_EQ(sizes, (Offsets{2, 3, 1, 1}));
  kerf_point_set_destroy(set);
}

TEST_F(CApi, FindsFrames) {
  // A square whose u runs along y, which mirrors it. Vertex 4 repeats vertex 2.
  const Floats positions{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0};
  const Floats uvs{0, 0, 0, 1, 1, 1, 1, 0, 1, 1};
  const Numbers triangles{0, 1, 2, 0, 4, 3};
  const kerf_frame_input input{sizeof(input), view(positions, 3), view(uvs, 2), view(triangles, 3)};
  ok(kerf_triangle_frames(context, &input, nullptr, results, nullptr, &error));
  EXPECT_EQ(field(KERF_FRAME_NORMAL), (Floats{0, 0, 1, 0, 0, 1}));
  EXPECT_EQ(field(KERF_FRAME_TANGENT), (Floats{0, 1, 0, 0, 1, 0}));
  EXPECT_EQ(field(KERF_FRAME_BITANGENT), (Floats{1, 0, 0, 1, 0, 0}));
  EXPECT_EQ(field(KERF_FRAME_SIGN), (Floats{-1, -1}));
  EXPECT_EQ(field<std::uint8_t>(KERF_FRAME_DEGENERATE), (Bytes{0, 0}));

  const kerf_topology_options weld{sizeof(weld), 1};
  kerf_topology* topology = nullptr;
  ok(kerf_topology_create(context, &input, &weld, &topology, &error));
  kerf_topology_info info{sizeof(info)};
  ok(kerf_topology_describe(topology, &info, &error));
  Numbers welded(info.vertex_count);
  Numbers adjacent(3 * info.triangle_count);
  ok(kerf_topology_welded_vertices(topology, view(welded, 1), &error));
  ok(kerf_topology_adjacent_triangles(topology, view(adjacent, 3), &error));
  EXPECT_EQ(welded, (Numbers{0, 1, 2, 3, 2}));
  EXPECT_EQ(adjacent, (Numbers{KERF_MISS, KERF_MISS, 1, 0, KERF_MISS, KERF_MISS}));

  kerf_frame_options options = KERF_FRAME_OPTIONS;
  options.with_normal = 0;
  ok(kerf_corner_frames(topology, input.positions, &options, results, nullptr, &error));
  EXPECT_EQ(field(KERF_FRAME_SIGN), Floats(6, -1));
  EXPECT_TRUE(field(KERF_FRAME_NORMAL).empty());

  // Into the last three of each vertex's four doubles.
  Doubles buffer(20, 7);
  kerf_frame_views views = KERF_FRAME_VIEWS;
  views.normal = {buffer.data(), nullptr, 8, 5, 3, 32, KERF_FLOAT64};
  ok(kerf_vertex_frames(topology, input.positions, nullptr, nullptr, &views, &error));
  EXPECT_EQ(Doubles(buffer.begin() + 16, buffer.end()), (Doubles{7, 0, 0, 1}));
  EXPECT_TRUE(refuses(
      "one of", kerf_vertex_frames(topology, input.positions, nullptr, results, &views, &error)));
  kerf_topology_destroy(topology);
}

}  // namespace
}  // namespace kerf::test
