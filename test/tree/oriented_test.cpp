// Oriented boxes: which meshes get them, and that they hide nothing from any query.

#include <cfloat>

#include "bench/tubes.hpp"
#include "distances/distance_reference.hpp"
#include "support/call.hpp"
#include "support/mesh_state.hpp"
#include "support/ray_answers.hpp"

namespace kerf::test {
namespace {

bool is_oriented(const Mesh& mesh) {
  detail::MeshState& state = state_of(mesh);
  bool all = true;
  state.run_query("test", [&](detail::Call& call) {
    state.for_each_view(call, ~0U, [&](const detail::MeshView& view) {
      all = all && (view.oriented() || view.triangle_count() < 128);
    });
  });
  return all;
}

workloads::Turn any_turn(Dice& dice) { return {dice.real(0, 7), dice.real(0, 7)}; }

// Closed tubes of about `length` times their radius, each in a direction of its own.
Soup random_tubes(Dice& dice, double length, float away) {
  const Float3 site = dice.point(away);
  Soup soup;
  for (int tube = 0; tube < 4; ++tube) {
    const std::size_t sides = 9 + dice.below(12);
    const Soup turned =
        any_turn(dice).rounded(workloads::tube(1, length * dice.real(0.5F, 1), sides));
    append(soup, placed(turned, 1, step(site, 1, dice.point(5))));
  }
  return soup;
}

void expect_plain_points(const Mesh& mesh, const Soup& soup, const Soup& points) {
  const ClosestPoints found = mesh.closest_points(points);
  const std::vector<ClosestPoint> wanted = plain_closest(soup, points, endless);
  for (std::size_t i = 0; i < points.size(); ++i) {
    ASSERT_EQ(found.triangle[i], wanted[i].triangle) << i;
    ASSERT_EQ(found.distance[i], wanted[i].distance) << i;
  }
}

void expect_plain_answers(const Mesh& mesh, const Soup& soup, std::uint64_t seed = 1) {
  const Rays rays = with_tight_ranges(soup, rays_at(soup, 150, seed));
  EXPECT_TRUE(same_bits(answers_of(mesh, rays), plain_loop(soup, rays)));
  expect_plain_points(mesh, soup, points_around(soup, 150));
}

TEST(OrientedBoxes, GoToTiltedSliversAlone) {
  const workloads::Turn square(0, 0);
  const workloads::Turn tilted(0.9, 0.6);
  const auto gets_them = [](const Soup& soup) { return is_oriented(Mesh(context(), soup)); };
  EXPECT_TRUE(gets_them(tilted.rounded(workloads::tube(10, 400, 256))));
  EXPECT_TRUE(gets_them(tilted.rounded(workloads::pipes(100))));
  EXPECT_TRUE(gets_them(square.rounded(workloads::pipes(100, true))));
  EXPECT_FALSE(gets_them(square.rounded(workloads::pipes(100))));
  EXPECT_FALSE(gets_them(workloads::torus_soup(100, 50)));

  Soup sparse;
  Dice dice(15);
  for (int i = 0; i < 50; ++i) {
    append(sparse, placed(tilted.rounded(workloads::tube(0.1, 10, 24)), 1, dice.point(1000)));
  }
  EXPECT_TRUE(gets_them(sparse));

  Soup plates = placed(sheets(200), 100);
  for (Float3& p : plates) p[2] /= 1000;
  EXPECT_FALSE(gets_them(plates));
  for (Float3& p : plates) p = tilted.rounded(Double3{p[0], p[1], p[2]});
  EXPECT_TRUE(gets_them(plates));
}

TEST(OrientedBoxes, HideNothingAtAnyRatioNearZeroOrFarFromIt) {
  Dice dice(16);
  int oriented = 0;
  for (int scene = 0; scene < 36; ++scene) {
    SCOPED_TRACE(scene);
    const double length = std::array{100.0, 1e4, 1e6}.at(scene % 3);
    const float away = std::array{0.0F, 1e3F, 1e6F}.at(scene / 3 % 3);
    const float scale = std::array{1.0F, 0x1p-50F, 0x1p30F, 0.001F}.at(scene / 9);
    const Soup soup = placed(random_tubes(dice, length, away), scale);
    const Mesh mesh(context(), soup);
    oriented += is_oriented(mesh) ? 1 : 0;
    expect_plain_answers(mesh, soup, scene);
  }
  EXPECT_EQ(oriented, 36);
}

TEST(OrientedBoxes, HideNothingBesideHugeAndBrokenTriangles) {
  Dice dice(17);
  const Soup sound = random_tubes(dice, 1000, 0);
  for (const float odd : {-FLT_MAX, 1e30F, 0x1p59F, endless, NAN}) {
    SCOPED_TRACE(odd);
    Soup soup = sound;
    for (int i = 0; i < 9; ++i) soup[dice.below(soup.size())][dice.below(3)] = odd;
    for (std::size_t i = 0; i < 30; ++i) soup[3 * i + 1] = soup[3 * i + i % 2 * 2];
    const Mesh mesh(context(), soup);
    EXPECT_TRUE(is_oriented(mesh));
    const Rays rays = rays_at(sound, 300);
    EXPECT_TRUE(same_bits(answers_of(mesh, rays), plain_loop(soup, rays)));
    expect_plain_points(mesh, soup, points_around(sound, 200));
  }
}

// The points are down to one float from a wall, where the sum of solid angles in double is sure.
TEST(OrientedBoxes, HideNoCrossingAndNoWall) {
  Dice dice(18);
  for (const float away : {0.0F, 1e3F}) {
    const Soup soup = random_tubes(dice, 300, away);
    Soup points = points_around(soup, 900);
    std::erase_if(points, [&](const Float3& p) { return reference_distance(p, soup) < 1e-6; });
    Flags wanted;
    for (const Float3& p : points) wanted.push_back(reference_winding(p, soup) > 0.5 ? 1 : 0);
    EXPECT_EQ(Mesh(context(), soup).inside(points).to_vector(), wanted);
  }
  const Soup tube = any_turn(dice).rounded(workloads::tube(1, 100, 51));
  const Mesh mesh(context(), tube);
  ASSERT_TRUE(is_oriented(mesh));
  const Walls walls = mesh.thickness();
  for (std::size_t i = 0; i < tube.size() / 3; ++i) {
    EXPECT_NEAR(walls.thickness[i], reference_wall(tube, i, 0, 1).thickness, 1e-3) << i;
  }
}

TEST(OrientedBoxes, FollowTheVertices) {
  for (const Purpose purpose : {Purpose::query, Purpose::update}) {
    const std::vector<Double3> rack = workloads::pipes(12);
    Mesh mesh(context(), workloads::Turn(0, 0).rounded(rack), {.purpose = purpose});
    for (const double angle : {0.6, 0.61, 0.0, 2.0}) {
      SCOPED_TRACE(angle);
      const Soup soup = workloads::Turn(angle, angle).rounded(rack);
      mesh.update_vertices(soup);
      EXPECT_EQ(is_oriented(mesh), angle != 0);
      expect_plain_answers(mesh, soup);
    }
  }
}

TEST(OrientedBoxes, GiveWayWhileMemoryIsShort) {
  ContextOptions limited = options();
  limited.memory_limit = 4U << 20;
  const Context small(limited);
  const Soup soup = workloads::Turn(0.9, 0.6).rounded(workloads::pipes(100));
  const Mesh mesh(small, soup);
  ASSERT_TRUE(is_oriented(mesh));
  const std::uint64_t with_them = mesh.device_bytes();
  {
    const Array<std::uint8_t> rest(small, Memory::device, limited.memory_limit - with_them + 1);
    EXPECT_LT(mesh.device_bytes(), with_them);
    expect_plain_points(mesh, soup, points_around(soup, 50));
    EXPECT_FALSE(is_oriented(mesh));
  }
  EXPECT_TRUE(is_oriented(mesh));

  error_of(ErrorCode::out_of_memory,
           [&] { (void)Array<std::uint8_t>(small, Memory::device, limited.memory_limit); });
  EXPECT_TRUE(is_oriented(mesh));
  expect_plain_answers(mesh, soup);
}

TEST(OrientedBoxes, GiveWayToAMeshThatWouldGoOutOfCore) {
  ContextOptions limited = options();
  limited.memory_limit = 4U << 20;
  const Context small(limited);
  const Mesh first(small, workloads::Turn(0.9, 0.6).rounded(workloads::pipes(100)));
  ASSERT_TRUE(is_oriented(first));
  // A soup's build takes 145 bytes a triangle.
  const std::size_t count = (limited.memory_limit - first.device_bytes()) / 145 + 1;
  Soup soup = workloads::torus_soup(200, 100);
  soup.resize(3 * count);
  EXPECT_NE(Mesh(small, soup).device_bytes(), 0U);
}

TEST(OrientedBoxes, ServeEachPieceOfAMesh) {
  const Soup soup = workloads::Turn(0.9, 0.6).rounded(workloads::pipes(20));
  const Mesh pieces(piecewise_context(), soup);
  ASSERT_EQ(pieces.device_bytes(), 0);
  EXPECT_TRUE(is_oriented(pieces));
  expect_plain_answers(pieces, soup);
}

// The tubes are far from the local origin, where floats cannot tell their sides apart.
TEST(OrientedBoxes, HideNothingInDoubles) {
  if (!context().device().has_double) GTEST_SKIP() << "the device has no doubles";
  Dice dice(19);
  const Soup soup = snapped(random_tubes(dice, 500, 0), 12);
  Rays rays;
  for (const Float3& p : snapped(points_around(soup, 400), 12)) {
    rays.push_back({p, snapped({dice.point(1)}, 12)[0], -endless});
  }
  const HitsByRay wanted = plain_loop(soup, rays).touched;
  std::vector<DoubleRay> far_rays;
  Soup origins;
  for (const auto& [o, d, t_min, t_max] : rays) {
    far_rays.push_back({moved_far_away({o})[0], {d[0], d[1], d[2]}, t_min, t_max});
    origins.push_back(o);
  }
  for (const Double3& origin : {far_away, Double3{}}) {
    const Mesh mesh(context(), moved_far_away(soup),
                    {.local_origin = origin, .precision = Precision::float64});
    EXPECT_TRUE(is_oriented(mesh));
    const HitsByRay found = fetch(mesh.touched_hits(far_rays));
    const ClosestPoints closest = mesh.closest_points(moved_far_away(origins));
    for (std::size_t i = 0; i < rays.size(); ++i) {
      EXPECT_TRUE(std::ranges::is_permutation(triangles_of(found[i]), triangles_of(wanted[i])))
          << i;
      EXPECT_NEAR(closest.distance[i], reference_distance(origins[i], soup), 1e-9) << i;
    }
  }
}

}  // namespace
}  // namespace kerf::test
