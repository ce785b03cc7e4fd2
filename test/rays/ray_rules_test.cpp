// The rules for rays, on scenes whose answers can be written down.

#include <algorithm>
#include <cfloat>
#include <utility>

#include "support/context.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

using TriangleNumbers = std::vector<std::uint32_t>;
using TsAndSides = std::vector<std::pair<float, int>>;

TsAndSides ts_and_sides(const std::vector<Hit>& hits) {
  TsAndSides pairs;
  for (const Hit& hit : hits) pairs.emplace_back(hit.t, hit.side);
  return pairs;
}

// From 0 to 1 along each axis, with normals that point outwards.
Soup unit_cube() {
  Soup soup;
  for (int axis = 0; axis < 3; ++axis) {
    Soup faces = sheets(2);
    std::reverse(faces.begin(), faces.begin() + 6);
    for (Float3& p : faces) std::rotate(p.begin(), p.begin() + axis, p.end());
    append(soup, faces);
  }
  return soup;
}

TEST(RayRules, FieldsOfAHitAndOfAMiss) {
  const Soup soup = {{0, 0, 1}, {4, 0, 1}, {0, 8, 1}};
  const Rays rays = {{{0, 1, 5}, {0, 0, -8}}, {{2, 2, 0}, {0, 0, 0.5F}}, ray_down(4, 4, 5)};
  EXPECT_TRUE(same_bits(expect_plain_loop(soup, rays).closest,
                        {{0, 0.5F, 0, 0.125F, 1, {0, 1, 1}},
                         {0, 2, 0.5F, 0.25F, -1, {2, 2, 1}},
                         {miss, endless, 0, 0, 0, {NAN, NAN, NAN}}}));
}

TEST(RayRules, SharedEdgesAndVerticesAreOneHitAndTheBorderIsHit) {
  const RayAnswers got =
      expect_plain_loop(sheets(1), {ray_down(0.5F, 0.5F), ray_down(1, 1), ray_down(0, 0.5F),
                                    ray_down(1, 0), ray_down(-FLT_TRUE_MIN, 0.5F)});
  const std::vector<TriangleNumbers> all = {{0}, {0}, {1}, {0}, {}};
  const std::vector<TriangleNumbers> touched = {{0, 1}, {0, 1}, {1}, {0}, {}};
  for (std::size_t i = 0; i < all.size(); ++i) {
    EXPECT_EQ(triangles_of(got.all[i]), all[i]) << i;
    EXPECT_EQ(triangles_of(got.touched[i]), touched[i]) << i;
  }
}

TEST(RayRules, BodiesInContactGiveAnExitAndAnEntry) {
  Soup soup = unit_cube();
  append(soup, placed(unit_cube(), 1, {0, 0, -1}));
  const RayAnswers got =
      expect_plain_loop(soup, {ray_down(0.5F, 0.25F, 2), ray_down(0.5F, 0.5F, 2)});
  for (const std::vector<Hit>& hits : got.all) {
    EXPECT_EQ(ts_and_sides(hits), (TsAndSides{{1, 1}, {2, -1}, {2, 1}, {3, -1}}));
  }
  EXPECT_EQ(got.touched[1].size(), 8U);
}

TEST(RayRules, AGrazedSilhouetteGivesBothSides) {
  const RayAnswers got =
      expect_plain_loop(unit_cube(), {{{0, 0.5F, 2}, {1, 0, -1}}, {{0, 0, 2}, {1, 1, -1}}});
  for (const std::vector<Hit>& hits : got.all) {
    EXPECT_EQ(ts_and_sides(hits), (TsAndSides{{1, 1}, {1, -1}}));
  }
}

TEST(RayRules, NoHitInThePlaneOrWithoutArea) {
  Soup soup = sheets(1);
  append(soup, {{2, 0, 0}, {3, 0, 0}, {5, 0, 0}, {7, 0, 0}, {7, 0, 0}, {7, 0, 0}});
  const Rays rays = {{{-1, 0.5F, 0}, {1, 0, 0}}, {{}, {1, 1, 0}}, ray_down(4, 0), ray_down(7, 0)};
  EXPECT_EQ(hit_count(expect_plain_loop(soup, rays).touched), 0U);
}

TEST(RayRules, WallsThatRoundToOneTStaySeparate) {
  const RayAnswers got = expect_plain_loop(sheets(3), {ray_down(0.5F, 0.5F, 0x1p30F)});
  EXPECT_EQ(triangles_of(got.all[0]), (TriangleNumbers{0, 2, 4}));
  EXPECT_EQ(got.all[0].front().t, got.all[0].back().t);
}

