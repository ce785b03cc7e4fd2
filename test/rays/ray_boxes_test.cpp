// No box may hide a hit, even where the rounded t lies outside it or the box test overflows.

#include <cfloat>

#include "support/context.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

void expect_no_hit_hidden(const Grid& grid, const std::vector<float>& heights, const Rays& given) {
  const Soup soup = workloads::soup(triangulate(grid, heights));
  const Rays rays = with_tight_ranges(soup, given);
  const RayAnswers wanted = plain_loop(soup, rays);
  EXPECT_TRUE(same_bits(answers_of(Mesh(context(), soup), rays), wanted));
  EXPECT_TRUE(
      same_bits(answers_of(HeightField(context(), heights, grid, {Double3{}}), rays), wanted));
  const ForManyRays wide(ForManyRays::wide_trees);
  EXPECT_TRUE(same_bits(answers_of(Mesh(context(), soup), rays), wanted)) << "in a wide tree";
}

TEST(RayBoxes, HideNoHitAtAnyScale) {
  Dice dice(80);
  for (int scene = 0; scene < 40; ++scene) {
    const int scale = dice.whole(-140, 95);
    const int spread = std::array{0, 4, 25}.at(dice.below(3));
    const auto size = [&] {
      return std::ldexp(dice.real(1, 2), std::max(scale - dice.whole(0, spread), -147));
    };
    const Float3 sizes = {size(), -size(), size()};
    const Float3 shift = dice.point(std::array{0.0F, 5.0F, 1e5F}.at(dice.below(3)));
    const Grid grid{7, 6, {sizes[0], sizes[1]}, {shift[0] * sizes[0], shift[1] * sizes[1]}};
    std::vector<float> heights(grid.columns * grid.rows);
    for (float& z : heights) z = (shift[2] + static_cast<float>(dice.whole(0, 3))) * sizes[2];

    Rays rays = rays_at(workloads::soup(triangulate(grid, heights)), 60, scene);
    for (Ray& ray : rays) {
      // Slopes next to zero, and directions so long or short that t underflows or overflows.
      for (float& x : ray.direction) {
        if (x == 0 && dice.below(2) == 0) x = std::ldexp(sizes[0], -dice.whole(20, 70));
      }
      if (dice.below(2) == 0) continue;
      const int exponent = dice.whole(-145, 100) - scale;
      for (float& x : ray.direction) x = std::ldexp(x, exponent);
      ray.t_min = -endless;
      ray.t_max = endless;
    }
    SCOPED_TRACE(scene);
    expect_no_hit_hidden(grid, heights, rays);
  }
}

// Elevation files often mark a missing sample with the least float.
TEST(RayBoxes, HideNoHitBesideTheLargestFloats) {
  const Grid grid{20, 20, {1.0 / 19, 1.0 / 19}};
  std::vector<float> heights = workloads::terrain_heights(20, 0);
  Rays rays = rays_at(workloads::soup(triangulate(grid, heights)), 300);
  for (std::size_t i = 0; i < heights.size(); i += 23) heights[i] = i % 3 == 0 ? FLT_MAX : -FLT_MAX;
  expect_no_hit_hidden(grid, heights, rays);
}

}  // namespace
}  // namespace kerf::test
