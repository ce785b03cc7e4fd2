// Makes each OpenCL call of an operation fail in turn. test/operations does so for every operation,
// and this file for what their scenes do not reach.

#include <filesystem>
#include <functional>
#include <set>

#include "bench/workloads.hpp"
#include "kerf/kerf.hpp"
#include "support/context.hpp"
#include "support/opencl_spy.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

// OpenCL's CL_MEM_OBJECT_ALLOCATION_FAILURE and CL_OUT_OF_RESOURCES.
constexpr int no_memory = -4;
constexpr int no_resources = -5;

struct FaultTally {
  std::set<std::string> functions;
  std::size_t errors = 0;
};

// `attempt` checks its own answer. Afterwards nothing may be running or still be held, and the
// next attempt shows that the context is usable.
FaultTally fail_each_call(Context& on, int status, const std::function<void()>& attempt) {
  attempt();
  const std::uint64_t in_use = on.usage().bytes_in_use;
  on.trim();
  OpenclSpy spy;
  FaultTally tally;
  for (std::uint64_t call = 0; !testing::Test::HasFailure(); ++call) {
    SCOPED_TRACE(call);
    spy.fail(call, status);
    try {
      attempt();
    } catch (const Error& error) {
      ++tally.errors;
      EXPECT_TRUE(error.code() == ErrorCode::device_failure ||
                  error.code() == ErrorCode::out_of_memory)
          << error.what();
    }
    const std::string failed = spy.heal();
    EXPECT_EQ(spy.unfinished_commands(), 0) << failed;
    EXPECT_EQ(on.usage().bytes_in_use, in_use) << failed;
    on.trim();
    EXPECT_EQ(spy.live_objects(), 0) << failed;
    if (failed.empty()) break;
    tally.functions.insert(failed);
  }
  return tally;
}

Context context_of_size(std::uint64_t bytes) {
  ContextOptions limited = options();
  limited.memory_limit = bytes;
  return Context(limited);
}

// Doubles are staged on every device, and so use all three queues once there are several batches.
std::vector<DoubleRay> as_double_rays(const Rays& rays) {
  std::vector<DoubleRay> wide;
  for (const Ray& ray : rays) {
    wide.push_back({{ray.origin[0], ray.origin[1], ray.origin[2]},
                    {ray.direction[0], ray.direction[1], ray.direction[2]},
                    ray.t_min,
                    ray.t_max});
  }
  return wide;
}

TEST(Fault, ABuildAndAQueryAnswerOrFailCleanly) {
  const workloads::IndexedMesh torus = workloads::torus(12, 6);
  const auto rays = as_double_rays(workloads::part_rays(250));
  const std::vector<Hit> wanted =
      fetch(Mesh(context(), torus.vertices, torus.triangles).closest_hits(rays));
  Context small = context_of_size(64 << 10);
  const auto attempt = [&] {
    const Mesh mesh(small, torus.vertices, torus.triangles);
    EXPECT_TRUE(same_bits(fetch(mesh.closest_hits(rays)), wanted));
  };
  const FaultTally tally = fail_each_call(small, no_resources, attempt);
  EXPECT_GT(tally.errors, 100);
  for (const char* function :
       {"clCreateBuffer", "clEnqueueBarrierWithWaitList", "clEnqueueMapBuffer",
        "clEnqueueNDRangeKernel", "clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clFinish",
        "clFlush", "clSetKernelArg", "clWaitForEvents"}) {
    EXPECT_TRUE(tally.functions.contains(function)) << function;
  }
  EXPECT_EQ(fail_each_call(small, no_memory, attempt).errors, 0) << "a shortage is retried";
}

TEST(Fault, ListsThatSpillAnswerOrFailCleanly) {
  const Mesh mesh(context(), sheets(40));
  const Rays rays{ray_down(0.5F, 0.5F, 99), ray_down(0.7F, 0.1F, 3.5F)};
  const HitsByRay wanted = fetch(mesh.all_hits(rays));
  const auto attempt = [&] {
    HitLists lists(context(), Memory::pinned);
    mesh.all_hits(rays, lists);
    EXPECT_TRUE(same_bits(fetch(lists), wanted));
  };
  EXPECT_GT(fail_each_call(context(), no_resources, attempt).errors, 50);
  EXPECT_EQ(fail_each_call(context(), no_memory, attempt).errors, 0);
}

TEST(Fault, NeighborsAndFramesAreRetriedAfterAShortage) {
  const std::vector<Float3> points = workloads::uniform_points_3d(60);
  const auto numbers = PointSet(context(), points).within(itself, 0.3).neighbors.point.to_vector();
  const std::vector<Float3> normals = triangle_frames(context(), points).normal.to_vector();
  const auto attempt = [&] {
    NeighborLists lists;
    std::vector<std::uint32_t> found;
    PointSet(context(), points)
        .within_in_batches(itself, 0.3, lists,
                           [&](std::size_t, const NeighborLists& batch) {
                             append(found, batch.neighbors.point.to_vector());
                           },
                           {.batch_size = numbers.size() * 2 / 3});
    EXPECT_EQ(found, numbers);
    EXPECT_EQ(triangle_frames(context(), points).normal.to_vector(), normals);
  };
  EXPECT_EQ(fail_each_call(context(), no_memory, attempt).errors, 0);
}

