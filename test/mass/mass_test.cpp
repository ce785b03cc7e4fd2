// Mass properties against the formulas of boxes, tubes and balls, and against sums over cells.

#include <numbers>

#include "conform/cell_parts.hpp"
#include "conform/collision_scenes.hpp"
#include "distances/distance_reference.hpp"

namespace kerf::test::mass {
namespace {

using Points = std::vector<Double3>;
constexpr double pi = std::numbers::pi;

MassProperties upright(double area, double volume, const Double3& centroid,
                       const Double3& squares) {
  const auto [x, y, z] = squares;
  return {area,
          volume,
          centroid,
          {{{volume * (y + z), 0, 0}, {0, volume * (x + z), 0}, {0, 0, volume * (x + y)}}}};
}

void expect_mass(const MassProperties& found, const MassProperties& wanted, double share) {
  EXPECT_EQ(found.solid, wanted.solid);
  EXPECT_NEAR(found.area, wanted.area, share * wanted.area);
  EXPECT_NEAR(found.volume, wanted.volume, share * wanted.volume);
  for (std::size_t j = 0; j < 3; ++j) {
    EXPECT_NEAR(found.centroid[j], wanted.centroid[j], share * std::sqrt(wanted.area));
    for (std::size_t k = 0; k < 3; ++k) {
      EXPECT_NEAR(found.inertia[j][k], wanted.inertia[j][k], share * wanted.inertia[j][j]);
      EXPECT_EQ(found.inertia[j][k], found.inertia[k][j]);
    }
  }
}

// At zero and 5 km from it, on the host and in both precisions.
void expect_anywhere(Points soup, MassProperties wanted, double share) {
  for (const double shift : {0.0, 5000.0}) {
    for (Double3& p : soup) p = {p[0] + shift, p[1] - shift, p[2] + shift};
    const auto [x, y, z] = wanted.centroid;
    wanted.centroid = {x + shift, y - shift, z + shift};
    expect_mass(mass_properties(soup), wanted, share);
    expect_mass(Mesh(context(), soup, {.precision = Precision::float64}).mass_properties(), wanted,
                share);
    expect_mass(Mesh(context(), soup).mass_properties(), wanted, share + 3e-7);
  }
}

// A profile of radii and heights, turned about z.
Points revolved(const std::vector<Double2>& profile, int sides) {
  const auto at = [&](std::size_t k, int side) {
    const double angle = 2 * pi * (side % sides) / sides;
    return Double3{profile[k][0] * std::cos(angle), profile[k][0] * std::sin(angle), profile[k][1]};
  };
  Points soup;
  for (std::size_t k = 0; k + 1 < profile.size(); ++k) {
    for (int i = 0; i < sides; ++i) {
      append(soup,
             {at(k, i), at(k, i + 1), at(k + 1, i + 1), at(k, i), at(k + 1, i + 1), at(k + 1, i)});
    }
  }
  return soup;
}

TEST(Mass, OfABoxIsItsFormula) {
  expect_anywhere(box_between<double>({0, 0, 0}, {0.01, 0.02, 0.03}),
                  upright(22e-4, 6e-6, {0.005, 0.01, 0.015}, {1e-4 / 12, 4e-4 / 12, 9e-4 / 12}),
                  1e-9);
}

// Between regular polygons, whose formulas are exact.
TEST(Mass, OfATubeIsItsFormula) {
  constexpr int sides = 100;
  const double angle = 2 * pi / sides;
  const double section = sides * std::sin(angle) / 2 * (4 - 1);
  const double square = (2 + std::cos(angle)) / 12 * (4 + 1);
  expect_anywhere(revolved({{1, 0}, {2, 0}, {2, 7}, {1, 7}, {1, 0}}, sides),
                  upright(2 * section + 7 * 3 * 2 * sides * std::sin(angle / 2), 7 * section,
                          {0, 0, 3.5}, {square, square, 49.0 / 12}),
                  1e-11);
}

TEST(Mass, OfABallIsItsFormula) {
  std::vector<Double2> profile{{0, -1}};
  for (int k = 1; k < 128; ++k)
    profile.push_back({std::sin(pi * k / 128), -std::cos(pi * k / 128)});
  profile.push_back({0, 1});
  expect_anywhere(revolved(profile, 256), upright(4 * pi, 4 * pi / 3, {}, {0.2, 0.2, 0.2}), 5e-4);
}

TEST(Mass, IsTheSolidsHoweverItIsWound) {
  Soup sound = box_between({0, 0, 0}, {4, 4, 4});
  append(sound, inside_out(box_between({1, 1, 1}, {3, 3, 3})));
  constexpr double square = (1024 - 32) / 12.0 / 56;
  const MassProperties wanted = upright(120, 56, {2, 2, 2}, {square, square, square});
  Soup twice = sound;
  append(twice, sound);
  for (const Soup& soup : {sound, inside_out(sound), muddled(sound), two_sided(sound), twice}) {
    expect_mass(Mesh(context(), soup).mass_properties(), wanted, 1e-14);
    expect_mass(mass_properties(soup), wanted, 1e-14);
  }
}

TEST(Mass, OfARingOnAShoulderIsTheSumOfTheTwo) {
  Points soup = revolved({{0, 0}, {3, 0}, {3, 1}, {1, 1}, {1, 5}, {0, 5}}, 12);
  const Points ring = revolved({{1, 1}, {2, 1}, {2, 2}, {1, 2}, {1, 1}}, 12);
  const MassProperties wanted = mass_properties(soup) + mass_properties(ring);
  EXPECT_NEAR(wanted.volume, 3 * (9 + 4 + 3), 1e-12);
  append(soup, ring);
  expect_mass(mass_properties(soup), wanted, 1e-14);
  std::ranges::reverse(soup);
  expect_mass(Mesh(context(), soup).mass_properties(), wanted, 1e-6);
}

TEST(Mass, HasTheSameBitsInPieces) {
  const Soup soup = muddled(shuffled(hollow_ball(14)));
  const Mesh pieces(piecewise_context(), soup);
  ASSERT_EQ(pieces.device_bytes(), 0);
  expect_mass(pieces.mass_properties(), Mesh(context(), soup).mass_properties(), 0);
  expect_mass(pieces.mass_properties(), mass_properties(soup), 0);
}

TEST(MassSmall, OfOverlappingOpenMaskedAndEmptyMeshes) {
  Soup soup = box_between({0, 0, 0}, {2, 2, 2});
  append(soup, box_between({1, 1, 1}, {3, 3, 3}));
  append(soup, {{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}, {0, 0, 0}, {0, 0, 0}, {1e30F, 0, 0}});
  Mesh mesh(context(), soup);
  EXPECT_DOUBLE_EQ(mesh.mass_properties().volume, 16);
  std::vector<std::uint32_t> masks(10, 3);
  masks.resize(12, 2);
  masks.resize(26, 4);
  mesh.set_masks(masks);
  MassProperties found;
  mesh.mass_properties_async(found, {.mask = 2}).wait();
  expect_mass(found, upright(24, 8, {1, 1, 1}, {1 / 3.0, 1 / 3.0, 1 / 3.0}), 1e-14);

  // Without its lid, the box lacks the pyramid from there to the centroid of its area.
  found = mesh.mass_properties({.mask = 1});
  EXPECT_FALSE(found.solid);
  EXPECT_EQ(found.area, 20);
  EXPECT_DOUBLE_EQ(found.volume, 8 - 4 * 1.2 / 3);
  expect_mass(Mesh(context(), two_sided(sheets(1))).mass_properties(), {2, 0, {0.5, 0.5, 0}},
              1e-15);
  expect_mass(mesh.mass_properties({.mask = 0}), {}, 0);
  expect_mass(Mesh(context(), Soup()).mass_properties(), {}, 0);
  expect_mass(mass_properties(Soup()), {}, 0);
}

TEST(Mass, OfAnAssemblySumsItsVisibleInstances) {
  const conform::CellPart part = conform::CellPart::random(3, 1);
  Pose rounded = conform::slanted_pose({1, 1, 1}, {5000, 5020, 0});
  for (auto& row : rounded) {
    for (double& x : row) x = std::round(x * 1e6) / 1e6;
  }
  const std::vector<Pose> poses{conform::slanted_pose({-2, 2, 2}, {5000, 5000, 0}),
                                rounded,
                                {{{1, 2, 0, 4990}, {0, 3, 0.25, 5007}, {0, 0, -0.5, 3}}}};
  Assembly assembly(context());
  expect_mass(assembly.mass_properties(), {}, 0);
  const std::uint32_t sound = assembly.add_part(part.soup());
  const std::uint32_t inverted = assembly.add_part(inside_out(conform::rounded_soup(part.soup())));
  for (std::size_t i = 0; i < poses.size(); ++i) assembly.add(i == 1 ? inverted : sound, poses[i]);
  assembly.hide(assembly.add(sound));
  assembly.remove(assembly.add(sound));
  assembly.set_mask(assembly.add(sound), 2);
  expect_mass(assembly.mass_properties({.mask = 1}), part.mass(poses), 1e-11);
  expect_mass(mass_properties(part.soup(), {}, View(poses[0][0].data(), 3, 12, sizeof(Pose))),
              part.mass(poses), 1e-11);
}

TEST(Mass, OnTheHostRefusesWhatItCannotRead) {
  const Soup corners = sheets(1);
  EXPECT_THROW((void)mass_properties(corners, std::vector<Triangle>{{0, 1, 6}}), Error);
  EXPECT_THROW((void)mass_properties(View(corners).slice(0, 4)), Error);
  EXPECT_THROW((void)mass_properties(corners, {}, std::vector<double>(12)), Error);
  EXPECT_THROW((void)mass_properties(Array<Float3>(context(), Memory::device, corners)), Error);
}

}  // namespace
}  // namespace kerf::test::mass
