// When a CPU makes and drops a mesh's wide tree. expect_plain_loop() checks its answers.

#include "support/call.hpp"
#include "support/context.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

// Eight lanes are for AVX2, whatever this machine has.
TEST(WideTreesSmall, FollowNewVertices) {
  const ForManyRays wide(ForManyRays::wide_trees);
  if (call_on(context()).choices().wide_lanes != 0) call_on(context()).choices().wide_lanes = 8;
  Soup soup = sheets(40);
  const Rays rays = rays_at(soup, 40);
  Mesh mesh(context(), soup);
  EXPECT_TRUE(same_bits(fetch(mesh.closest_hits(rays)), plain_loop(soup, rays).closest));
  soup = placed(soup, 1, {0.25F, 0, 0.5F});
  mesh.update_vertices(soup);
  EXPECT_TRUE(same_bits(fetch(mesh.closest_hits(rays)), plain_loop(soup, rays).closest));
}

TEST(WideTrees, AreMadeOnceRaysAddUpAndGiveWayToAMesh) {
  ContextOptions little = options();
  little.memory_limit = 8 << 20;
  const Context own(little);
  if (call_on(own).choices().wide_lanes == 0) GTEST_SKIP() << "the device has no wide trees";
  const Soup soup = workloads::torus_soup(100, 100);
  const Rays rays = rays_at(soup, 1000);
  const Mesh mesh(own, soup);
  const std::uint64_t plain = mesh.device_bytes();
  const std::vector<Hit> wanted = fetch(mesh.closest_hits(rays));
  EXPECT_EQ(mesh.device_bytes(), plain);
  for (int cast = 0; cast < 1000 && mesh.device_bytes() == plain; ++cast) {
    EXPECT_TRUE(same_bits(fetch(mesh.closest_hits(rays)), wanted));
  }
  EXPECT_GT(mesh.device_bytes(), 2 * plain);

  const Array<std::uint8_t> rest(own, Memory::device, little.memory_limit - 2 * plain);
  EXPECT_EQ(mesh.device_bytes(), plain);
  EXPECT_TRUE(same_bits(fetch(mesh.closest_hits(rays)), wanted));
}

}  // namespace
}  // namespace kerf::test
