// The runtime on a device that poses as an AMD GPU, and under the rules that ROCm enforces.

#include "bench/workloads.hpp"
#include "kerf/kerf.hpp"
#include "runtime/commands.hpp"
#include "support/amd_pose.hpp"
#include "support/observed.hpp"
#include "support/opencl_spy.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

class PosingAsAmd : public testing::Test {
 protected:
  void SetUp() override {
    if (!real.correctly_rounded || real.largest_group < 256)
      GTEST_SKIP() << "the device cannot keep what the pose promises";
    spy.pose_as({});
    posing.device = std::to_string(real.index);
  }

  const DeviceInfo real = context().device();
  OpenclSpy spy;
  ContextOptions posing = options();
};

TEST_F(PosingAsAmd, IsFoundByItsBoardAndTunedByItsArchitecture) {
  for (const char* wanted : {"radeon", "gfx906"}) {
    posing.device = wanted;
    const Context amd(posing);
    EXPECT_EQ(amd.device().name, "AMD Radeon VII (gfx906:sramecc+:xnack-)");
    EXPECT_EQ(call_on(amd).tuning().key().architecture, "gfx906");
  }
  spy.pose_as({.name = "gfx1030", .board = "", .wave = 32});
  posing.device = "gfx1030";
  const Context nameless(posing);
  EXPECT_EQ(nameless.device().name, "gfx1030");
  EXPECT_EQ(call_on(nameless).tuning().wave(), 32U);
}

TEST_F(PosingAsAmd, WithoutDenormalsItPromisesNoEqualBitsButStillDividesCorrectly) {
  EXPECT_TRUE(Context(posing).device().correctly_rounded);
  spy.pose_as({.name = "gfx803", .denormals = false});
  const Context old(posing);
  EXPECT_FALSE(old.device().correctly_rounded);
  EXPECT_EQ(evaluate(old, "CORRECTLY_ROUNDED"), 1U);
}

TEST_F(PosingAsAmd, ACooperativeGroupIsOneWaveAndGivesTheSameHits) {
  posing.trace = true;
  const Context amd(posing);
  const Soup soup = sheets(700);
  const Rays rays = rays_at(soup, 40);
  EXPECT_TRUE(same_bits(fetch(Mesh(amd, soup).closest_hits(rays)), plain_loop(soup, rays).closest));
  std::set<std::uint32_t> groups;
  for (const detail::LaunchTime& launch : call_on(amd).take_launch_times()) {
    if (launch.setting == "rays/mesh_rays.cl") groups.insert(launch.group);
  }
  EXPECT_EQ(groups, std::set{64U});
  EXPECT_EQ(spy.broken_rules(), std::set<std::string>{});
}

TEST_F(PosingAsAmd, TheLongestListInRegistersHasTheSameNeighbors) {
  const std::vector<Float3> points = workloads::uniform_points_3d(2000);
  const auto found_on = [&](const Context& on) {
    return PointSet(on, points).nearest(itself, 30).neighbors.point.to_vector();
  };
  EXPECT_EQ(found_on(Context(posing)), found_on(context()));
}

TEST_F(PosingAsAmd, StreamsThroughThreeQueuesWithinTheRules) {
  posing.memory_limit = 64 << 10;
  {
    const Context amd(posing);
    const std::vector<Float3> points = workloads::uniform_points_3d(3000);
    const std::vector<Float3> wanted = triangle_frames(context(), points).normal.to_vector();
    EXPECT_EQ(triangle_frames(amd, points).normal.to_vector(), wanted);
    EXPECT_TRUE(triangle_frames(amd, std::vector<Float3>()).normal.empty());

    Array<Float3> pinned(amd, Memory::pinned);
    pinned.resize(1500);
    copy(View(points).slice(0, 1500), pinned);
    EXPECT_EQ(triangle_frames(amd, pinned).normal.to_vector(),
              std::vector(wanted.begin(), wanted.begin() + 500));
  }
  EXPECT_EQ(spy.broken_rules(), std::set<std::string>{});
}

TEST_F(PosingAsAmd, ACommandThatFailsOnlyInItsEventFailsTheCall) {
  posing.chunk = 1;  // More launches than are watched at once.
  const Context amd(posing);
  const auto fill = [&] {
    detail::Call call = call_on(amd);
    const detail::Buffer words = call.allocate(4400);
    call.fill(words, 1100, 7);
    EXPECT_EQ(call.read<std::uint32_t>(words), 7U);
  };
  for (const std::uint64_t command : {0, 1023, 1099, 1100}) {
    spy.fail_silently(command, CL_INVALID_OPERATION);
    EXPECT_NE(error_of(ErrorCode::device_failure, fill).find("-59"), std::string::npos) << command;
    fill();
  }
}

TEST(OpenclRules, SeeWhatALenientDriverLetsPass) {
  const OpenclSpy spy;
  detail::Call call = call_on(context());
  const detail::Buffer pinned = call.allocate_pinned(12345678);  // A size that is not in the pool.
  call.copy(pinned, 0, call.allocate(4), 0, 4);
  std::vector<cl::Event> unflushed(1);
  call.queue_set().use(detail::Queue::upload).enqueueMarkerWithWaitList(nullptr, unflushed.data());
  call.queue_set().use(detail::Queue::download).enqueueBarrierWithWaitList(&unflushed);
  call.finish();
  EXPECT_EQ(spy.broken_rules(),
            (std::set<std::string>{"a command uses a mapped buffer",
                                   "a queue waits for one that is not flushed"}));
}

}  // namespace
}  // namespace kerf::test
