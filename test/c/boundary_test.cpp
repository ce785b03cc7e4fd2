// What the C API does with structs of other versions, bad arguments and exceptions.

#include "c/fixture.hpp"
#include "kerf/kerf.hpp"

namespace kerf::test {
namespace {

TEST_F(CApi, DefaultsAreThoseOfCpp) {
  const kerf_context_options opened = KERF_CONTEXT_OPTIONS;
  EXPECT_EQ(opened.launch_budget, ContextOptions().launch_budget.count());
  const kerf_ray_options rays = KERF_RAY_OPTIONS;
  EXPECT_EQ(rays.mask, RayOptions().mask);
  const kerf_distance_options distances = KERF_DISTANCE_OPTIONS;
  EXPECT_EQ(distances.max_distance, DistanceOptions().max_distance);
  const kerf_thickness_options walls = KERF_THICKNESS_OPTIONS;
  EXPECT_EQ(walls.rays, ThicknessOptions().rays);
  const kerf_least_wall_options least = KERF_LEAST_WALL_OPTIONS;
  EXPECT_EQ(least.angle, LeastWallOptions().angle);
  EXPECT_EQ(least.max_thickness, LeastWallOptions().max_thickness);
  const kerf_frame_options frames = KERF_FRAME_OPTIONS;
  EXPECT_EQ(frames.crease_degrees, SmoothOptions().crease_degrees);
  const kerf_instance_ray_options picks = KERF_INSTANCE_RAY_OPTIONS;
  EXPECT_EQ(picks.with_normal != 0, InstanceRayOptions().with_normal);
  EXPECT_EQ(picks.mask, InstanceRayOptions().mask);
  const kerf_selection_options band = KERF_SELECTION_OPTIONS;
  EXPECT_EQ(band.mask, SelectionOptions().mask);
  const kerf_snap_options snap = KERF_SNAP_OPTIONS;
  EXPECT_EQ(snap.cone_angle, SnapOptions().cone_angle);
  EXPECT_EQ(snap.radius, SnapOptions().radius);
  EXPECT_EQ(snap.mask, SnapOptions().mask);
  EXPECT_STREQ(kerf_version(), version());
}

TEST_F(CApi, AnOlderStructGetsDefaultsAndIsNotOverrun) {
  // What lies past its size would be refused, or would hide every triangle.
  kerf_ray_options older = KERF_RAY_OPTIONS;
  older.size = offsetof(kerf_ray_options, ignore);
  older.with_t = 0;
  older.ignore.scalar = -1;
  older.mask = 0;
  cast(box, KERF_CLOSEST_HITS, &older);
  EXPECT_EQ(numbers(KERF_HIT_TRIANGLE), (Numbers{0, 0, KERF_MISS}));
  EXPECT_TRUE(field(KERF_HIT_T).empty());

  kerf_surface_info info{offsetof(kerf_surface_info, vertex_count), 0, 77};
  ok(kerf_surface_describe(box, &info, &error));
  EXPECT_EQ((Offsets{info.size, info.triangle_count, info.vertex_count}),
            (Offsets{offsetof(kerf_surface_info, vertex_count), 12, 77}));

  for (const std::size_t size : {std::size_t{0}, sizeof(older) - 1, sizeof(older) + 8}) {
    older.size = size;
    EXPECT_TRUE(refuses("size of 'options'", kerf_cast_rays(box, KERF_ANY_HITS, view(box_rays, 6),
                                                            &older, results, nullptr, &error)));
  }
}

// Calls a function with every argument zero, but the last.
template <class... Parameters>
kerf_status call_with_zeros(kerf_status (*function)(Parameters...), kerf_error* error) {
  std::tuple<Parameters...> arguments{};
  std::get<sizeof...(Parameters) - 1>(arguments) = error;
  return std::apply(function, arguments);
}

TEST_F(CApi, EveryFunctionRefusesNulls) {
  int position = 0;
  const auto all_refuse = [&](auto... functions) {
    for (const kerf_status status : {call_with_zeros(functions, &error)...}) {
      EXPECT_EQ(status, KERF_INVALID_ARGUMENT) << "function " << position;
      ++position;
    }
  };
  all_refuse(
      kerf_devices, kerf_context_create, kerf_context_device, kerf_context_cancel,
      kerf_context_trim, kerf_context_usage, kerf_context_trace, kerf_context_take_profile,
      kerf_context_programs, kerf_array_create, kerf_array_resize, kerf_array_view, kerf_copy,
      kerf_results_create, kerf_results_view, kerf_results_array, kerf_mesh_create,
      kerf_mesh_assign, kerf_mesh_update, kerf_mesh_update_part, kerf_mesh_optimize,
      kerf_mesh_set_masks, kerf_height_field_create, kerf_height_field_update,
      kerf_height_field_update_part, kerf_height_field_holes, kerf_surface_describe, kerf_cast_rays,
      kerf_closest_points, kerf_inside, kerf_mesh_is_closed, kerf_mesh_is_solid,
      kerf_mesh_face_rounding, kerf_thickness, kerf_point_set_create, kerf_point_set_update,
      kerf_point_set_z_order, kerf_point_set_describe, kerf_nearest, kerf_within, kerf_count_within,
      kerf_triangle_frames, kerf_topology_create, kerf_corner_frames, kerf_vertex_frames,
      kerf_topology_describe, kerf_topology_welded_vertices, kerf_topology_adjacent_triangles,
      kerf_opencl_adopt, kerf_opencl_get_handles, kerf_opencl_attach, kerf_opencl_buffer,
      kerf_opencl_wait_for, kerf_opencl_signal_event, kerf_context_choose_kernels);
  all_refuse(kerf_assembly_create, kerf_assembly_add_part, kerf_assembly_remove_part,
             kerf_assembly_add, kerf_assembly_move, kerf_assembly_hide, kerf_assembly_show,
             kerf_assembly_set_mask, kerf_assembly_remove, kerf_assembly_describe,
             kerf_assembly_describe_part, kerf_assembly_describe_instance, kerf_assembly_cast_rays,
             kerf_assembly_closest_points, kerf_assembly_inside, kerf_assembly_part_thickness,
             kerf_assembly_instance_thickness, kerf_box_region, kerf_frustum_region,
             kerf_assembly_select, kerf_assembly_snap);
  all_refuse(kerf_inside_grid, kerf_surface_grid, kerf_distance_grid, kerf_assembly_inside_grid,
             kerf_assembly_surface_grid, kerf_assembly_distance_grid);
  all_refuse(kerf_least_walls, kerf_assembly_part_least_walls, kerf_assembly_instance_least_walls);
  all_refuse(kerf_undercuts, kerf_assembly_instance_undercuts, kerf_results_undercut_area,
             kerf_mass_properties, kerf_assembly_mass_properties, kerf_host_mass_properties);
  EXPECT_TRUE(refuses("'results' is null", kerf_thickness(box, nullptr, nullptr, nullptr, &error)));
  EXPECT_TRUE(refuses("'info' is null", kerf_surface_describe(box, nullptr, &error)));
  kerf_surface* mesh = box;
  EXPECT_TRUE(
      refuses("'context' is null", kerf_mesh_create(nullptr, {}, {}, nullptr, &mesh, &error)));
  EXPECT_EQ(mesh, nullptr);
  ok(kerf_pending_wait(nullptr, &error));
  EXPECT_EQ(error.status, KERF_OK);
  EXPECT_STREQ(error.message, "");
}

TEST_F(CApi, RefusesBadViewsAndChoices) {
  const auto run = [&](kerf_view rays, std::int32_t mode = KERF_CLOSEST_HITS) {
    return kerf_cast_rays(box, mode, rays, nullptr, results, nullptr, &error);
  };
  const float* data = box_rays.data();
  EXPECT_TRUE(refuses("'rays' cannot be left out", run(kerf_no_view())));
  EXPECT_TRUE(refuses("'rays': there is no type of number 0", run(kerf_view_of(data, 0, 3, 6))));
  EXPECT_TRUE(refuses("type of number 11", run(kerf_view_of(data, 11, 3, 6))));
  EXPECT_TRUE(refuses("no address", run({nullptr, nullptr, 8, 3, 6, 0, KERF_FLOAT32})));
  EXPECT_TRUE(refuses("stride", run({data, nullptr, 0, 3, 6, 20, KERF_FLOAT32})));
  EXPECT_TRUE(refuses("stride", run(kerf_view_of(data, KERF_FLOAT32, 3, 0))));
  EXPECT_TRUE(refuses("larger than any", run(kerf_view_of(data, KERF_FLOAT32, SIZE_MAX, 6))));
  EXPECT_TRUE(refuses("mode of rays 4", run(view(box_rays, 6), 4)));
  kerf_view items;
  EXPECT_TRUE(refuses("no field -1", kerf_results_view(results, -1, &items, &error)));
  EXPECT_TRUE(refuses("no field 99", kerf_results_view(results, 99, &items, &error)));
  kerf_array* array = nullptr;
  EXPECT_TRUE(refuses("memory 3", kerf_array_create(context, 3, KERF_INT8, 1, 1, &array, &error)));
  EXPECT_TRUE(refuses("width", kerf_array_create(context, 0, KERF_INT8, 1, 0, &array, &error)));
  EXPECT_EQ(kerf_array_create(context, 0, KERF_INT8, SIZE_MAX, 2, &array, &error),
            KERF_OUT_OF_MEMORY);

  // An asynchronous call's error arrives with its end.
  kerf_pending* pending = nullptr;
  ok(kerf_mesh_update(box, view(box_rays, 3), &pending, &error));
  EXPECT_TRUE(refuses("has 8 vertices", kerf_pending_wait(pending, &error)));
}

TEST_F(CApi, ViewsPickPartsOfArraysInAnyMemory) {
  for (const std::int32_t memory : {KERF_MEMORY_HOST, KERF_MEMORY_PINNED, KERF_MEMORY_DEVICE}) {
    kerf_array* array = nullptr;
    kerf_view part;
    ok(kerf_array_create(context, memory, KERF_FLOAT32, 3, 6, &array, &error));
    ok(kerf_array_view(array, &part, &error));
    EXPECT_EQ(part.data == nullptr, memory == KERF_MEMORY_DEVICE);
    ok(kerf_copy(view(box_rays, 6), part, &error));
    ok(kerf_array_resize(array, 1000, &error));
    ok(kerf_array_view(array, &part, &error));
    part.offset = part.stride + sizeof(float);
    part.count = part.width = 2;
    Floats picked(4);
    const auto pick = [&] { return kerf_copy(part, view(picked, 2), &error); };
    ok(pick());
    EXPECT_EQ(picked, (Floats{4, -3, 9, -1}));

    part.count = 1000;
    EXPECT_TRUE(refuses("has no 1000 items", pick()));
    part.offset = 1;
    EXPECT_TRUE(refuses("inside a number", pick()));
    part.stride = 8;
    EXPECT_TRUE(refuses("stride of 24 bytes", pick()));
    part.data = picked.data();
    EXPECT_TRUE(refuses("not the start", pick()));
    kerf_array_destroy(array);
  }
}

TEST_F(CApi, NoExceptionCrossesAndLongMessagesEndCleanly) {
  EXPECT_EQ(kerf_devices([](void*, const kerf_device_info*) { throw 1; }, nullptr, &error),
            KERF_OTHER_ERROR);
  EXPECT_EQ(
      kerf_devices([](void*, const kerf_device_info*) { throw std::bad_alloc(); }, nullptr, &error),
      KERF_OUT_OF_MEMORY);
  for (std::string name : {"", "x"}) {
    while (name.size() < 5000) name += "é";
    kerf_context_options options = quiet_options();
    options.device = name.c_str();
    kerf_context* none = nullptr;
    EXPECT_EQ(kerf_context_create(&options, &none, &error), KERF_NO_DEVICE);
    EXPECT_TRUE(std::string(error.message).ends_with("é..."));
  }
}

}  // namespace
}  // namespace kerf::test
