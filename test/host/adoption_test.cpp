#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <filesystem>
#include <future>
#include <random>
#include <thread>

#include "host/plates.hpp"
#include "kerf/kerf.hpp"
#include "kerf/opencl.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

template <class Handle>
std::shared_ptr<Handle> own(Handle* handle, cl_int (*release)(Handle*)) {
  if (handle == nullptr) throw std::runtime_error("OpenCL did not create the host's object");
  return {handle, release};
}

// The host's side, on the device that kerf would choose.
struct Host {
  explicit Host(cl_command_queue_properties properties = 0)
      : device(opencl::handles(Context(quiet())).device),
        context(
            own(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr), clReleaseContext)),
        queue(own(clCreateCommandQueue(context.get(), device, properties, nullptr),
                  clReleaseCommandQueue)) {}

  [[nodiscard]] Context adopt(const ContextOptions& options = quiet()) const {
    return opencl::adopt({context.get(), queue.get()}, options);
  }

  template <class T>
  [[nodiscard]] auto buffer(std::vector<T> items, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
    return own(clCreateBuffer(context.get(), flags | CL_MEM_COPY_HOST_PTR, items.size() * sizeof(T),
                              items.data(), nullptr),
               clReleaseMemObject);
  }

  [[nodiscard]] auto gate() const {
    return own(clCreateUserEvent(context.get(), nullptr), clReleaseEvent);
  }

  // Queues a copy of `bytes`, which starts when `after` completes.
  auto copy(cl_mem from, cl_mem to, std::size_t bytes, cl_event after) const {
    cl_event done = nullptr;
    clEnqueueCopyBuffer(queue.get(), from, to, 0, 0, bytes, 1, &after, &done);
    return own(done, clReleaseEvent);
  }

  template <class T>
  [[nodiscard]] std::vector<T> read(cl_mem from, std::size_t count) const {
    std::vector<T> items(count);
    EXPECT_EQ(clFinish(queue.get()), CL_SUCCESS);
    EXPECT_EQ(clEnqueueReadBuffer(queue.get(), from, CL_TRUE, 0, count * sizeof(T), items.data(), 0,
                                  nullptr, nullptr),
              CL_SUCCESS);
    return items;
  }

  cl_device_id device;
  std::shared_ptr<_cl_context> context;
  std::shared_ptr<_cl_command_queue> queue;
};

const RayOptions only_t{.fields = {.uv = false, .side = false, .point = false}};

// Time for a call that wrongly does not wait to get ahead.
void let_it_run() { std::this_thread::sleep_for(std::chrono::milliseconds(100)); }

// Three rays that miss until the host's copy has run, and room for four answers.
struct GatedQuery {
  GatedQuery(const Host& owner, const Context& context)
      : host(owner),
        mesh(context, plates({2, 5})),
        rays(opencl::borrow<Ray>(context, ray_memory.get())),
        hits(context, Memory::device) {
    opencl::attach(hits.t, t_memory.get());
    mesh.closest_hits(rays, hits, only_t);  // Compiles the kernel.
    // A deadlock becomes a failure.
    watchdog = std::async(std::launch::async, [this, ended = ending.get_future()] {
      if (ended.wait_for(std::chrono::seconds(10)) == std::future_status::ready) return;
      ADD_FAILURE() << "the test is stuck behind the host's command";
      open();
    });
    written = host.copy(source.get(), ray_memory.get(), 3 * sizeof(Ray), gate.get());
  }

  void open() const { clSetUserEventStatus(gate.get(), CL_COMPLETE); }

  const Host& host;
  std::shared_ptr<_cl_mem> source = host.buffer(rays_up(3));
  std::shared_ptr<_cl_mem> ray_memory = host.buffer(std::vector<Ray>(3), CL_MEM_READ_ONLY);
  std::shared_ptr<_cl_mem> t_memory = host.buffer(std::vector<float>(4, -1));
  std::shared_ptr<_cl_event> gate = host.gate();
  std::shared_ptr<_cl_event> written;
  Mesh mesh;
  Array<Ray> rays;
  Hits hits;
  std::future<void> watchdog;
  std::promise<void> ending;  // Destroying it wakes the watchdog.
};