TEST(RayRules, AThousandSheetsAreHitInOrder) {
  const RayAnswers got =
      expect_plain_loop(sheets(1000), {ray_down(0.5F, 0.25F, 1000), ray_down(0.5F, 0.5F, 1000)});
  for (const std::vector<Hit>& hits : got.all) {
    ASSERT_EQ(hits.size(), 1000U);
    for (std::uint32_t k = 0; k < 1000; ++k) {
      ASSERT_EQ(hits[k].triangle, 2 * (999 - k));
      ASSERT_EQ(hits[k].t, static_cast<float>(k + 1));
    }
  }
  EXPECT_EQ(got.touched[1].size(), 2000U);
}

TEST(RayRules, TheRangeIncludesItsEndsAndMayBeNegative) {
  const std::vector<std::pair<Float2, TriangleNumbers>> cases = {
      {{0, endless}, {4, 6, 8}},
      {{-0.0F, 0}, {4}},
      {{FLT_TRUE_MIN, 2}, {6, 8}},
      {{-1, 1}, {2, 4, 6}},
      {{-endless, -1}, {0, 2}},
      {{-endless, endless}, {0, 2, 4, 6, 8}},
      {{1 + FLT_EPSILON, 2 - FLT_EPSILON}, {}},
      {{endless, endless}, {}},
      {{-endless, -endless}, {}}};
  Rays rays;
  for (const auto& [range, hit] : cases)
    rays.push_back({{0.5F, 0.25F, 2}, {0, 0, 1}, range[0], range[1]});
  const RayAnswers got = expect_plain_loop(sheets(5), rays);
  for (std::size_t i = 0; i < cases.size(); ++i)
    EXPECT_EQ(triangles_of(got.all[i]), cases[i].second);
}

TEST(RayRules, ABadRayMissesAlone) {
  const Ray good = ray_down(0.5F, 0.25F);
  Rays bad = {{good.origin, {0, -0.0F, 0}},
              {good.origin, good.direction, 2, 0.5F},
              {good.origin, good.direction, NAN, 2},
              {good.origin, good.direction, 0, NAN}};
  for (const float x : {NAN, endless, -endless}) {
    for (std::size_t k = 0; k < 3; ++k) {
      bad.emplace_back(good).origin.at(k) = x;
      bad.emplace_back(good).direction.at(k) = x;
    }
  }
  Rays rays;
  for (const Ray& ray : bad) append(rays, {ray, good});
  const RayAnswers got = expect_plain_loop(sheets(1), rays);
  for (std::size_t i = 0; i < rays.size(); ++i) EXPECT_EQ(got.any[i], i % 2) << describe(rays[i]);
}

TEST(RayRules, ScalingByAPowerOfTwoChangesNoBit) {
  const Soup soup = workloads::torus_soup(40, 20);
  const Rays rays = rays_at(soup, 2000);
  const RayAnswers unscaled = answers_of(Mesh(context(), soup), rays);
  for (const float factor : {0x1p-24F, 0x1p-20F, 2.0F, 0x1p23F, 0x1p40F}) {
    const auto scale = [&](auto& point) {
      for (auto& x : point) x *= factor;
    };
    Soup scaled_soup = soup;
    for (Float3& corner : scaled_soup) scale(corner);
    Rays scaled_rays = rays;
    for (Ray& ray : scaled_rays) {
      scale(ray.origin);
      scale(ray.direction);
    }
    RayAnswers wanted = unscaled;
    for (Hit& hit : wanted.closest) scale(hit.point);
    for (HitsByRay* lists : {&wanted.all, &wanted.touched}) {
      for (std::vector<Hit>& hits : *lists) {
        for (Hit& hit : hits) scale(hit.point);
      }
    }
    EXPECT_TRUE(same_bits(answers_of(Mesh(context(), scaled_soup), scaled_rays), wanted)) << factor;
  }
}

TEST(RayRules, RaysOfTheWrongShapeAreRefusedAndResultsKept) {
  const Mesh mesh(context(), sheets(1));
  RayResults results;
  results.cast(mesh, Rays{ray_down(0.5F, 0.25F)});
  const RayAnswers before = results.answers();
  const std::vector<std::array<float, 7>> seven(2);
  const std::vector<std::array<int, 6>> integers(2);
  EXPECT_TRUE(refused("6 or 8", [&] { mesh.closest_hits(seven, results.closest); }));
  EXPECT_TRUE(refused("6 or 8", [&] { mesh.any_hits(seven, results.any); }));
  EXPECT_TRUE(refused("floats or doubles", [&] { mesh.all_hits(integers, results.all); }));
  EXPECT_TRUE(refused("floats or doubles", [&] { mesh.touched_hits(integers, results.touched); }));
  EXPECT_TRUE(same_bits(results.answers(), before));

  const Array<Ray> foreign_rays(other_variants(), Memory::device, Rays(2));
  HitLists foreign_lists(other_variants(), Memory::device);
  EXPECT_TRUE(refused("context", [&] { (void)mesh.closest_hits(foreign_rays); }));
  EXPECT_TRUE(refused("context", [&] { mesh.all_hits(Rays(2), foreign_lists); }));
}

}  // namespace
}  // namespace kerf::test
