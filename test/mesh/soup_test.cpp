// A soup shares its equal vertices, which no answer shows.

#include "distances/distance_reference.hpp"
#include "support/opencl_spy.hpp"
#include "support/ray_answers.hpp"

namespace kerf::test {
namespace {

double bytes_to_a_triangle(const Mesh& mesh) {
  return static_cast<double>(mesh.device_bytes()) / static_cast<double>(mesh.triangle_count());
}

TEST(Soups, KeepLittleMoreThanAnIndexedMesh) {
  const workloads::IndexedMesh ball = lumpy_ball(50);
  const Soup soup = shuffled(workloads::soup(ball));
  for (Context on : {context(), other_variants()}) {
    // The pool would hand out larger buffers than are asked for.
    const auto bytes = [&](const auto&... input) {
      on.trim();
      return bytes_to_a_triangle(Mesh(on, input...));
    };
    const double indexed = bytes(ball.vertices, ball.triangles);
    EXPECT_LT(bytes(soup), indexed + 5);
    EXPECT_GT(bytes(soup, MeshOptions{.purpose = Purpose::update}), indexed + 35);
  }
}

TEST(Soups, MoveOneOfEqualVerticesAlone) {
  for (const int n : {7, 20}) {
    Soup soup = hard_soup(n);
    const Rays rays = rays_at(soup, 300);
    Mesh mesh(context(), soup);
    EXPECT_EQ(mesh.vertex_count(), soup.size());
    EXPECT_TRUE(same_bits(answers_of(mesh, rays), plain_loop(soup, rays)));
    for (const std::size_t first : {100, 1000}) {
      for (std::size_t i = first; i < first + 200; ++i) soup[i] = step(soup[i], 0.5F, soup[i]);
      mesh.update_vertices(first, View(soup).slice(first, 200));
      EXPECT_TRUE(same_bits(answers_of(mesh, rays), plain_loop(soup, rays)));
    }
  }
}

// The update is stopped at each of its OpenCL calls in turn. It moves nothing, so the answers stay.
TEST(Soups, StayWholeIfTheirFirstUpdateFails) {
  constexpr int no_resources = -5;
  const Soup soup = hard_soup(7);
  const Rays rays = rays_at(soup, 50);
  const std::vector<Hit> wanted = plain_loop(soup, rays).closest;
  OpenclSpy spy;
  std::uint64_t call = 0;
  for (bool failed = true; failed && !HasFailure(); ++call) {
    Mesh mesh(context(), soup);
    spy.fail(call, no_resources);
    try {
      mesh.update_vertices(soup);
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::device_failure);
    }
    failed = !spy.heal().empty();
    EXPECT_TRUE(same_bits(fetch(mesh.closest_hits(rays)), wanted)) << call;
  }
  EXPECT_GT(call, 10U);
}

// The heights differ by less than a float can hold.
TEST(Soups, KeepApartDoublesThatRoundAlike) {
  if (!context().device().has_double) GTEST_SKIP() << "the device has no doubles";
  std::vector<Double3> soup;
  std::vector<Double3> points;
  for (std::size_t i = 0; i < 1200; ++i) {
    const std::size_t layer = i / 4;
    const double z = 1 + static_cast<double>(layer) * 0x1p-40;
    append(soup, {{0, 0, z}, {1, 0, z}, {0, 1, z}});
    points.push_back({0.25, 0.25, z + 0x1p-42});
  }
  Mesh mesh(context(), soup, {.local_origin = Double3{}, .precision = Precision::float64});
  EXPECT_LT(bytes_to_a_triangle(mesh), 120);
  for (int round = 0; round < 2; ++round) {
    const ClosestPoints found = mesh.closest_points(points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_EQ(found.triangle[i], i / 4 * 4);
      ASSERT_EQ(found.distance[i], 0x1p-42);
    }
    mesh.update_vertices(0, View(soup).slice(0, 1));
  }
}

}  // namespace
}  // namespace kerf::test
