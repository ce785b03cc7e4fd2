// Meshes that do not fit on the device.

#include <algorithm>

#include "kerf/kerf.hpp"
#include "support/context.hpp"
#include "support/observed.hpp"
#include "support/opencl_spy.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

Context context_with_room_for(std::uint64_t bytes) {
  ContextOptions limited = options();
  limited.memory_limit = bytes;
  return Context(limited);
}

// Shuffled, so that nearly every edge and vertex is shared between pieces.
TEST(Pieces, GiveTheBitsOfOneTree) {
  Soup soup = snapped(workloads::torus_soup(60, 30), 8);
  append(soup, sheets(50));
  append(soup, sheets(3));
  soup = shuffled(soup);
  soup[100][1] = endless;
  const Rays rays = rays_at(soup, 600);
  const RayAnswers wanted = answers_of(Mesh(context(), soup), rays);
  ASSERT_GT(hit_count(wanted.touched), hit_count(wanted.all) + 100);

  const Context small = context_with_room_for(256 << 10);
  Mesh mesh(small, soup);
  EXPECT_EQ(mesh.device_bytes(), 0);
  EXPECT_EQ(mesh.triangle_count(), soup.size() / 3);
  EXPECT_EQ(mesh.non_finite_triangles(), 1);
  EXPECT_TRUE(same_bits(answers_of(mesh, rays), wanted));
  EXPECT_TRUE(same_bits(answers_of(mesh, Rays{}), answers_of(Mesh(context(), soup), Rays{})));

  // Rays and results on the device, and no fields but the triangle.
  const Rays few(rays.begin(), rays.begin() + 100);
  const RayOptions bare{{false, false, false, false}};
  RayResults got(small, Memory::device);
  got.cast(mesh, Array<Ray>(small, Memory::device, few), bare);
  RayResults whole;
  whole.cast(Mesh(context(), soup), few, bare);
  EXPECT_TRUE(got.all.hits.t.empty());
  EXPECT_TRUE(same_bits(got.answers(), whole.answers()));

  // A small mesh goes back to the device.
  mesh.assign(sheets(2));
  EXPECT_NE(mesh.device_bytes(), 0);
  EXPECT_EQ(mesh.all_hits(Rays{ray_down(0.5F, 0.5F, 9)})[0].size(), 2);
}

TEST(Pieces, TakeIndicesDoublesAndUpdates) {
  const auto far_terrain = [](unsigned frame) {
    std::vector<Double3> vertices;
    for (const Float3& p : workloads::terrain_vertices(50, frame))
      vertices.push_back({5e6 + p[0], p[1], p[2]});
    return vertices;
  };
  std::vector<Triangle> triangles = workloads::terrain_triangles(50);
  std::vector<DoubleRay> rays;
  for (const Double3& p : far_terrain(0)) rays.push_back({{p[0], p[1], 1}, {0, 0, -1}});

  Mesh whole(context(), far_terrain(0), triangles);
  Mesh large(context_with_room_for(256 << 10), far_terrain(0), triangles);
  ASSERT_EQ(large.device_bytes(), 0);
  const std::vector<Double3> moved = far_terrain(1);
  for (Mesh* mesh : {&whole, &large}) {
    mesh->update_vertices_async(moved).wait();
    mesh->update_vertices(700, View(far_terrain(2)).slice(700, 900));
  }
  triangles[4000][2] = 2500;
  EXPECT_TRUE(refused("triangle 4000", [&] { large.assign(moved, triangles); }));
  const RayAnswers wanted = answers_of(whole, rays);
  EXPECT_EQ(hit_count(wanted.all), rays.size());
  EXPECT_TRUE(same_bits(answers_of(large, rays), wanted));
}

