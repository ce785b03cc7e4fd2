// A host's floating-point modes, signal handlers and forks, and a host with no OpenCL.

#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <csignal>
#include <cstdlib>
#include <functional>
#include <limits>

#include "host/plates.hpp"
#include "io/files.hpp"
#include "kerf/io/io.hpp"
#include "kerf/kerf.h"
#include "kerf/kerf.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

// Runs `host` in a new run of this program, where no driver has started.
void in_a_new_process(const std::function<void()>& host) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    alarm(600);
    host();
    const testing::TestResult& result =
        *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
    std::_Exit(result.Failed() ? 1 : 0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
constexpr float no_number = std::numeric_limits<float>::quiet_NaN();
constexpr double huge = 1e300;

void end_on_signal(int number) { std::_Exit(100 + number); }

// The handlers of the standard signals, and the stack for them.
std::vector<void*> handlers() {
  std::vector<void*> all;
  for (int number = 1; number < 32; ++number) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    all.push_back(reinterpret_cast<void*>(action.sa_handler));
  }
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  all.push_back(stack.ss_sp);
  return all;
}

// With numbers that raise each of the trapped exceptions, on the host and in kernels.
void use_every_query(const Context& context) {
  std::vector<Double3> soup{{0, 0, 2}, {4, 0, 2}, {0, 4, 2}, {0, 0, 5}, {4, 0, 5}, {0, 4, 5}};
  soup.insert(soup.end(), {{no_number, 0, 0}, {huge, 0, 0}, {0, 0, 0}});
  const Mesh mesh(context, soup, {.local_origin = Double3{}});
  EXPECT_EQ(mesh.closest_hits(rays_up(1))[0].t, 2);
  // Enough that kerf's own threads convert them.
  std::vector<BasicRay<double>> rays = rays_up<double>(40000);
  for (std::size_t i = 1; i < rays.size(); i += 2) rays[i].direction[0] = huge;
  Hits hits;
  mesh.closest_hits_async(rays, hits).wait();
  EXPECT_EQ(hits[0].t, 2);
  EXPECT_EQ(mesh.closest_points(soup)[0].distance, 0);
  EXPECT_EQ(mesh.thickness().opposite[0], miss);
  EXPECT_EQ(mesh.face_rounding({}, {}, {}), 0);
  (void)mesh.face_rounding({}, {huge, 0, 0}, {0, huge, 0});
  EXPECT_EQ(PointSet(context, soup).nearest(itself, 1)[0][0].distance, 2);
  EXPECT_EQ(triangle_frames(context, soup).normal[0], (Float3{0, 0, 1}));

  const Topology topology(context, FrameInput{soup});
  const std::vector<float> heights(4);
  for (const auto& call : std::vector<std::function<void()>>{
           [&] { (void)mesh.closest_points(soup, {.max_distance = no_number}); },
           [&] { (void)mesh.thickness({.cone_angle = no_number}); },
           [&] { (void)PointSet(context, soup).within(itself, no_number); },
           [&] { (void)topology.corner_frames(soup, {.crease_degrees = no_number}); },
           [&] {
             HeightField(context, heights, {2, 2, {huge, huge}});
           },
           [&] {
             HeightField(context, heights, {2, 2, {no_number, 1}});
           },
           [&] { Context({.launch_budget = std::chrono::duration<double>(no_number)}); },
           [&] { tune({}, {.scale = no_number}); }}) {
    error_of(ErrorCode::invalid_argument, call);
  }
}

void read_odd_files() {
  const Folder folder;
  folder.write("odd.obj", "v 0 0 0\nv 1e300 0 0\nv 0 1e300 0\nv nan 0 0\nf 1 2 3\nf 1 2 3 4\n");
  io::MeshData mesh = io::read_mesh(folder.path() / "odd.obj");
  (void)io::summarize(mesh);
  (void)io::weld(mesh);
  folder.write("odd.csv", "nan,1e300,inf\n1,2,3\n");
  EXPECT_EQ(io::read_points(folder.path() / "odd.csv").size(), 2);
}

TEST(Guest, LeavesTrapsAndHandlersAsItFoundThem) {
  in_a_new_process([] {
    for (const int number : {SIGFPE, SIGSEGV, SIGILL, SIGBUS, SIGINT, SIGHUP, SIGUSR2}) {
      std::signal(number, end_on_signal);
    }
    const std::vector<void*> before = handlers();
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(traps);
    EXPECT_FALSE(devices().empty());
    EXPECT_EQ(handlers(), before);
    use_every_query(Context(quiet()));
    read_odd_files();
    EXPECT_EQ(handlers(), before);
    EXPECT_EQ(fegetexcept(), traps);
  });
}

TEST(Guest, AnswersAlikeInAnyRoundingMode) {
  in_a_new_process([] {
    const std::vector<Double3> soup{{0, 0, 0.1}, {4, 0, 0.1}, {0, 4, 0.1}};
    std::fesetround(FE_DOWNWARD);
    const float t = Mesh(Context(quiet()), soup).closest_hits(rays_up(1))[0].t;
    EXPECT_EQ(std::fegetround(), FE_DOWNWARD);
    EXPECT_EQ(t, 0.1F);
  });
}

TEST(Guest, AForkedChildGetsAnErrorAndCanEnd) {
  in_a_new_process([] {
    std::optional<Context> context(std::in_place, quiet());
    std::optional<Mesh> mesh(std::in_place, *context, plates({2}));
    const auto rays = rays_up(1);
    Hits hits;
    mesh->closest_hits_async(rays, hits).wait();
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      for (const auto& call : std::vector<std::function<void()>>{
               [&] { (void)mesh->closest_hits(rays); },
               [&] { (void)mesh->closest_hits_async(rays, hits); }, [&] { context->trim(); },
               [&] { (void)context->precompile(); }, [] { Context{quiet()}; }, [] { devices(); }}) {
        EXPECT_TRUE(holds(error_of(ErrorCode::device_failure, call), "forked"));
      }
      mesh.reset();
      context.reset();
      std::_Exit(testing::Test::HasFailure() ? 1 : 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(mesh->closest_hits(rays)[0].t, 2);
  });
}

// An empty file hides the system's loader. Binding at once would show any function left undefined.
TEST(Guest, StartsWithoutALoaderAndSaysWhatToInstall) {
  const Folder folder;
  folder.write("libOpenCL.so.1", "");
  const char* const earlier = std::getenv("LD_LIBRARY_PATH");
  const std::string paths = earlier != nullptr ? earlier : "";
  setenv("LD_LIBRARY_PATH", (folder.path().string() + ':' + paths).c_str(), 1);
  setenv("LD_BIND_NOW", "1", 1);
  in_a_new_process([] {
    EXPECT_TRUE(devices().empty());
    const std::string message = error_of(ErrorCode::no_device, [] { Context{quiet()}; });
    EXPECT_TRUE(holds(message, "libOpenCL.so.1"));
    EXPECT_TRUE(holds(message, "apt install"));
    kerf_context* context = nullptr;
    EXPECT_EQ(kerf_context_create(nullptr, &context, nullptr), KERF_NO_DEVICE);
  });
  setenv("LD_LIBRARY_PATH", paths.c_str(), 1);
}

}  // namespace
}  // namespace kerf::test