// After a failed update the data is the old or the new, and the tree is right for it.
template <class Object, class Update>
void expect_updates_to_stay_sound(Object& object, const Update& update) {
  const Rays rays = workloads::terrain_rays(60, 0);
  std::vector<std::vector<Hit>> wanted;
  for (const unsigned frame : {0, 1}) {
    update(frame);
    wanted.push_back(fetch(object.closest_hits(rays)));
  }
  ASSERT_FALSE(same_bits(wanted[0], wanted[1]));
  OpenclSpy spy;
  std::string failed = "nothing yet";
  std::uint64_t call = 0;
  for (; !failed.empty(); ++call) {
    update(0);
    spy.fail(call, no_resources);
    bool done = true;
    try {
      update(1);
    } catch (const Error&) {
      done = false;
    }
    failed = spy.heal();
    EXPECT_EQ(spy.unfinished_commands(), 0) << failed;
    const std::vector<Hit> got = fetch(object.closest_hits(rays));
    ASSERT_TRUE(same_bits(got, wanted[1]) || (!done && same_bits(got, wanted[0]))) << failed;
  }
  EXPECT_GT(call, 20);
}

TEST(Fault, AFailedUpdateLeavesASoundObject) {
  Mesh mesh(context(), workloads::terrain_vertices(9, 0), workloads::terrain_triangles(9));
  expect_updates_to_stay_sound(mesh, [&](unsigned frame) {
    const auto vertices = workloads::terrain_vertices(9, frame);
    mesh.update_vertices_async(vertices).wait();
  });
  HeightField field(context(), workloads::terrain_heights(9, 0), {9, 9, {0.125, 0.125}});
  expect_updates_to_stay_sound(
      field, [&](unsigned frame) { field.update_heights(workloads::terrain_heights(9, frame)); });
}

TEST(Fault, OpeningAContextAndCompilingLeakNothing) {
  ContextOptions cached = options();
  cached.cache_directory = testing::TempDir() + "kerf-fault-cache";
  const std::vector<float> numbers{1, 2, 3, 4};
  OpenclSpy spy;
  std::set<std::string> functions;
  // The first pass compiles every time. The second finds the binary that its first attempt stored.
  for (const bool cold : {true, false}) {
    std::string failed = "nothing yet";
    for (std::uint64_t call = 0; !failed.empty(); ++call) {
      if (cold) std::filesystem::remove_all(*cached.cache_directory);
      spy.fail(call, no_resources);
      try {
        // A strided copy on the device is the smallest program there is.
        const Array<Float2> pairs(Context(cached), Memory::device, View(numbers.data(), 2, 2, 8));
        std::vector<float> seconds(2);
        copy(View(pairs).columns(1, 1), seconds);
        EXPECT_EQ(seconds, (std::vector<float>{2, 4}));
      } catch (const Error& error) {
        EXPECT_NE(error.code(), ErrorCode::invalid_argument) << error.what();
      }
      functions.insert(failed = spy.heal());
      ASSERT_EQ(spy.live_objects(), 0) << failed;
      if (functions.contains("clCreateKernel") && cold) break;
    }
  }
  std::filesystem::remove_all(*cached.cache_directory);
  for (const char* function : {"clBuildProgram", "clCreateContext", "clCreateKernel",
                               "clCreateProgramWithBinary", "clGetDeviceInfo"}) {
    EXPECT_TRUE(functions.contains(function)) << function;
  }
}

TEST(Fault, ANewContextRecoversFromALostDevice) {
  const Rays rays{ray_down(0.7F, 0.1F, 9)};
  OpenclSpy spy;
  {
    const Context doomed(options());
    const Mesh mesh(doomed, sheets(3));
    EXPECT_EQ(mesh.closest_hits(rays)[0].t, 7);
    spy.fail(10, no_resources, true);
    error_of(ErrorCode::device_failure, [&] { (void)mesh.closest_hits(rays); });
    EXPECT_THROW(Mesh(doomed, sheets(3)), Error);
  }
  spy.heal();
  EXPECT_EQ(spy.live_objects(), 0);
  EXPECT_EQ(Mesh(Context(options()), sheets(3)).closest_hits(rays)[0].t, 7);
}

// Other programs hold most of the memory, so the driver runs out long before the limit does.
TEST(Fault, ADeviceThatRunsOutEarlyGetsSmallerBatchesAndPieces) {
  const workloads::IndexedMesh torus = workloads::torus(300, 150);
  const Rays rays = workloads::scattered_rays(40000);
  const HitsByRay wanted = fetch(Mesh(context(), torus.vertices, torus.triangles).all_hits(rays));
  context().trim();
  OpenclSpy spy;
  spy.limit_memory(6 << 20);
  const Mesh mesh(context(), torus.vertices, torus.triangles);
  EXPECT_EQ(mesh.device_bytes(), 0);
  EXPECT_TRUE(same_bits(fetch(mesh.all_hits(rays)), wanted));
  EXPECT_TRUE(same_bits(fetch(mesh.all_hits(as_double_rays(rays))), wanted));
}

}  // namespace
}  // namespace kerf::test
