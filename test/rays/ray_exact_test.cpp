// Rays against a reference in exact integers, which shares no code or formula with the kernels.

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "rays/exact_rays.hpp"
#include "support/context.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

// The weights give a point of the triangle, and both `t` and `point` must be near that one.
testing::AssertionResult accurate(const Hit& hit, const Meeting& exact, const Float3* corners,
                                  const Ray& ray) {
  const std::array<double, 3> weights = {1.0 - hit.u - hit.v, hit.u, hit.v};
  if (!(hit.u >= 0 && hit.v >= 0 && weights[0] >= -2 * FLT_EPSILON) ||
      (!exact.weighs[0] && weights[0] > 2 * FLT_EPSILON) || (!exact.weighs[1] && hit.u != 0) ||
      (!exact.weighs[2] && hit.v != 0)) {
    return testing::AssertionFailure() << "wrong weights";
  }
  const auto from_origin = [&](std::size_t i, std::size_t k) {
    return double{corners[i][k]} - ray.origin[k];
  };
  double reach = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    reach = std::max(reach, std::hypot(from_origin(i, 0), from_origin(i, 1), from_origin(i, 2)));
  }
  for (std::size_t k = 0; k < 3; ++k) {
    double offset = 0;
    double point = 0;
    double size = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      offset += weights.at(i) * from_origin(i, k);
      point += weights.at(i) * corners[i][k];
      size = std::max<double>(size, std::abs(corners[i][k]));
    }
    const double along = ray.direction[k];
    const double unit = reach * FLT_EPSILON + FLT_TRUE_MIN * (1 + std::abs(along));
    if (const double error = std::abs(hit.t * along - offset) / unit; !(error <= 4)) {
      return testing::AssertionFailure() << "t is off by " << error << " units";
    }
    if (!(std::abs(hit.point[k] - point) <= 3 * (size * FLT_EPSILON + FLT_TRUE_MIN))) {
      return testing::AssertionFailure() << "the point is off";
    }
  }
  return testing::AssertionSuccess();
}

void expect_exact_line(const Soup& soup, const std::vector<BigTriangle>& triangles, const Ray& ray,
                       const std::vector<Hit>& all, const std::vector<Hit>& touched) {
  const auto [meetings, met, merged] = exact_line(soup, triangles, ray);
  ASSERT_EQ(sorted_triangles(touched), met) << describe(ray);
  ASSERT_EQ(sorted_triangles(all), merged) << describe(ray);
  for (const Hit& hit : touched) {
    const Meeting& exact = meetings[std::find(met.begin(), met.end(), hit.triangle) - met.begin()];
    ASSERT_EQ(hit.side, exact.side) << describe(ray);
    ASSERT_TRUE(accurate(hit, exact, &soup[3 * std::size_t{hit.triangle}], ray))
        << describe(ray) << '\n'
        << describe(hit);
  }
}

// Casts whole lines. Returns how many hits were merged away.
std::size_t expect_exact(const Soup& soup, Rays rays) {
  for (Ray& ray : rays) {
    ray.t_min = -endless;
    ray.t_max = endless;
  }
  const RayAnswers got = answers_of(Mesh(context(), soup), rays);
  EXPECT_TRUE(same_bits(got, plain_loop(soup, rays)));
  EXPECT_GT(hit_count(got.all), rays.size() / 10);
  std::vector<BigTriangle> triangles;
  for (std::size_t i = 0; i < soup.size(); i += 3) triangles.emplace_back(&soup[i]);
  for (std::size_t i = 0; i < rays.size() && !testing::Test::HasFailure(); ++i) {
    expect_exact_line(soup, triangles, rays[i], got.all.at(i), got.touched.at(i));
  }
  return hit_count(got.touched) - hit_count(got.all);
}

// Adds, for each ray, one that differs by one unit in the last place of one number.
Rays with_neighbours(Rays rays) {
  Dice dice(30);
  for (Ray ray : Rays(rays)) {
    const bool has_direction = ray.direction != Float3{};
    float& x = (has_direction && dice.below(2) == 0 ? ray.direction : ray.origin).at(dice.below(3));
    x = std::nextafter(x, dice.below(2) == 0 ? FLT_MAX : -FLT_MAX);
    rays.push_back(ray);
  }
  return rays;
}