const std::vector<float> gated_answer{2, 2, 2, -1};

class AnyHostQueue : public testing::TestWithParam<int> {};

TEST_P(AnyHostQueue, CallsFollowItAndCopyNothing) {
  const Host host(GetParam());
  ContextOptions traced = quiet();
  traced.trace = true;
  const Context context = host.adopt(traced);
  GatedQuery query(host, context);
  take_profile(context);
  {
    const std::jthread opener([&] {
      let_it_run();
      query.open();
    });
    query.mesh.closest_hits(query.rays, query.hits, only_t);
  }
  EXPECT_EQ(host.read<float>(query.t_memory.get(), 4), gated_answer);
  EXPECT_EQ(opencl::buffer(query.hits.t), query.t_memory.get());
  const std::vector<KernelProfile> commands = take_profile(context);
  ASSERT_EQ(commands.size(), 1);
  EXPECT_TRUE(commands[0].name.starts_with("closest_hits")) << commands[0].name;
  EXPECT_GT(commands[0].seconds, 0);
}

TEST_P(AnyHostQueue, CanWaitForAnAsynchronousCallThatWaitsForIt) {
  const Host host(GetParam());
  const Context context = host.adopt();
  GatedQuery query(host, context);
  const auto copied = host.buffer(std::vector<float>(4));
  Pending call = query.mesh.closest_hits_async(query.rays, query.hits, only_t);
  const auto done = own(opencl::signal_event(context), clReleaseEvent);
  host.copy(query.t_memory.get(), copied.get(), 4 * sizeof(float), done.get());
  let_it_run();
  EXPECT_FALSE(call.ready());
  query.open();
  EXPECT_EQ(host.read<float>(copied.get(), 4), gated_answer);
  EXPECT_TRUE(call.ready());
  call.wait();
}

// Doubles are converted as they are uploaded, on any device.
TEST_P(AnyHostQueue, AnAsynchronousUpdateReadsHostMemoryOnlyAfterIt) {
  const Host host(GetParam());
  Mesh mesh(host.adopt(), plates({2}));
  std::vector<Double3> moved;
  for (const auto& [x, y, z] : plates({4})) moved.push_back({x, y, z});
  const auto source = host.buffer(moved);
  std::vector<Double3> arriving(moved.size());
  const auto gate = host.gate();
  cl_event opened = gate.get();
  ASSERT_EQ(
      clEnqueueReadBuffer(host.queue.get(), source.get(), CL_FALSE, 0,
                          moved.size() * sizeof(Double3), arriving.data(), 1, &opened, nullptr),
      CL_SUCCESS);
  Pending update = mesh.update_vertices_async(arriving);
  let_it_run();
  clSetUserEventStatus(opened, CL_COMPLETE);
  update.wait();
  const std::vector<Ray> up = {{{0.25F, 0.125F, 0}, {0, 0, 1}}};
  EXPECT_EQ(mesh.closest_hits(up)[0].t, 4);
}

INSTANTIATE_TEST_SUITE_P(Adoption, AnyHostQueue,
                         testing::Values(0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));

TEST(Adoption, EventsHoldBackLaterCallsAndReportFailure) {
  const Host host;
  const Context context = opencl::adopt({host.context.get()}, quiet());
  GatedQuery query(host, context);
  cl_event written = query.written.get();
  Pending waiting = opencl::wait_for(context, &written, 1);
  query.written.reset();
  Pending call = query.mesh.closest_hits_async(query.rays, query.hits, only_t);
  let_it_run();
  EXPECT_FALSE(call.ready());
  query.open();
  waiting.wait();
  call.wait();
  EXPECT_EQ(host.read<float>(query.t_memory.get(), 4), gated_answer);

  const auto gate = host.gate();
  cl_event failed = gate.get();
  clSetUserEventStatus(failed, CL_OUT_OF_RESOURCES);
  error_of(ErrorCode::device_failure, [&] { opencl::wait_for(context, &failed, 1).wait(); });
}

