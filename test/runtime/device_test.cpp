// How devices of other drivers are sized, ranked, skipped and given work.

#include "bench/workloads.hpp"
#include "kerf/kerf.hpp"
#include "runtime/device_list.hpp"
#include "runtime/runtime.hpp"
#include "support/amd_pose.hpp"
#include "support/observed.hpp"
#include "support/opencl_spy.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

class OtherDrivers : public testing::Test {
 protected:
  OtherDrivers() { posing.device = std::to_string(context().device().index); }

  detail::Device described(const AmdPose& pose) {
    spy.pose_as(pose);
    return detail::describe_device(handle, 0);
  }

  static AmdPose geforce(cl_uint major, cl_uint units) {
    return {.units = units,
            .vendor_id = 0x10DE,
            .extensions = "cl_nv_compiler_options cl_nv_device_attribute_query",
            .nvidia_major = major};
  }

  const cl::Device handle = detail::Access::runtime(context())->device.handle;
  ContextOptions posing = options();
  OpenclSpy spy;
};

TEST_F(OtherDrivers, CountOneCardAlikeAndRankByRealSize) {
  // An RX 7900 XTX has 96 compute units, an Arc A380 128 execution units, a GTX 1660 22 SMs.
  const auto rocm = described({.name = "gfx1100", .wave = 32, .units = 48});
  const auto mesa = described({.denormals = false, .units = 96, .extensions = ""});
  const auto arc = described({.units = 128, .vendor_id = 0x8086, .extensions = ""});
  const auto gtx = described(geforce(7, 22));
  const auto radeon_vii = described({.units = 60});
  const auto apu = described({.units = 304, .integrated = true});
  EXPECT_EQ((std::vector{rocm.cores, mesa.cores, arc.cores, gtx.cores, radeon_vii.cores}),
            (std::vector{48U, 48U, 8U, 22U, 30U}));
  const std::vector best_first{rocm, mesa, radeon_vii, gtx, arc, apu};
  for (std::size_t i = 1; i < best_first.size(); ++i) {
    EXPECT_TRUE(detail::is_preferred(best_first[i - 1], best_first[i])) << i;
    EXPECT_FALSE(detail::is_preferred(best_first[i], best_first[i - 1])) << i;
  }
  EXPECT_EQ(detail::Tuning(mesa, {}, {}).choices().many_rays,
            detail::Tuning(rocm, {}, {}).choices().many_rays);
}

TEST_F(OtherDrivers, NvidiaVotesFromVoltaOn) {
  EXPECT_FALSE(described(geforce(6, 20)).may_vote);
  EXPECT_TRUE(described(geforce(7, 20)).may_vote);
}

TEST_F(OtherDrivers, OneBeforeOpenCl12IsSkippedWithTheReason) {
  spy.pose_as({.name = "Radeon RX 580", .version = "OpenCL 1.1 Mesa 22.3.6"});
  EXPECT_TRUE(devices().empty());
  const std::string message = error_of(ErrorCode::no_device, [] { Context{options()}; });
  for (const char* words : {"Radeon RX 580", "OpenCL 1.1 Mesa", "needs 1.2", "rusticl"}) {
    EXPECT_NE(message.find(words), std::string::npos) << message;
  }
}

TEST_F(OtherDrivers, AnIntegratedGpuUsesHostMemoryInPlace) {
  const std::vector<Float3> soup = workloads::uniform_points_3d(3000);
  const std::vector<Float3> wanted = triangle_frames(context(), soup).normal.to_vector();
  posing.trace = true;
  for (const bool integrated : {false, true}) {
    spy.pose_as({.integrated = integrated});
    const Context gpu(posing);
    EXPECT_EQ(triangle_frames(gpu, soup).normal.to_vector(), wanted);
    EXPECT_EQ(std::ranges::count(take_profile(gpu), "upload", &KernelProfile::name), !integrated);
    EXPECT_EQ(gpu.usage().peak_bytes_held < 3000 * sizeof(Float3), integrated);
  }
}

TEST_F(OtherDrivers, KernelsThatNeedSmallerGroupsThanTheDeviceGetThem) {
  const std::vector<Float3> points = workloads::uniform_points_3d(9000);
  const std::vector<std::uint32_t> wanted = PointSet(context(), points).z_order().to_vector();
  spy.limit_kernel_groups(64);
  Context limited(posing);
  choose_kernels(limited, {.serial_tiles = false});
  EXPECT_EQ(PointSet(limited, points).z_order().to_vector(), wanted);
}

TEST_F(OtherDrivers, WithoutFastFmaBoxesLoseNoHit) {
  Soup soup = sheets(700);
  constexpr float most = std::numeric_limits<float>::max();
  soup.insert(soup.end(), {{0, 0, 0}, {most, 0, 0}, {most, 1, 1}});
  const Rays rays = rays_at(soup, 300);
  const auto wanted = Mesh(context(), soup).closest_points(soup).triangle.to_vector();
  spy.pose_as({.fast_fma = false});
  const Context slow(posing);
  EXPECT_EQ(evaluate(slow, "DEVICE_FAST_FMA"), 0U);
  const Mesh mesh(slow, soup);
  EXPECT_TRUE(same_bits(fetch(mesh.closest_hits(rays)), plain_loop(soup, rays).closest));
  EXPECT_EQ(mesh.closest_points(soup).triangle.to_vector(), wanted);
}

}  // namespace
}  // namespace kerf::test
