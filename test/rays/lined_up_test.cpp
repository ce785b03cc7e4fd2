// The device's short cuts through the exact test, against the plain loop, which always uses
// multi-limb arithmetic.

#include <cmath>

#include "kerf/tune.hpp"
#include "support/context.hpp"
#include "support/ray_answers.hpp"

namespace kerf::test {
namespace {

constexpr std::size_t lined_cells = 8;

// Rough ground over a grid of unit cells. One height in `tiny_share` is next to nothing.
Soup rough_ground(std::uint64_t seed, std::size_t tiny_share) {
  Dice dice(seed);
  std::vector<float> heights((lined_cells + 1) * (lined_cells + 1));
  for (float& height : heights) {
    height = std::ldexp(dice.real(-1, 1), dice.below(tiny_share) == 1 ? dice.whole(-60, -25) : 0);
  }
  return workloads::soup(triangulate({lined_cells + 1, lined_cells + 1}, heights));
}

// Through vertices, edges and diagonals, and obliquely within the grid's planes.
Rays lined_up_rays(std::size_t count) {
  Dice dice(3);
  Rays rays;
  while (rays.size() < count) {
    const auto x = static_cast<float>(dice.below(lined_cells + 1));
    const auto y = static_cast<float>(dice.below(lined_cells + 1));
    const float shift = std::ldexp(static_cast<float>(dice.below(1024)), -10);
    const float down = -dice.real(0.1F, 3);
    const float z = dice.real(1, 2);
    append(rays, {{{x, y, z}, {0, 0, down}},
                  {{x + dice.real(0, 1), y, z}, {0, 0, down}},
                  {{x + shift, y + shift, -z}, {0, 0, -down}},
                  {{x + dice.real(0, 1), y, z}, {dice.real(-4, 4), 0, down}},
                  {{x, y + dice.real(0, 1), z}, {0, dice.real(-4, 4), down}},
                  {{x, y, z}, {shift, shift, down}}});
  }
  return rays;
}

TEST(LinedUpRays, AnswerAsThePlainLoopAtEveryScale) {
  for (const float scale : {1.0F, 0x1p-40F, 0x1p-70F, 0x1p60F, 0x1p90F}) {
    Rays rays = lined_up_rays(1200);
    for (Ray& ray : rays) ray.origin = step({}, scale, ray.origin);
    const RayAnswers answers = expect_plain_loop(placed(rough_ground(1, 4), scale), rays);
    EXPECT_GT(hit_count(answers.touched), hit_count(answers.all) + rays.size() / 2) << scale;
  }
}

TEST(LinedUpRaysSmall, AnswerAsThePlainLoop) {
  EXPECT_GT(hit_count(expect_plain_loop(rough_ground(2, 4), lined_up_rays(12)).all), 5U);
}

TEST(LinedUpRays, AlongAnAxisAreNotPutOff) {
  ContextOptions traced = options();
  traced.trace = true;
  Context own(traced);
  choose_kernels(own, {.few_rays = 0, .many_rays = 0});
  const Mesh mesh(own, rough_ground(4, 1));
  const Rays rays = lined_up_rays(600);
  Rays in_planes;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (i % 6 < 3) in_planes.push_back(rays[i]);
  }
  const auto second_launch = [&] {
    return own.trace().find("\"any_hits\",\"ph") != std::string::npos;
  };
  (void)mesh.any_hits(in_planes);
  EXPECT_FALSE(second_launch());
  (void)mesh.any_hits(rays);
  EXPECT_TRUE(second_launch());
}

}  // namespace
}  // namespace kerf::test