TEST(Adoption, CountsAndOriginsDoNotWaitForAsynchronousCalls) {
  const Host host;
  const Context context = host.adopt();
  const PointSet set(context, plates({1, 2}));
  const GatedQuery query(host, context);
  cl_event written = query.written.get();
  Pending waiting = opencl::wait_for(context, &written, 1);
  EXPECT_EQ(query.mesh.vertex_count(), 3 * query.mesh.triangle_count());
  EXPECT_EQ(query.mesh.local_origin(), Double3{});
  EXPECT_EQ(set.size(), 6U);
  EXPECT_EQ(set.dimensions(), 3U);
  EXPECT_FALSE(waiting.ready());
  query.open();
}

TEST(Adoption, AnInputInTheResultsIsFoundThroughSubBuffers) {
  const Host host;
  const Context context = host.adopt();
  constexpr std::size_t half = 4096;
  const auto whole = host.buffer(std::vector<std::uint32_t>(2 * half / 4, miss));
  const auto part = [&](std::size_t start) {
    const cl_buffer_region region{start, half};
    return own(clCreateSubBuffer(whole.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr),
               clReleaseMemObject);
  };
  const Mesh mesh(context, plates({2}));
  const auto numbers = opencl::borrow<std::uint32_t>(context, whole.get());
  const RayOptions ignoring{only_t.fields, View(numbers).slice(half / 4 + 1, 3)};
  Hits hits(context, Memory::device);
  opencl::attach(hits.triangle, part(half).get());
  EXPECT_TRUE(refused("own results", [&] { mesh.closest_hits(rays_up(3), hits, ignoring); }));
  // Three hits do not reach the second half, even of the whole buffer.
  for (const auto& memory : {part(0), whole}) {
    opencl::attach(hits.triangle, memory.get());
    mesh.closest_hits(rays_up(3), hits, ignoring);
    EXPECT_EQ(hits.t.to_vector(), std::vector<float>(3, 2));
  }
}

TEST(Adoption, ListsFillTheHostsBuffersButNeverGrowThem) {
  const Host host;
  const Context context = host.adopt();
  // The host's vertices have a fourth number.
  std::vector<std::array<float, 4>> padded;
  for (const auto& [x, y, z] : plates({2, 5})) padded.push_back({-7, x, y, z});
  const auto vertices = opencl::borrow<std::array<float, 4>>(context, host.buffer(padded).get());
  const Mesh mesh(context, View(vertices).columns(1, 3));

  HitLists lists(context, Memory::device);
  const auto t = host.buffer(std::vector<float>(4));
  opencl::attach(lists.hits.t, t.get());
  for (int round = 0; round < 2; ++round) {  // The second time, `triangle` has more room than t.
    mesh.all_hits(rays_up(2), lists, only_t);
    EXPECT_EQ(host.read<float>(t.get(), 4), (std::vector<float>{2, 5, 2, 5}));
  }
  EXPECT_EQ(host.read<std::uint64_t>(opencl::buffer(lists.offsets), 3),
            (std::vector<std::uint64_t>{0, 2, 4}));
  EXPECT_TRUE(
      refused("holds 4 items, but at least 6", [&] { mesh.all_hits(rays_up(3), lists, only_t); }));
  EXPECT_TRUE(refused("holds 4 items", [&] { lists.hits.t.resize(5); }));
  mesh.all_hits(rays_up(1), lists, only_t);
  EXPECT_EQ(lists.hits.t.to_vector(), (std::vector<float>{2, 5}));
}

TEST(Adoption, RetainsWhatItIsGivenAndThenReleasesIt) {
  std::optional<Host> host(std::in_place);
  auto memory = host->buffer(rays_up(1));
  const auto references = [&] {
    std::array<cl_uint, 3> counts{};
    clGetContextInfo(host->context.get(), CL_CONTEXT_REFERENCE_COUNT, 4, counts.data(), nullptr);
    clGetCommandQueueInfo(host->queue.get(), CL_QUEUE_REFERENCE_COUNT, 4, &counts[1], nullptr);
    clGetMemObjectInfo(memory.get(), CL_MEM_REFERENCE_COUNT, 4, &counts[2], nullptr);
    return counts;
  };
  const auto before = references();
  {
    const auto rays = opencl::borrow<Ray>(host->adopt(), memory.get());
    for (std::size_t i = 0; i < before.size(); ++i) EXPECT_GT(references()[i], before[i]);
  }
  EXPECT_EQ(references(), before);

  const Context context = host->adopt();
  const auto rays = opencl::borrow<Ray>(context, memory.get());
  memory.reset();
  host.reset();
  EXPECT_EQ(Mesh(context, plates({3})).closest_hits(rays)[0].t, 3);
}

