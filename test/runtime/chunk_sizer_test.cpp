// Launches bounded in time, their progress, and cancelling them.

#include "runtime/tuning/chunk_sizer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bench/workloads.hpp"
#include "kerf/mesh.hpp"
#include "runtime/progress_scope.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

constexpr double step_budget = 0.1;
constexpr std::uint64_t many_rays = 1U << 24;

/// A search on a made-up GPU, which takes as long for fewer items as for those that fill it.
struct MadeUpGpu {
  static constexpr detail::ChunkLimits limits{.budget = step_budget,
                                              .aim = 0.5,
                                              .least = 1U << 15,
                                              .fill = 1U << 18,
                                              .start = 1U << 15,
                                              .restart = 1U << 18,
                                              .probe = 1U << 17,
                                              .growth = 256};
  static constexpr double light = 0.6e-9;

  /// One call. Returns the times of the launches that were waited for.
  std::vector<double> run(std::uint64_t count, double seconds_each, double compiling = 0) {
    sizer.distrust();
    std::vector<double> times;
    steps.clear();
    if (sizer.is_short(limits, count)) return times;
    for (std::uint64_t left = count; left != 0; left -= steps.back()) {
      steps.push_back(sizer.step(limits, left));
      EXPECT_TRUE(steps.back() >= 1 && steps.back() <= left);
      const auto busy = static_cast<double>(std::max(steps.back(), limits.least));
      times.push_back(60e-6 + busy * seconds_each);
      sizer.record(steps.back(), times.back() + std::exchange(compiling, 0));
    }
    return times;
  }

  detail::ChunkSizer sizer;
  std::vector<std::uint64_t> steps;
};

double total_of(const std::vector<double>& times) {
  return std::accumulate(times.begin(), times.end(), 0.0);
}

TEST(ChunkSizer, IsNotMisledByOneLightStepAmongHeavyOnes) {
  constexpr detail::ChunkLimits limits = MadeUpGpu::limits;
  detail::ChunkSizer sizer;
  for (const double seconds : {step_budget, step_budget, 1e-4}) sizer.record(limits.least, seconds);
  EXPECT_LE(sizer.step(limits, many_rays), 3 * limits.least);
  for (int step = 0; step < 4; ++step) sizer.record(limits.least, 1e-4);
  EXPECT_GT(sizer.step(limits, many_rays), 100 * limits.least);
}

TEST(ChunkSizer, StartsSmallAndGrowsUntilStepsCostNothing) {
  MadeUpGpu gpu;
  gpu.run(many_rays, gpu.light);
  EXPECT_EQ(gpu.steps.at(0), gpu.limits.start);
  EXPECT_EQ(gpu.steps.size(), 3U);
  EXPECT_LT(total_of(gpu.run(many_rays, gpu.light)), 1.02 * many_rays * gpu.light);
  EXPECT_EQ(gpu.steps.size(), 2U);
}

