// Rays of doubles from far away, against exact arithmetic on the same doubles.

#include "distances/distance_reference.hpp"
#include "rays/exact_rays.hpp"

namespace kerf::test {
namespace {

// Each passes through a point near zero, after `distance`. Every third starts nearby.
std::vector<DoubleRay> rays_from(double distance, std::size_t count) {
  Dice dice(41);
  std::vector<DoubleRay> rays(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Float3 through = dice.point(1.2F);
    const Float3 way = dice.point(1);
    for (std::size_t k = 0; k < 3; ++k) {
      rays[i].direction[k] = way[k] / 3.0;
      rays[i].origin[k] = through[k] - (i % 3 == 0 ? 9 : distance) * rays[i].direction[k];
    }
    if (i % 5 == 1) rays[i].t_min = distance;
    if (i % 5 == 2) rays[i].t_max = distance;
  }
  return rays;
}

void expect_exact_hits(const Surface& surface, const Soup& soup, double distance) {
  std::vector<BigTriangle> triangles;
  for (std::size_t i = 0; i < soup.size(); i += 3) {
    const auto wide = [&](std::size_t k) { return Double3{soup[k][0], soup[k][1], soup[k][2]}; };
    triangles.emplace_back(std::array{wide(i), wide(i + 1), wide(i + 2)}.data());
  }
  const std::vector<DoubleRay> rays = rays_from(distance, 45);
  const HitLists lists = surface.all_hits(rays);
  const Hits closest = surface.closest_hits(rays);
  const Array<std::uint8_t> any = surface.any_hits(rays);
  EXPECT_GT(lists.hits.size(), 10);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const BigPoint origin = big(rays[i].origin);
    const BigPoint direction = big(rays[i].direction);
    std::vector<std::pair<double, std::uint32_t>> wanted;
    for (std::uint32_t k = 0; k < triangles.size(); ++k) {
      const std::optional<Meeting> met = meet(origin, direction, triangles[k], k);
      const double t = met ? met->t.get_d() : NAN;
      const auto rounded = [](double number) { return static_cast<float>(number); };
      if (rounded(t) >= rounded(rays[i].t_min) && rounded(t) <= rounded(rays[i].t_max)) {
        wanted.emplace_back(t, k);
      }
    }
    std::sort(wanted.begin(), wanted.end());
    ASSERT_EQ(lists[i].size(), wanted.size()) << i;
    EXPECT_EQ(any[i], wanted.empty() ? 0 : 1) << i;
    EXPECT_EQ(closest[i].triangle, wanted.empty() ? miss : wanted[0].second) << i;
    EXPECT_EQ(closest[i].t, wanted.empty() ? endless : lists[i][0].t) << i;
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      const auto [t, triangle] = wanted[k];
      EXPECT_EQ(lists[i][k].triangle, triangle) << i;
      EXPECT_NEAR(lists[i][k].t, t, 1e-4 + 1e-7 * t) << i;
      EXPECT_NEAR(lists[i][k].point[0], rays[i].origin[0] + t * rays[i].direction[0], 1e-4) << i;
    }
  }
}

TEST(FarRays, MeetWhatTheirLinesDo) {
  const Soup soup = hollow_ball(2);
  for (const double distance : {1e4, 1.5e8, 1e11}) {
    expect_exact_hits(Mesh(context(), soup), soup, distance);
  }
  const Grid grid{4, 4, {1, 1}, {-1.5, -1.5}};
  const std::vector<float> heights{0, 1, 0, 1, 1, 0, -1, 0, 0, 1, 0, 1, -1, 0, 0, 0};
  expect_exact_hits(HeightField(context(), heights, grid),
                    workloads::soup(triangulate(grid, heights)), 1.5e8);
}

TEST(FarRays, TestTheirRangeByTheReportedT) {
  const Mesh mesh(context(), hollow_ball(2));
  for (const double distance : {100.0, 1.5e8}) {
    std::vector<DoubleRay> rays = rays_from(distance, 300);
    const Hits first = mesh.closest_hits(rays);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      if (first[i]) rays[i].t_min = rays[i].t_max = first[i].t;
    }
    EXPECT_EQ(mesh.closest_hits(rays).t.to_vector(), first.t.to_vector());
    for (DoubleRay& ray : rays) {
      if (ray.t_min == ray.t_max)
        ray.t_min = ray.t_max = std::nextafter(static_cast<float>(ray.t_max), 0.0F);
    }
    const Hits before = mesh.closest_hits(rays);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      EXPECT_TRUE(!before[i] || before[i].t == rays[i].t_max) << i;
    }
  }
}

TEST(FarRays, HaveTheSameBitsInPiecesAndInDeviceMemory) {
  const Soup soup = hollow_ball(12);
  const std::vector<DoubleRay> rays = rays_from(1.5e8, 200);
  const HitLists wanted = Mesh(context(), soup).all_hits(rays);
  const Context small = piecewise_context();
  const Mesh pieces(small, soup);
  ASSERT_EQ(pieces.device_bytes(), 0);
  const Array<DoubleRay> on_device(small, Memory::device, rays);
  HitLists found(small, Memory::device);
  pieces.all_hits(on_device, found);
  EXPECT_EQ(found.hits.t.to_vector(), wanted.hits.t.to_vector());
  EXPECT_EQ(found.hits.point.to_vector(), wanted.hits.point.to_vector());
}

TEST(FarRays, ThatAreBadStillMissAlone) {
  const Mesh mesh(context(), box_between({-1, -1, -1}, {1, 1, 1}));
  const std::vector<DoubleRay> rays{{{0, 0.5, 1e9}, {0, 0, -2}}, {{0, NAN, 1e9}, {0, 0, -1}},
                                    {{0, 0, 1e9}, {0, 0, 0}},    {{0, 0, 1e9}, {0, 0, -1}, 2e9, 1},
                                    {{0, 0, 1e9}, {0, 0, 1}},    {{0, 0, HUGE_VAL}, {0, 0, -1}},
                                    {{0, 0, 1e300}, {0, 0, -1}}};
  const Hits hits = mesh.closest_hits(rays);
  EXPECT_EQ(hits[0].point, (Double3{0, 0.5, 1}));
  EXPECT_EQ(hits[0].t, 5e8F);
  for (std::size_t i = 1; i < rays.size(); ++i) EXPECT_FALSE(hits[i]) << i;
}

}  // namespace
}  // namespace kerf::test
