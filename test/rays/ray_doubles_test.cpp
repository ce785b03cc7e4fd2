// Meshes of Precision::float64, against exact integers.

#include <bit>
#include <cfloat>
#include <cmath>
#include <tuple>

#include "kerf/kerf.hpp"
#include "rays/exact_rays.hpp"
#include "runtime/access.hpp"
#include "runtime/runtime.hpp"
#include "support/context.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

using DoubleSoup = std::vector<Double3>;
using DoubleRays = std::vector<DoubleRay>;

constexpr MeshOptions in_doubles{.precision = Precision::float64};

// With all 53 bits in use.
Double3 fine_point(Dice& dice, double size) {
  const Float3 high = dice.point(1);
  const Float3 low = dice.point(1);
  Double3 p{};
  for (std::size_t k = 0; k < 3; ++k) p[k] = size * (high[k] + low[k] * 1.1e-7);
  return p;
}

Double3 fine_step(const Double3& p, double factor, const Double3& q) {
  return {p[0] + factor * q[0], p[1] + factor * q[1], p[2] + factor * q[2]};
}

DoubleSoup widened(const Soup& soup, double factor = 1, const Double3& shift = {}) {
  DoubleSoup wide;
  for (const Float3& p : soup) wide.push_back(fine_step(shift, factor, {p[0], p[1], p[2]}));
  return wide;
}

// Through corners exactly, through edges and faces up to a rounding, and in the planes of faces.
DoubleRays fine_rays_at(const DoubleSoup& soup, std::size_t count, double distance) {
  Dice dice(40);
  DoubleRays rays(count);
  for (DoubleRay& ray : rays) {
    const Double3* p = &soup[3 * dice.below(soup.size() / 3)];
    const Double3 edge = fine_step(p[1], -1, p[0]);
    const Double3 middle = fine_step(p[0], 0.5, edge);
    const Double3 inside = fine_step(middle, 0.3, fine_step(p[2], -1, middle));
    const Double3 target = std::array{p[0], middle, inside}.at(dice.below(3));
    Double3 along_axis{};
    along_axis.at(dice.below(3)) = distance;
    ray.direction = std::array{fine_point(dice, distance), along_axis, edge}.at(dice.below(3));
    ray.origin = fine_step(target, dice.whole(-2, 0), ray.direction);
  }
  return rays;
}

// The point at t must be within a few units of the triangle's plane and of the reported point.
void expect_fine_hit(const Hit& hit, const Double3* corners, const BigTriangle& triangle,
                     const DoubleRay& ray) {
  double reach = 0;
  double size = 0;
  double speed = 1;
  for (std::size_t k = 0; k < 9; ++k) {
    reach = std::max(reach, std::abs(corners[k / 3][k % 3] - ray.origin[k % 3]));
    size = std::max(size, std::abs(corners[k / 3][k % 3]));
    speed = std::max(speed, std::abs(ray.direction[k % 3]));
  }
  const double unit = 8 * (reach * DBL_EPSILON + DBL_TRUE_MIN * speed);
  mpq_class height;
  for (std::size_t k = 0; k < 3; ++k) {
    const mpq_class at = ray.origin[k] + mpq_class(hit.t_double) * ray.direction[k];
    height += (at - corners[0][k]) * triangle.normal.at(k);
    ASSERT_TRUE(abs(at - hit.point[k]) <= unit + 3 * size * DBL_EPSILON) << describe(hit);
    const double by_weights =
        (1.0 - hit.u - hit.v) * corners[0][k] + hit.u * corners[1][k] + hit.v * corners[2][k];
    ASSERT_NEAR(by_weights, hit.point[k], 4 * size * FLT_EPSILON + unit);
  }
  ASSERT_TRUE(height * height <= mpq_class(unit) * unit * big_dot(triangle.normal, triangle.normal))
      << describe(hit);
  ASSERT_EQ(hit.t, static_cast<float>(hit.t_double));
}