TEST(ChunkSizer, ShortLaunchesAreNeverWaitedFor) {
  MadeUpGpu gpu;
  EXPECT_TRUE(gpu.run(20'000, gpu.light).empty());
  EXPECT_FALSE(gpu.run(200'000, gpu.light).empty());
  EXPECT_TRUE(gpu.run(200'000, gpu.light).empty());

  // After heavy work, only the next call is cut into cautious steps.
  gpu.run(many_rays, 1000 * gpu.light);
  EXPECT_EQ(gpu.run(20'000, gpu.light).size(), 1U);
  EXPECT_TRUE(gpu.run(20'000, gpu.light).empty());
}

TEST(ChunkSizer, HeavyWorkAfterLightStaysUnderTwiceTheBudget) {
  for (const double factor : {3, 30, 300, 1000}) {
    MadeUpGpu gpu;
    gpu.run(many_rays, gpu.light / 30);
    const std::vector<double> times = gpu.run(many_rays, factor * gpu.light);
    EXPECT_LT(times.at(0), 2 * step_budget) << factor;
    EXPECT_LT(*std::max_element(times.begin() + 1, times.end()), step_budget) << factor;
    EXPECT_LT(total_of(times), 1.01 * many_rays * factor * gpu.light) << factor;
  }
}

TEST(ChunkSizer, RecoversFromAStepThatWaitedForTheCompiler) {
  MadeUpGpu gpu;
  gpu.run(many_rays, gpu.light, 3);
  EXPECT_LE(gpu.steps.size(), 4U);
}

TEST(ChunkSizer, NeverShrinksToWhereNothingIsGained) {
  MadeUpGpu gpu;
  gpu.run(10 * gpu.limits.least, 1);
  EXPECT_EQ(gpu.steps, std::vector(10, gpu.limits.least));
}

TEST(ChunkSizer, LeavesNoSliverAndSurvivesAClockThatStandsStill) {
  MadeUpGpu gpu;
  gpu.run(many_rays, gpu.light);
  gpu.run(gpu.limits.restart + 1, gpu.light);
  EXPECT_GE(gpu.steps.back(), gpu.limits.restart / 2);
  gpu.sizer.record(UINT64_MAX, 0);
  EXPECT_GT(gpu.sizer.step(gpu.limits, UINT64_MAX), many_rays);
}

TEST(ChunkSizer, ABudgetOfZeroIsNoLimit) {
  EXPECT_TRUE(detail::ChunkSizer().is_short({}, UINT64_MAX));
  for (const double seconds : {-1.0, std::nan("")}) {
    ContextOptions wrong = options();
    wrong.launch_budget = std::chrono::duration<double>(seconds);
    EXPECT_TRUE(refused("launch budget", [&] { const Context unused(wrong); }));
  }
}

TEST(ProgressScopes, ShareWhatIsLeftOfTheOneAround) {
  detail::Advance advance;
  { const detail::ProgressScope first(advance, 0.5); }
  const detail::ProgressScope second(advance, 0.5);
  const detail::ProgressScope inner(advance, 0.5);
  inner.reach(0.5);
  EXPECT_EQ(advance.done, 0.5625);
}

// No launch meets this budget, so each is cut into the smallest steps.
class Cancelling : public testing::Test {
 protected:
  static Context hurried(Cancelling& test) {
    ContextOptions chosen = options();
    chosen.launch_budget = std::chrono::nanoseconds(1);
    chosen.memory_limit = 4U << 20;
    chosen.cancel = test.token;
    chosen.progress = [&test](const Progress& progress) {
      test.operation = progress.operation;
      test.fractions.push_back(progress.fraction);
      if (test.on_report) test.on_report();
    };
    return Context(chosen);
  }

  /// Checks the reports of `call`, and then cancels it at one after another of them.
  void cancel_throughout(const std::string& name, const std::function<void()>& call,
                         const std::function<void()>& check_state) {
    SCOPED_TRACE(name);
    fractions.clear();
    call();
    const std::size_t reports = fractions.size();
    ASSERT_GE(reports, 2U);
    EXPECT_EQ(operation, name);
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
    EXPECT_GE(fractions[0], 0);
    EXPECT_LT(fractions[reports - 2], 1);
    EXPECT_EQ(fractions.back(), 1);

    for (std::size_t last = 1; last < reports; last += 1 + last / 2) {
      fractions.clear();
      on_report = [&] {
        if (fractions.size() == last) token.cancel();
      };
      const std::uint64_t in_use = slow.usage().bytes_in_use;
      EXPECT_EQ(error_of(ErrorCode::cancelled, call), name + " was cancelled");
      EXPECT_EQ(fractions.size(), last);
      EXPECT_EQ(slow.usage().bytes_in_use, in_use);
      on_report = nullptr;
      token.reset();
      check_state();
    }
  }

  [[nodiscard]] std::vector<float> answer(const Surface& surface) const {
    return surface.all_hits(View(rays).slice(0, 300)).hits.t.to_vector();
  }

  CancelToken token;
  std::string operation;
  std::vector<double> fractions;
  std::function<void()> on_report;
  Context slow = hurried(*this);
  workloads::IndexedMesh torus = workloads::torus(40, 30);
  std::vector<Ray> rays = workloads::scattered_rays(20'000);
};

TEST_F(Cancelling, LeavesMeshesAndTheirContextUsable) {
  torus.vertices.resize(60'000);  // So that they arrive in several batches.
  const Mesh reference(context(), torus.vertices, torus.triangles);
  const std::vector<float> expected = answer(reference);
  ASSERT_GT(expected.size(), 300U);
  Mesh mesh(slow, torus.vertices, torus.triangles);
  const auto unchanged = [&] { EXPECT_EQ(answer(mesh), expected); };

  cancel_throughout(
      "build_mesh", [&] { mesh.assign(torus.vertices, torus.triangles); }, unchanged);
  cancel_throughout(
      "update_vertices", [&] { mesh.update_vertices(torus.vertices); }, unchanged);
  Hits hits;
  cancel_throughout(
      "closest_hits", [&] { mesh.closest_hits_async(rays, hits).wait(); }, unchanged);
  cancel_throughout(
      "all_hits", [&] { (void)mesh.all_hits(rays); }, unchanged);

  // Under the memory limit, lists come in several batches with streams of their own.
  fractions.clear();
  EXPECT_EQ(mesh.all_hits(rays).hits.t.to_vector(), reference.all_hits(rays).hits.t.to_vector());
  EXPECT_GT(fractions.at(fractions.size() - 2), 0.9);
  if (fractions.size() > 100) {
    EXPECT_NEAR(fractions[fractions.size() / 2], 0.5, 0.25);
  }

  // What a callback throws ends the call, and using the context there is such an error.
  on_report = [&] { (void)mesh.device_bytes(); };
  EXPECT_TRUE(refused("progress callback", [&] { (void)mesh.all_hits(rays); }));
  on_report = nullptr;
  token.cancel();
  const std::uint64_t launches = slow.usage().launches;
  error_of(ErrorCode::cancelled, [&] { (void)mesh.closest_hits(rays); });
  EXPECT_EQ(slow.usage().launches, launches);
  token.reset();
  unchanged();
}

}  // namespace
}  // namespace kerf::test