// With whole coordinates from -2 to 2, most of what can coincide does. Each axis is then scaled by
// a power of two, and directions by another.
void expect_exact_on_lattice(const std::array<int, 3>& exponents, int direction_exponent = 0) {
  SCOPED_TRACE(testing::PrintToString(exponents) + " " + std::to_string(direction_exponent));
  Dice dice(1000 + exponents[0] + direction_exponent);
  const auto point = [&](int more) {
    Float3 p{};
    for (std::size_t k = 0; k < 3; ++k) {
      p[k] = std::ldexp(static_cast<float>(dice.whole(-2, 2)), exponents.at(k) + more);
    }
    return p;
  };
  Soup corners(14);
  for (Float3& corner : corners) corner = point(0);
  Soup soup(120);
  for (Float3& corner : soup) corner = corners[dice.below(corners.size())];
  Rays rays(300);
  for (Ray& ray : rays) ray = {point(0), point(direction_exponent)};
  EXPECT_GT(expect_exact(soup, with_neighbours(rays)), 20U);
}

TEST(ExactRays, OnALattice) {
  expect_exact_on_lattice({0, 0, 0});
  expect_exact_on_lattice({0, 0, 0}, -100);
  expect_exact_on_lattice({0, 0, 0}, 100);
}

TEST(ExactRays, WithTinyAndDenormalCoordinates) {
  for (const int e : {-149, -140, -126, -75, -51}) expect_exact_on_lattice({e, e, e});
  expect_exact_on_lattice({-149, -149, -149}, 149);
}

TEST(ExactRays, WithHugeCoordinates) {
  for (const int e : {42, 62, 64, 100, 124}) expect_exact_on_lattice({e, e, e});
}

TEST(ExactRays, WithAxesOfUnlikeScales) {
  expect_exact_on_lattice({-30, 0, 30});
  expect_exact_on_lattice({55, 0, -55});
  expect_exact_on_lattice({-149, 120, 0});
  expect_exact_on_lattice({-140, -140, 100});
}

TEST(ExactRays, OnAndBesideEdgesAndVertices) {
  const Soup soup = snapped(workloads::torus_soup(7, 5), 19);
  EXPECT_GT(expect_exact(soup, with_neighbours(rays_at(soup, 600))), 300U);
}

TEST(ExactRays, AtVerticesThatUseEveryBit) {
  const Soup soup = placed(workloads::torus_soup(7, 5), 1.1F, {0.1F, 0.7F, 3.3F});
  Rays rays;
  for (const Float3& corner : soup) append(rays, {{{}, corner}, {corner, {0.3F, -0.7F, 0.9F}}});
  EXPECT_GT(expect_exact(soup, with_neighbours(rays)), 300U);
}

// On the lattice these lie exactly in a plane; off it they graze it by a rounding.
TEST(ExactRays, InAndGrazingThePlanesOfFaces) {
  const Soup torus = workloads::torus_soup(5, 4);
  for (const Soup& soup : {snapped(torus, 14), torus, placed(torus, 1, {1000, -300, 70})}) {
    Dice dice(31);
    const auto eighths = [&](int low, int high) {
      return static_cast<float>(dice.whole(low, high)) / 8;
    };
    Rays rays(500);
    for (Ray& ray : rays) {
      const Float3* corners = &soup[3 * dice.below(soup.size() / 3)];
      const std::array weights = {eighths(-40, 40), eighths(-40, 40), eighths(0, 4), eighths(0, 4)};
      ray = ray_between(on_triangle(corners, weights[0], weights[1]),
                        on_triangle(corners, weights[2], weights[3]));
    }
    expect_exact(soup, with_neighbours(rays));
  }
}

TEST(ExactRays, OnSliversAndTrianglesWithoutArea) {
  Dice dice(32);
  Soup soup;
  for (int i = 0; i < 48; ++i) {
    const Float3 a = dice.point(1);
    const Float3 edge = dice.point(1);
    const Float3 middle = step(a, dice.real(0, 1), edge);
    append(soup, {a, step(a, 1, edge), step(middle, std::ldexp(1.0F, -8 - i / 2), dice.point(1))});
  }
  append(soup, {{0, 0, 0}, {1, 2, 3}, {3, 6, 9}, {1, 1, 1}, {1, 1, 1}, {0, 1, 0}});
  expect_exact(soup, with_neighbours(rays_at(soup, 1000)));
}

TEST(ExactRays, WithRandomExponents) {
  for (const int spread : {12, 40, 120}) {
    Dice dice(spread);
    const auto point = [&] {
      Float3 p = dice.point(1);
      for (float& x : p) x = std::ldexp(x, dice.whole(-spread, spread));
      return p;
    };
    Soup soup(90);
    for (Float3& corner : soup) corner = point();
    Rays rays(500);
    for (Ray& ray : rays) {
      ray = {dice.below(2) == 0 ? point() : soup[dice.below(soup.size())], point()};
      ray.direction.at(dice.below(3)) = 1;  // So that every t fits a float.
    }
    expect_exact(soup, with_neighbours(rays));
  }
}

}  // namespace
}  // namespace kerf::test