// Casts whole lines, and a neighbour of each that differs by one unit in the last place. Returns
// how many hits were merged away.
std::size_t expect_exact_in_doubles(const DoubleSoup& soup, DoubleRays rays) {
  Dice dice(41);
  for (DoubleRay ray : DoubleRays(rays)) {
    double& x = ray.origin.at(dice.below(3));
    x = std::nextafter(x, dice.below(2) == 0 ? DBL_MAX : -DBL_MAX);
    rays.push_back(ray);
  }
  for (DoubleRay& ray : rays) ray.t_min = -endless;
  const Mesh mesh(context(), soup, in_doubles);
  const RayAnswers got = answers_of(mesh, rays);
  EXPECT_GT(hit_count(got.all), rays.size() / 10);
  EXPECT_TRUE(same_bits(fetch(Mesh(other_variants(), soup, in_doubles).all_hits(rays)), got.all));

  std::vector<BigTriangle> triangles;
  for (std::size_t i = 0; i < soup.size(); i += 3) triangles.emplace_back(&soup[i]);
  DoubleRays tight;
  std::vector<Hit> firsts;
  for (std::size_t i = 0; i < rays.size() && !testing::Test::HasFailure(); ++i) {
    SCOPED_TRACE(i);
    const ExactLine line = exact_line(soup, triangles, rays[i]);
    const std::vector<Hit>& touched = got.touched.at(i);
    EXPECT_EQ(sorted_triangles(touched), line.met);
    EXPECT_EQ(sorted_triangles(got.all.at(i)), line.merged);
    EXPECT_EQ(got.any.at(i) != 0, !line.met.empty());
    EXPECT_TRUE(std::ranges::is_sorted(
        touched, {}, [](const Hit& hit) { return std::pair(hit.t_double, hit.triangle); }));
    EXPECT_EQ(got.closest.at(i).triangle, touched.empty() ? miss : touched[0].triangle);
    if (testing::Test::HasFailure()) break;
    for (const Hit& hit : touched) {
      const auto meeting = std::ranges::find(line.meetings, hit.triangle, &Meeting::triangle);
      EXPECT_EQ(hit.side, meeting->side);
      expect_fine_hit(hit, &soup[3 * std::size_t{hit.triangle}], triangles[hit.triangle], rays[i]);
      tight.push_back({rays[i].origin, rays[i].direction, hit.t_double, hit.t_double});
      firsts.push_back(*std::ranges::find(touched, hit.t_double, &Hit::t_double));
    }
  }
  // No box may hide a hit from a ray whose range is that t alone.
  EXPECT_TRUE(same_bits(fetch(mesh.closest_hits(tight)), firsts));
  return hit_count(got.touched) - hit_count(got.all);
}

// With whole coordinates from -2 to 2, most of what can coincide does.
TEST(DoubleRays, AreExactOnLatticesOfAnyScale) {
  const std::vector<std::array<int, 4>> scales = {
      {0, 0, 0, 0},          {0, 0, 0, -900},       {0, 0, 0, 900},           {120, 120, 120, 0},
      {-140, -140, -140, 0}, {-480, -480, -480, 0}, {-1074, -1074, -1074, 0}, {-1074, 120, 0, 0},
      {-60, 0, 60, 0}};
  for (const std::array<int, 4>& exponents : scales) {
    SCOPED_TRACE(testing::PrintToString(exponents));
    Dice dice(2000 + exponents[0] + exponents[3]);
    const auto point = [&](int more) {
      Double3 p{};
      for (std::size_t k = 0; k < 3; ++k)
        p[k] = std::ldexp(dice.whole(-2, 2), exponents.at(k) + more);
      return p;
    };
    DoubleSoup corners(14);
    std::ranges::generate(corners, [&] { return point(0); });
    DoubleSoup soup(90);
    std::ranges::generate(soup, [&] { return corners[dice.below(corners.size())]; });
    DoubleRays rays(120);
    std::ranges::generate(rays, [&] { return DoubleRay{point(0), point(exponents[3])}; });
    EXPECT_GT(expect_exact_in_doubles(soup, rays), 5U);
  }
}