TEST(Adoption, RefusesWhatCannotWork) {
  const Host host;
  const Host other;
  const Context context = host.adopt();
  EXPECT_TRUE(refused("cl_context is null", [] { opencl::adopt({}); }));
  EXPECT_TRUE(refused("queue belongs to another", [&] {
    opencl::adopt({host.context.get(), other.queue.get()});
  }));
  EXPECT_TRUE(refused("'cpu' cannot be chosen", [&] { (void)host.adopt({.device = "cpu"}); }));

  const std::vector<float> four(4);
  const auto borrow = [&](cl_mem memory) { return opencl::borrow<float>(context, memory); };
  EXPECT_TRUE(refused("cl_mem is null", [&] { borrow(nullptr); }));
  EXPECT_TRUE(refused("cl_mem belongs to another", [&] { borrow(other.buffer(four).get()); }));
  EXPECT_TRUE(refused("write-only", [&] { borrow(host.buffer(four, CL_MEM_WRITE_ONLY).get()); }));
  Array<float> pinned(context, Memory::pinned);
  EXPECT_TRUE(refused("device memory", [&] { opencl::attach(pinned, host.buffer(four).get()); }));

  Hits hits;
  hits.t = borrow(host.buffer(four, CL_MEM_READ_ONLY).get());
  EXPECT_TRUE(refused("read-only", [&] { copy(four, hits.t); }));
  EXPECT_TRUE(
      refused("read-only", [&] { Mesh(context, plates({1})).closest_hits(rays_up(1), hits); }));

  const auto gate = other.gate();
  cl_event foreign = gate.get();
  clSetUserEventStatus(foreign, CL_COMPLETE);
  EXPECT_TRUE(
      refused("event belongs to another", [&] { (void)opencl::wait_for(context, &foreign, 1); }));
  EXPECT_TRUE(refused("no address", [&] { (void)opencl::wait_for(context, nullptr, 1); }));
}

TEST(Adoption, UsesOneDeviceOfSeveralAndCachesItsPrograms) {
  cl_platform_id platform = nullptr;
  // NOLINTNEXTLINE(bugprone-sizeof-expression)
  clGetDeviceInfo(Host().device, CL_DEVICE_PLATFORM, sizeof(platform), &platform, nullptr);
  std::array<cl_device_id, 2> both{};
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, both.data(), nullptr);
  if (both[1] == nullptr) GTEST_SKIP() << "the platform has one device";
  const auto shared =
      own(clCreateContext(nullptr, 2, both.data(), nullptr, nullptr, nullptr), clReleaseContext);
  EXPECT_TRUE(refused("has 2 devices", [&] { opencl::adopt({shared.get()}); }));

  const auto folder = std::filesystem::temp_directory_path() /
                      ("kerf-adoption-" + std::to_string(std::random_device()()));
  ContextOptions cached = quiet();
  cached.cache_directory = folder.string();
  for (const std::uint64_t from_cache : {0, 1}) {
    const Context context = opencl::adopt({shared.get(), nullptr, both[1]}, cached);
    EXPECT_EQ(opencl::handles(context).device, both[1]);
    // Picking a column takes a kernel.
    const Array<Float2> pairs(context, Memory::device, std::vector<Float2>{{1, 2}, {3, 4}});
    const Array<float> column(context, Memory::device, View(pairs).columns(1, 1));
    EXPECT_EQ(column.to_vector(), (std::vector<float>{2, 4}));
    EXPECT_EQ(context.usage().programs_from_cache, from_cache);
  }
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace kerf::test