TEST(Pieces, AMeshThatFitsOnlyWithoutTheOldOneStaysOnTheDevice) {
  const Soup soup = sheets(3300);
  Mesh mesh(context_with_room_for(1 << 20), soup);
  for (int round = 0; round < 2; ++round) {
    mesh.assign(soup);
    EXPECT_GT(mesh.device_bytes(), 400'000);
  }
}

TEST(Pieces, AMeshWarnsWhileMemoryIsShortAndThenMovesToTheDevice) {
  const workloads::IndexedMesh torus = workloads::torus(60, 30);
  std::vector<Double3> far;
  for (const Float3& p : torus.vertices) far.push_back({5e6 + p[0], p[1], p[2]});
  std::vector<DoubleRay> rays;
  for (std::size_t i = 0; i < far.size(); i += 9)
    rays.push_back({{far[i][0], far[i][1], 1}, {0, 0, -1}});
  std::vector<std::uint32_t> masks(torus.triangles.size());
  for (std::uint32_t i = 0; i < masks.size(); ++i) masks[i] = i % 3;

  for (const Precision precision : {Precision::float32, Precision::float64}) {
    if (precision == Precision::float64 && !context().device().has_double) continue;
    Mesh whole(context(), far, torus.triangles, {.precision = precision});
    whole.set_masks(masks);
    const HitsByRay wanted = fetch(whole.all_hits(rays));

    Messages messages;
    ContextOptions limited = messages.options();
    limited.memory_limit = 1 << 20;
    const Context small(limited);
    std::optional<Array<float>> ballast(std::in_place, small, Memory::device, 200'000);
    Mesh mesh(small, far, torus.triangles, {.precision = precision});
    mesh.set_masks(masks);
    ASSERT_EQ(messages.warnings.size(), 1U);
    EXPECT_NE(messages.warnings[0].find("3600 triangles"), std::string::npos);
    EXPECT_TRUE(same_bits(fetch(mesh.all_hits(rays)), wanted));
    EXPECT_EQ(mesh.device_bytes(), 0);

    ballast.reset();
    EXPECT_TRUE(same_bits(fetch(mesh.all_hits(rays)), wanted));
    EXPECT_GT(mesh.device_bytes(), 16 * torus.triangles.size());
    EXPECT_EQ(mesh.local_origin(), whole.local_origin());
    EXPECT_EQ(messages.warnings.size(), 1U);
  }
}

TEST(Pieces, AMeshStaysOutOfCoreIfItsQueryNeedsTheMemory) {
  const Soup soup = sheets(3000);
  const Context small = context_with_room_for(1 << 20);
  std::optional<Array<float>> ballast(std::in_place, small, Memory::device, 150'000);
  const Mesh mesh(small, soup);
  ballast.reset();
  // The results take more than the whole mesh would leave.
  Rays rays(78'000, ray_down(5, 5));
  rays.back() = ray_down(0.7F, 0.1F, 9999);
  const RayOptions only_t{.fields = {.uv = false, .side = false, .point = false}};
  Hits hits(small, Memory::device);
  mesh.closest_hits(rays, hits, only_t);
  EXPECT_EQ(hits.t.to_vector().back(), 9999 - 2999);
  EXPECT_EQ(mesh.device_bytes(), 0);

  hits = Hits();
  EXPECT_EQ(mesh.closest_hits(rays, only_t)[rays.size() - 1].t, 9999 - 2999);
  EXPECT_NE(mesh.device_bytes(), 0);
}

TEST(Pieces, BatchesGrowAgainAfterRaysWithManyHits) {
  const Context small = context_with_room_for(1 << 20);
  const Mesh mesh(small, sheets(2000));
  Rays rays(40000, ray_down(5, 5));
  std::fill_n(rays.begin(), 100, ray_down(0.7F, 0.1F, 9999));
  EXPECT_EQ(mesh.all_hits(rays).hits.size(), 200'000);
  EXPECT_LT(small.usage().launches, 2000);
}

TEST(Pieces, OtherObjectsThatDoNotFitSayWhatTheyNeed) {
  const Context small = context_with_room_for(1 << 20);
  const std::string message = error_of(ErrorCode::out_of_memory, [&] {
    HeightField(small, std::vector<float>(1000000), {1000, 1000});
  });
  EXPECT_NE(message.find("1000 by 1000 samples needs 7014000 bytes"), std::string::npos) << message;
  const std::string of_points =
      error_of(ErrorCode::out_of_memory, [&] { PointSet(small, std::vector<Float2>(100000)); });
  EXPECT_NE(of_points.find("100000 points needs 4100000 bytes"), std::string::npos) << of_points;
  EXPECT_EQ(Array<float>(small, Memory::device, 10).size(), 10);
}

TEST(PiecesLarge, TenMillionTrianglesStayUnderSixtyFourMebibytes) {
  const workloads::IndexedMesh terrain = workloads::terrain_mesh(2237, 0);
  Rays rays = workloads::terrain_rays(5000, 0);
  // Down through every vertex of one column, which crosses every border between pieces.
  for (std::size_t row = 0; row < 2237; ++row) {
    const Float3& vertex = terrain.vertices[row * 2237 + 1000];
    rays.push_back(ray_down(vertex[0], vertex[1]));
  }
  const HitsByRay wanted =
      fetch(Mesh(context(), terrain.vertices, terrain.triangles).all_hits(rays));
  context().trim();
  EXPECT_EQ(hit_count(wanted), 6796 + 2237);

  constexpr std::uint64_t budget = 64 << 20;
  const OpenclSpy spy;
  const Mesh mesh(context_with_room_for(budget), terrain.vertices, terrain.triangles);
  EXPECT_TRUE(same_bits(fetch(mesh.all_hits(rays)), wanted));
  EXPECT_LE(spy.peak_bytes(), budget);
  EXPECT_GT(spy.peak_bytes(), budget / 4);
}

}  // namespace
}  // namespace kerf::test