TEST(DoubleRays, AreExactAtVerticesThatUseEveryBit) {
  const Soup torus = workloads::torus_soup(6, 4);
  for (const Double3& site : {Double3{0.1, 0.7, 3.3}, Double3{500'000.1, 4e6, 100}}) {
    const DoubleSoup soup = widened(torus, 1.1, site);
    EXPECT_GT(expect_exact_in_doubles(soup, fine_rays_at(soup, 300, 3)), 50U);
  }
  const DoubleSoup soup = widened(torus, 1.1);
  for (const double distance : {1e9, 1e45, 1e300}) {
    DoubleRays rays = fine_rays_at(soup, 100, distance);
    EXPECT_GT(expect_exact_in_doubles(soup, rays), 10U) << distance;
  }
}

// The floats of the tree are 60 micrometres apart here, so these parts round to a point or two.
TEST(DoubleRays, FindPartsThatTheTreeCannotTellApart) {
  const Soup torus = workloads::torus_soup(5, 4);
  DoubleSoup soup = widened(torus, 1e-6, {1000.0000301, -700.3, 900.7});
  append(soup, widened(torus, 3e-5, {-1000.1, 700.3, 0}));
  expect_exact_in_doubles(soup, fine_rays_at(soup, 300, 1e-6));
}

TEST(DoubleRays, AreExactWithRandomExponents) {
  for (const int spread : {30, 200, 1000}) {
    Dice dice(spread);
    const auto point = [&] {
      Double3 p = fine_point(dice, 1);
      for (double& x : p) x = std::ldexp(x, dice.whole(-spread, std::min(spread, 120)));
      return p;
    };
    DoubleSoup soup(60);
    std::ranges::generate(soup, point);
    DoubleRays rays(150);
    for (DoubleRay& ray : rays) {
      ray = {dice.below(2) == 0 ? point() : soup[dice.below(soup.size())], point()};
      ray.direction.at(dice.below(3)) = 1;
    }
    expect_exact_in_doubles(soup, rays);
  }
}

TEST(DoubleRays, HaveTheSameBitsEverywhere) {
  Dice dice(43);
  DoubleSoup soup(300);
  std::ranges::generate(soup, [&] { return fine_point(dice, 1); });
  std::uint64_t sum = 0;
  for (const Hit& hit :
       Mesh(context(), soup, in_doubles).all_hits(fine_rays_at(soup, 999, 2)).hits) {
    for (const double x :
         {hit.t_double, hit.point[0], hit.point[2], double{hit.u}, 1.0 * hit.triangle}) {
      sum = std::rotl(sum, 7) + std::bit_cast<std::uint64_t>(x);
    }
  }
  // The sum that PoCL gives, and so every device must.
  EXPECT_EQ(sum, 524653227854610661U);
}

// Two plates a micrometre apart, the upper one numbered last, and a third a kilometre below.
DoubleSoup plant_with_a_gap() {
  DoubleSoup soup;
  for (const double z : {0.0, 1000.0, 1000.000001}) append(soup, widened(sheets(1), 1, {0, 0, z}));
  return soup;
}

TEST(DoubleRaysSmall, ResolveAMicrometreInAKilometre) {
  // Through the plates' diagonals, and beside them.
  const DoubleRays rays = {{{0.5, 0.5, 1001}, {0, 0, -1}}, {{0.3, 0.6, 1001}, {0, 0, -1}}};
  for (const Context* each : {&context(), &other_variants()}) {
    const Mesh mesh(*each, plant_with_a_gap(), in_doubles);
    EXPECT_EQ(triangles_of(fetch(mesh.closest_hits(rays))), (std::vector<std::uint32_t>{4, 5}));
    EXPECT_EQ(mesh.any_hits(rays)[1], 1);
    const HitLists lists = mesh.all_hits(rays);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      ASSERT_EQ(lists[i].size(), 3);
      EXPECT_NEAR(lists[i][1].t_double - lists[i][0].t_double, 1e-6, 1e-12);
      EXPECT_EQ(lists[i][0].point[2], 1000.000001);
    }
  }
}

TEST(DoubleRays, FloatsCloseThatGap) {
  const DoubleRays rays = {{{0.3, 0.6, 1001}, {0, 0, -1}}};
  HitLists lists = Mesh(context(), plant_with_a_gap(), in_doubles).all_hits(rays);
  Mesh(context(), plant_with_a_gap()).all_hits(rays, lists);
  EXPECT_TRUE(lists.hits.t_double.empty());
  EXPECT_EQ(lists[0][0].t_double, 1);
  EXPECT_EQ(lists[0][1].t_double, 1);
}

TEST(DoubleRays, GiveTheSameBitsInPiecesAndAfterUpdates) {
  const Soup torus = shuffled(workloads::torus_soup(40, 25));
  DoubleSoup soup = widened(torus, 1.1, {1000.1, 0, 0});
  append(soup, widened(torus, 1.1 + 1e-9, {1000.1, 0, 0}));
  const DoubleRays rays = fine_rays_at(soup, 300, 3);
  soup[100][1] = NAN;
  soup[200][2] = 1e39;
  const MeshOptions placed{.local_origin = Double3{1000, 0, 0}, .precision = Precision::float64};
  const RayAnswers wanted = answers_of(Mesh(context(), soup, placed), rays);
  ASSERT_GT(hit_count(wanted.touched), hit_count(wanted.all) + 100);

  ContextOptions limited = options();
  limited.memory_limit = 512 << 10;
  const Context small(limited);
  std::vector<Triangle> triangles;
  for (std::uint32_t i = 0; i < soup.size(); i += 3) triangles.push_back({i, i + 1, i + 2});
  for (const Context* each : std::array<const Context*, 2>{&context(), &small}) {
    Mesh mesh(*each, Soup(soup.size()), triangles, in_doubles);
    ASSERT_EQ(mesh.device_bytes() == 0, each == &small);
    DoubleSoup partly = soup;
    std::fill_n(partly.begin() + 700, 900, Double3{});
    mesh.update_vertices_async(partly).wait();
    mesh.update_vertices(700, Array<Double3>(*each, Memory::device, View(soup).slice(700, 900)));
    EXPECT_EQ(mesh.non_finite_triangles(), 2);
    EXPECT_TRUE(same_bits(answers_of(mesh, rays), wanted));
  }
}

TEST(DoubleRays, TakeFloatsFiltersAndDeviceArrays) {
  Mesh mesh(context(), sheets(40), in_doubles);
  EXPECT_EQ(mesh.precision(), Precision::float64);
  const Array<Ray> rays(context(), Memory::device, Rays{ray_down(0.5F, 0.5F, 50), {}});
  const std::vector<std::uint32_t> ignore = {78, miss};
  HitLists lists(context(), Memory::device);
  mesh.all_hits(rays, lists, {.ignore = ignore});
  const HitsByRay hits = fetch(lists);
  ASSERT_EQ(hit_count(hits), 40);
  EXPECT_EQ(hits[0][0].triangle, 79);
  EXPECT_EQ(lists.hits.t_double.to_vector().back(), 50);

  mesh.assign(Soup{});
  EXPECT_EQ(mesh.closest_hits(rays).t_double.to_vector(), std::vector<double>(2, endless));
}

TEST(DoubleRays, AreRefusedByADeviceWithoutDoubles) {
  const Context lacking(options());
  const_cast<DeviceInfo&>(detail::Access::runtime(lacking)->device.info).has_double = false;
  EXPECT_TRUE(refused("cl_khr_fp64", [&] { Mesh(lacking, sheets(1), in_doubles); }));
}

// The default precision: a 10 mm block, sloped on top, at survey coordinates in metres.
TEST(LocalOrigin, AnswersASmallPartFarAwayToAMicrometre) {
  const Double3 site = {500'000, 4'000'000, 100};
  const auto top = [&](double x, double y) { return site[2] + 0.007 + 0.2 * x + 0.1 * y; };
  DoubleSoup soup = widened(sheets(1), 0.01, site);
  for (const Double3& p : widened(sheets(1), 0.01)) {
    soup.push_back({site[0] + p[0], site[1] + p[1], top(p[0], p[1])});
  }
  Dice dice(42);
  DoubleRays rays(200);
  for (DoubleRay& ray : rays) {
    ray = {fine_step(site, 1, {dice.real(1e-6F, 0.0099F), dice.real(1e-6F, 0.0099F), 1}),
           {0, 0, -1}};
  }
  const HitLists lists = Mesh(context(), soup).all_hits(rays);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Double3& from = rays[i].origin;
    const double z = top(from[0] - site[0], from[1] - site[1]);
    ASSERT_EQ(lists[i].size(), 2);
    EXPECT_NEAR(lists[i][0].t, from[2] - z, 1e-6);
    EXPECT_NEAR(lists[i][1].t, 1, 1e-6);
    const Double3 off = fine_step(lists[i][0].point, -1, {from[0], from[1], z});
    EXPECT_LT(std::hypot(off[0], off[1], off[2]), 1e-8);
  }
}

}  // namespace
}  // namespace kerf::test
