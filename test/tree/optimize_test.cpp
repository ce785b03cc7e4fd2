// When a mesh gets its better tree, and that no answer changes with it.

#include "bench/tubes.hpp"
#include "distances/distance_reference.hpp"
#include "support/context.hpp"
#include "support/mesh_state.hpp"
#include "support/ray_answers.hpp"

namespace kerf::test {
namespace {

// The triangles' numbers and corners, in the tree's order.
std::vector<std::uint32_t> slots_of(const Mesh& mesh) {
  detail::MeshState& state = state_of(mesh);
  std::vector<std::uint32_t> words(4 * mesh.triangle_count());
  state.run_query("test", [&](detail::Call& call) {
    call.read(state.tree().triangles(), 0, words.data(), 4 * words.size());
  });
  return words;
}

void announce_rays(const Mesh& mesh, std::uint64_t rays) {
  detail::MeshState& state = state_of(mesh);
  state.run_query("test", [&](detail::Call& call) { state.expect_rays(call, rays); });
}

TEST(Optimize, KeepsTheHitsAndClosestPointsOfAPlainLoop) {
  for (const Soup& soup : {shuffled(workloads::torus_soup(40, 30)),
                           workloads::Turn(0.9, 0.6).rounded(workloads::pipes(12))}) {
    Mesh mesh(context(), soup);
    const Soup points = points_around(soup, 150);
    const Array<std::uint8_t> inside = mesh.inside(points);
    const std::vector<std::uint32_t> first = slots_of(mesh);
    mesh.optimize();
    EXPECT_NE(slots_of(mesh), first);

    const Rays rays = with_tight_ranges(soup, rays_at(soup, 150));
    EXPECT_TRUE(same_bits(answers_of(mesh, rays), plain_loop(soup, rays)));
    const ClosestPoints found = mesh.closest_points(points);
    const std::vector<ClosestPoint> wanted = plain_closest(soup, points, endless);
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_EQ(found.triangle[i], wanted[i].triangle) << i;
      ASSERT_EQ(found.distance[i], wanted[i].distance) << i;
    }
    EXPECT_EQ(mesh.inside(points).to_vector(), inside.to_vector());
  }
}

TEST(Optimize, SumsTheWindingsOfAnOpenMeshAnew) {
  const Soup whole = workloads::torus_soup(80, 60);
  Soup sieve;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if (i / 3 % 11 != 0) sieve.push_back(whole[i]);
  }
  Mesh mesh(context(), sieve);
  const Soup points = {{1, 0, 0}, {0, 0, 0}, {0, -1, 0.05F}, {1, 0, 0.8F}};
  const std::vector<std::uint8_t> wanted = {1, 0, 1, 0};
  EXPECT_EQ(mesh.inside(points).to_vector(), wanted);
  const std::vector<std::uint32_t> first = slots_of(mesh);
  for (int call = 0; call < 2; ++call) announce_rays(mesh, 1 << 24);
  EXPECT_EQ(slots_of(mesh), first);
  mesh.optimize();
  EXPECT_NE(slots_of(mesh), first);
  EXPECT_EQ(mesh.inside(points).to_vector(), wanted);
}

TEST(Optimize, WaitsForManyRaysAndThenForALargeCall) {
  const Soup soup = workloads::torus_soup(20, 15);
  Mesh mesh(context(), soup);
  announce_rays(mesh, 1 << 24);
  mesh.update_vertices(soup);
  const std::vector<std::uint32_t> first = slots_of(mesh);
  announce_rays(mesh, 1 << 24);
  (void)mesh.closest_hits(rays_at(soup, 1000));
  EXPECT_EQ(slots_of(mesh), first);
  (void)mesh.closest_hits(Rays(70'000, ray_down(9, 9, 9)));
  EXPECT_NE(slots_of(mesh), first);
}

TEST(Optimize, LeavesAMeshForUpdatesAndOneWithNoRoom) {
  const Soup soup = workloads::torus_soup(100, 60);
  ContextOptions tight = options();
  tight.memory_limit = 4 << 20;
  const Context small(tight);
  Mesh cramped(small, soup);
  const Array<std::uint8_t> ballast(small, Memory::device, 3 << 20);
  Mesh moving(context(), soup, {.purpose = Purpose::update});
  for (Mesh* mesh : {&cramped, &moving}) {
    const std::vector<std::uint32_t> first = slots_of(*mesh);
    mesh->optimize();
    EXPECT_EQ(slots_of(*mesh), first);
  }
}

}  // namespace
}  // namespace kerf::test
