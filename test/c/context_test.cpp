#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "c/fixture.hpp"

namespace kerf::test {
namespace {

// A callback that adds the `Text` of what it is given to the string at `user`.
template <auto Text, class Item>
void collect(void* user, const Item* item) {
  static_cast<std::string*>(user)->append(item->*Text).append("\n");
}

TEST_F(CApi, ListsTheContextsDevice) {
  std::string names;
  const kerf_device_info* device = nullptr;
  ok(kerf_devices(collect<&kerf_device_info::name>, &names, &error));
  ok(kerf_context_device(context, &device, &error));
  EXPECT_NE(names.find(device->name + std::string("\n")), std::string::npos);
  EXPECT_GE(device->memory, device->largest_buffer);
}

TEST_F(CApi, PrecompilesAllowsOvertakingAndTakesShortIndices) {
  const std::array<const char*, 2> unknown{"pick", nullptr};
  EXPECT_EQ(kerf_context_precompile(context, unknown.data(), nullptr, &error),
            KERF_INVALID_ARGUMENT);
  kerf_context_options options = quiet_options();
  kerf_context* own = nullptr;
  ok(kerf_context_create(&options, &own, &error));
  ok(kerf_context_allow_overtaking(own, 1, &error));
  const std::array<const char*, 2> names{"triangle_frames", nullptr};
  kerf_pending* pending = nullptr;
  ok(kerf_context_precompile(own, names.data(), &pending, &error));
  ok(kerf_pending_wait(pending, &error));
  kerf_usage usage{sizeof(usage)};
  ok(kerf_context_usage(own, &usage, &error));
  EXPECT_GT(usage.programs_compiled + usage.programs_from_cache, 0U);
  kerf_context_destroy(own);

  const Floats vertices(9);
  const std::array<std::uint16_t, 6> indices{0, 1, 2, 0, 1, 3};
  for (const std::size_t count : {1, 2}) {
    kerf_surface* mesh = nullptr;
    EXPECT_EQ(kerf_mesh_create(context, view(vertices, 3),
                               kerf_view_of(indices.data(), KERF_UINT16, count, 3), nullptr, &mesh,
                               &error),
              count == 1 ? KERF_OK : KERF_INVALID_ARGUMENT);
    kerf_surface_destroy(mesh);
  }
}

TEST_F(CApi, LogsTracesAndCancels) {
  struct Seen {
    std::string log;
    bool stop = false;
  } seen;
  kerf_context_options options = quiet_options();
  options.user = &seen;
  options.trace = 1;
  options.memory_limit = 4 << 20;  // The soup then takes several batches, which report.
  options.log_level = KERF_LOG_DEBUG;
  options.log = [](void* user, std::int32_t level, const char* message) {
    if (level == KERF_LOG_DEBUG) static_cast<Seen*>(user)->log += message;
  };
  options.progress = [](void* user, const char* operation, double /*fraction*/) -> std::int32_t {
    return static_cast<Seen*>(user)->stop && std::strcmp(operation, "triangle_frames") == 0;
  };
  kerf_context* own = nullptr;
  ok(kerf_context_create(&options, &own, &error));
  const Floats soup(900000);
  const kerf_frame_input input{sizeof(input), view(soup, 3)};
  const auto run = [&] {
    return kerf_triangle_frames(own, &input, nullptr, results, nullptr, &error);
  };
  ok(kerf_context_cancel(own, 1, &error));
  EXPECT_EQ(run(), KERF_CANCELLED);
  ok(kerf_context_cancel(own, 0, &error));
  seen.stop = true;
  EXPECT_EQ(run(), KERF_CANCELLED);
  seen.stop = false;
  ok(run());
  EXPECT_NE(seen.log.find("compiling frames/frames.cl"), std::string::npos);

  std::string json;
  std::string kernels;
  std::string files;
  ok(kerf_context_trace(
      own, [](void* user, const char* text) { *static_cast<std::string*>(user) = text; }, &json,
      &error));
  ok(kerf_context_take_profile(own, collect<&kerf_kernel_profile::name>, &kernels, &error));
  ok(kerf_context_programs(own, collect<&kerf_program::file>, &files, &error));
  EXPECT_NE(json.find("triangle_frames"), std::string::npos);
  EXPECT_NE(kernels.find("frames"), std::string::npos);
  EXPECT_NE(files.find("frames/frames.cl\n"), std::string::npos);

  kerf_usage usage{sizeof(usage)};
  ok(kerf_context_trim(own, &error));
  ok(kerf_context_usage(own, &usage, &error));
  EXPECT_EQ(usage.bytes_held, 0);
  EXPECT_GT(usage.launches, 0);
  kerf_context_destroy(own);
}

TEST_F(CApi, ChoosesKernels) {
  const kerf_context_options options = quiet_options();
  kerf_context* own = nullptr;
  ok(kerf_context_create(&options, &own, &error));
  kerf_surface_destroy(box);
  ok(kerf_mesh_create(own, view(box_vertices, 3), view(box_triangles, 3), nullptr, &box, &error));
  for (const std::uint64_t few_rays : {0, 3}) {
    const kerf_kernel_choice choice{sizeof(choice), nullptr, &few_rays};
    ok(kerf_context_choose_kernels(own, &choice, &error));
    cast(box, KERF_CLOSEST_HITS);
    std::string built;
    ok(kerf_context_programs(own, collect<&kerf_program::options>, &built, &error));
    EXPECT_EQ(built.find("-DCOOPERATIVE=1") != std::string::npos, few_rays != 0);
  }
  kerf_context_destroy(own);
}

TEST_F(CApi, Tunes) {
  const kerf_context_options on = quiet_options();
  std::array<const char*, 2> names{"nothing"};
  const kerf_tune_options options{sizeof(options), names.data(), 1e-6};
  EXPECT_TRUE(
      refuses("no operation 'nothing'", kerf_tune(&on, &options, nullptr, nullptr, &error)));
  names[0] = "triangle_frames";
  std::string operation;
  const auto take = [](void* user, const kerf_tune_report* report) {
    ASSERT_GT(report->kernel_count, 0);
    const kerf_kernel_tuning& kernel = *report->kernels[0];
    EXPECT_STREQ(report->file, "");
    EXPECT_TRUE(std::any_of(kernel.trials, kernel.trials + kernel.trial_count,
                            [&](const auto& trial) { return trial.group == kernel.chosen.group; }));
    *static_cast<std::string*>(user) = kernel.operation;
  };
  ok(kerf_tune(&on, &options, take, &operation, &error));
  EXPECT_EQ(operation, names[0]);
}

TEST_F(CApi, SharesOpenclObjects) {
  kerf_opencl_handles host{};
  ok(kerf_opencl_get_handles(context, &host, &error));
  host.queue = clCreateCommandQueue(host.context, host.device, 0, nullptr);
  cl_mem memory =
      clCreateBuffer(host.context, CL_MEM_READ_WRITE, 3 * sizeof(float), nullptr, nullptr);
  cl_event gate = clCreateUserEvent(host.context, nullptr);
  const kerf_context_options options = quiet_options();
  kerf_context* guest = nullptr;
  ok(kerf_opencl_adopt(host, &options, &guest, &error));
  TearDown();
  ok(kerf_mesh_create(guest, view(box_vertices, 3), view(box_triangles, 3), nullptr, &box, &error));
  ok(kerf_results_create(guest, KERF_MEMORY_DEVICE, &results, &error));
  kerf_array* t = nullptr;
  cl_mem attached = nullptr;
  ok(kerf_results_array(results, KERF_HIT_T, &t, &error));
  ok(kerf_opencl_attach(t, memory, &error));
  ok(kerf_opencl_buffer(t, &attached, &error));
  EXPECT_EQ(attached, memory);
  kerf_array_destroy(t);  // It is the results', and stays.

  kerf_pending* waiting = nullptr;
  kerf_pending* casting = nullptr;
  cl_event done = nullptr;
  ok(kerf_opencl_wait_for(guest, &gate, 1, &waiting, &error));
  ok(kerf_cast_rays(box, KERF_CLOSEST_HITS, view(box_rays, 6), nullptr, results, &casting, &error));
  ok(kerf_opencl_signal_event(guest, &done, &error));
  kerf_context_destroy(guest);
  EXPECT_FALSE(kerf_pending_ready(casting));
  clSetUserEventStatus(gate, CL_COMPLETE);
  Floats read(3);
  clEnqueueReadBuffer(host.queue, memory, CL_TRUE, 0, 3 * sizeof(float), read.data(), 1, &done,
                      nullptr);
  EXPECT_EQ(read, (Floats{1, 3, INFINITY}));
  ok(kerf_pending_wait(waiting, &error));
  ok(kerf_pending_wait(casting, &error));
  clReleaseEvent(done);
  clReleaseEvent(gate);
  clReleaseMemObject(memory);
  clReleaseCommandQueue(host.queue);
}

}  // namespace
}  // namespace kerf::test
