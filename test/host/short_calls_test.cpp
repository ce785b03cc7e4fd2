// Short calls between the launches of a long one, and compiling beside other calls. Nothing is
// timed: the long call is held at its progress reports.

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "host/plates.hpp"
#include "kerf/kerf.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

using namespace std::chrono_literals;

class ShortCalls : public testing::Test {
 protected:
  // Every launch is a step, and a long call dawdles at each until it is released.
  Context open() {
    ContextOptions options = quiet();
    options.launch_budget = 1ns;
    options.progress = [this](const Progress& now) {
      if (now.operation != held_operation) return;
      started = true;
      if (!released) std::this_thread::sleep_for(20ms);
      ended = now.fraction == 1;
    };
    return Context(options);
  }

  void await_start() const {
    for (int i = 0; i < 120000 && !started; ++i) std::this_thread::sleep_for(1ms);
    EXPECT_TRUE(started);
  }

  // Each kind of short call, with results on the device.
  void pick() const {
    Hits hits(context, Memory::device);
    mesh.closest_hits(std::vector<Ray>{{{1, 1, 9}, {0, 0, -1}}}, hits);
    EXPECT_EQ(hits.t.to_vector(), std::vector<float>{4});
    EXPECT_EQ(mesh.closest_points(probe)[0].distance, 4);
    EXPECT_EQ(set.nearest(probe, 1)[0][0].point, 3);
  }

  static std::ptrdiff_t count_at(const Hits& hits, float t) {
    return std::ranges::count(hits.t.to_vector(), t);
  }

  std::string held_operation = "closest_hits";
  std::atomic<bool> started = false;
  std::atomic<bool> ended = false;
  std::atomic<bool> released = true;
  Context context = open();
  Mesh mesh{context, plates({2, 5})};
  const PointSet set{context, plates({2, 5})};
  const std::vector<Float3> probe{{1, 1, 9}};
  const Array<Ray> many{context, Memory::device,
                        rays_up(std::size_t{16384} * context.device().compute_units)};
  Hits all{context, Memory::device};

  void SetUp() override {
    pick();
    started = ended = false;
    released = false;
  }
};

TEST_F(ShortCalls, RunBetweenTheLaunchesOfAnotherThreadsQuery) {
  auto background = std::async(std::launch::async, [&] { mesh.closest_hits(many, all); });
  await_start();
  pick();
  EXPECT_FALSE(ended);
  released = true;
  background.get();
  EXPECT_EQ(count_at(all, 2), many.size());
}

TEST_F(ShortCalls, OvertakeAsynchronousQueriesOnlyIfAllowedAndNeverUpdates) {
  context.allow_overtaking();
  Pending query = mesh.closest_hits_async(many, all);
  await_start();
  pick();
  EXPECT_FALSE(query.ready());
  const auto raised = plates({3, 7});
  const Pending update = mesh.update_vertices_async(raised);
  released = true;
  EXPECT_EQ(mesh.closest_hits(rays_up(1))[0].t, 3);
  EXPECT_TRUE(query.ready());
  EXPECT_EQ(count_at(all, 2), many.size());

  context.allow_overtaking(false);
  query = mesh.closest_hits_async(many, all);
  EXPECT_EQ(mesh.closest_hits(rays_up(1))[0].t, 3);
  EXPECT_TRUE(query.ready());
}

TEST_F(ShortCalls, WaitForAChangeOfTheirOwnMeshButNotOfAnother) {
  // Large enough to be stored in several launches.
  const auto stack = [&](float lowest) {
    std::vector<Float3> soup;
    for (std::uint32_t i = 0; i < 30000 * context.device().compute_units; ++i) {
      for (const Float3& corner : plates({lowest + static_cast<float>(i)})) soup.push_back(corner);
    }
    return soup;
  };
  Mesh changing(context, stack(1));
  held_operation = "build_mesh";
  auto background = std::async(std::launch::async, [&] { changing.assign(stack(8)); });
  await_start();
  EXPECT_EQ(mesh.closest_hits(rays_up(1))[0].t, 2);
  EXPECT_FALSE(ended);
  released = true;
  EXPECT_EQ(changing.closest_hits(rays_up(1))[0].t, 8);
  background.get();
}

TEST(Precompile, LeavesNothingForTheFirstMeshPickOrHiddenBody) {
  const Context context(quiet());
  EXPECT_TRUE(refused("no operation 'pick'", [&] { (void)context.precompile({"pick"}); }));
  Pending compiling = context.precompile({"build_mesh", "closest_hits"});
  // The context can be used meanwhile, even for a program that both need.
  EXPECT_EQ(Mesh(context, plates({2})).closest_hits(rays_up(1))[0].t, 2);
  compiling.wait();

  const Usage before = context.usage();
  EXPECT_EQ(before.bytes_in_use, 0);
  std::vector<Float3> soup;
  for (int i = 0; i < 3000; ++i) {
    for (const Float3& corner : plates({2 + static_cast<float>(i)})) soup.push_back(corner);
  }
  Mesh mesh(context, soup);
  std::vector<std::uint32_t> masks(3000, 1);
  masks[0] = 2;
  mesh.set_masks(masks);
  EXPECT_EQ(mesh.closest_hits(rays_up(1), {.mask = 1})[0].t, 3);
  EXPECT_EQ(context.usage().programs_compiled, before.programs_compiled);
}

TEST(Precompile, StopsWhenCancelledAndKeepsItsContextAlive) {
  const ContextOptions options = quiet();
  options.cancel.cancel();
  Pending compiling = Context(options).precompile();
  error_of(ErrorCode::cancelled, [&] { compiling.wait(); });
}

}  // namespace
}  // namespace kerf::test
