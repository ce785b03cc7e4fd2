// Random parts of unit cubes, which interlock. They are flush at most of their faces, and have
// cavities, loose shells and edges of four triangles.

#include <numbers>
#include <set>

#include "collisions/exact_pairs.hpp"
#include "collisions/pair_checks.hpp"

namespace kerf::test::collisions {
namespace {

using Cubes = std::set<std::array<int, 3>>;

std::vector<Double3> surface_of(const Cubes& cubes) {
  std::vector<Double3> soup;
  for (const auto& cube : cubes) {
    const auto [x, y, z] = cube;
    const std::vector<Double3> own =
        box_soup({{x - 1.0, y - 1.0, z - 1.0}, {1.0 * x, 1.0 * y, 1.0 * z}});
    for (std::ptrdiff_t face = 0; face < 6; ++face) {
      auto beyond = cube;
      beyond.at(face / 2) += face % 2 == 0 ? -1 : 1;
      if (!cubes.contains(beyond))
        soup.insert(soup.end(), own.begin() + 6 * face, own.begin() + 6 * (face + 1));
    }
  }
  return soup;
}

TEST(ClashPuzzles, TouchUntilOneIsPushedOrTheyShareACube) {
  constexpr double push = 1.0 / 64;
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(70 + seed);
    // So a push along x always drives the second into the first.
    std::array<Cubes, 2> cubes{Cubes{{1, 0, 0}}, Cubes{{0, 0, 0}}};
    for (int i = 2; i < 48; ++i) {
      if (dice.below(8) != 0) cubes.at(dice.below(2)).insert({i % 4, i / 4 % 4, i / 16});
    }
    const Pose drawn = seed % 2 == 0 ? identity_pose : random_turn(dice);
    const auto part = [&](const Cubes& own, double shift = 0) {
      return Placed{rounded_soup(in_world(drawn, surface_of(own))),
                    shift_by(posed(drawn, {shift, 0, 0}))};
    };
    const Placed first = part(cubes[0]);
    EXPECT_TRUE(clash_is(touch_at(), first, part(cubes[1])));
    EXPECT_TRUE(clash_is(overlap_of({push}), first, part(cubes[1], push)));
    EXPECT_TRUE(clash_is(touch_at(), first, part(cubes[1], push), {.tolerance = 1.1 * push}));
    cubes[1].insert(*std::next(cubes[0].begin(), dice.whole(0, 5)));
    EXPECT_TRUE(clash_is(overlap_of({1}), first, part(cubes[1]), {.tolerance = 0.5}));
  }
}

// One part of boxes that overlap, abut and bury each other, and the cubes that they fill.
struct BoxUnion {
  explicit BoxUnion(Dice& dice) {
    for (int i = 0; i < 5; ++i) {
      std::array<int, 3> low{};
      std::array<int, 3> high{};
      Box box{};
      for (std::size_t k = 0; k < 3; ++k) {
        box.low[k] = low[k] = dice.whole(0, 2);
        box.high[k] = high[k] = low[k] + dice.whole(1, 2);
      }
      append(soup, box_soup(box, dice.whole(1, 2)));
      for (int x = low[0]; x < high[0]; ++x) {
        for (int y = low[1]; y < high[1]; ++y) {
          for (int z = low[2]; z < high[2]; ++z) cubes.insert({x + 1, y + 1, z + 1});
        }
      }
    }
  }

  std::vector<Double3> soup;
  Cubes cubes;
};

TEST(ClashPuzzles, OfBoxesInOnePartAreThoseOfTheirUnion) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(90 + seed);
    const BoxUnion boxes(dice);
    const Pose drawn = seed % 2 == 0 ? identity_pose : random_turn(dice);
    const auto fault_against = [&](const std::vector<Double3>& other, const ClashOptions& options,
                                   const std::optional<Verdict>& known) {
      const HostAssembly shape{{rounded_soup(in_world(drawn, surface_of(boxes.cubes))),
                                rounded_soup(in_world(drawn, other))},
                               {{0, identity_pose}, {1, identity_pose}}};
      HostAssembly scene = shape;
      scene.parts[0] = rounded_soup(in_world(drawn, boxes.soup));
      if (known) return fault_in_pair(scene, shape, options, *known, 2e-5);
      const double depth = shape.build(context()).clashes().depth.to_vector().at(0);
      return fault_in_pair(scene, shape, options, overlap_of({depth, depth / 0.9}), 2e-5);
    };
    EXPECT_EQ(fault_against(box_soup({{-1, -1, -1}, {5, 5, 5}}), {.tolerance = 0.5}, {}), "");
    Cubes mould;
    for (int i = 0; i < 100; ++i) mould.insert({1 + i % 4, 1 + i / 4 % 5, 1 + i / 20});
    std::erase_if(mould, [&](const auto& cube) { return boxes.cubes.contains(cube); });
    EXPECT_EQ(fault_against(surface_of(mould), {}, touch_at()), "");
    mould.insert(*boxes.cubes.begin());
    EXPECT_EQ(fault_against(surface_of(mould), {}, overlap_of({1})), "");
  }
}

// No ball wider than an arm rests on a face.
TEST(ClashPuzzles, HoldABallByTheEdgesWhereSixArmsJoin) {
  Cubes cubes;
  for (int i = -2; i <= 2; ++i) cubes.insert({{i, 0, 0}, {0, i, 0}, {0, 0, i}});
  const Placed arms{rounded_soup(surface_of(cubes))};
  const Placed around{block({-5, -5, -5}, {5, 5, 5})};
  for (const double tolerance : {0.5, 1.05, 1.25}) {
    EXPECT_TRUE(clash_is(overlap_of({std::numbers::sqrt2}), around, arms, {.tolerance = tolerance}))
        << tolerance;
  }
  EXPECT_TRUE(clash_is(touch_at(), around, arms, {.tolerance = 1.42}));
}

}  // namespace
}  // namespace kerf::test::collisions
