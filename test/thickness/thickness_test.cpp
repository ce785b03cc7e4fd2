// Walls against bodies of known thickness, and against a loop over all triangles in extended
// precision.

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "conform/plain_distances.hpp"
#include "kerf/io/mesh_data.hpp"
#include "kerf/kerf.hpp"
#include "support/context.hpp"
#include "support/ray_scenes.hpp"
#include "thickness/wall_scenes.hpp"

namespace kerf::test {
namespace {

using Lengths = std::vector<float>;

Lengths walls_of(const Shell& shell, const ThicknessOptions& how = {}) {
  return Mesh(context(), shell, {.local_origin = Double3{}}).thickness(how).thickness.to_vector();
}

Context cramped_context() {
  ContextOptions limited = options();
  limited.memory_limit = 256 << 10;
  limited.chunk = 999;
  return Context(limited);
}

// For the triangles of add_block() with one cell a face.
Lengths block_walls(float x, float y, float z) { return {x, x, x, x, y, y, y, y, z, z, z, z}; }

// The largest difference of `count` walls from number `first` on.
double wall_error(const Lengths& walls, std::size_t first, std::size_t count, double wanted) {
  double error = 0;
  for (std::size_t i = first; i < first + count; ++i) {
    error = std::max(error, std::abs(walls.at(i) - wanted));
  }
  return error;
}

TEST(ThicknessSmall, APlateHasItsThreeSizes) {
  Shell plate;
  add_block(plate, {-3, 1, 7}, {6, 7, 7.25});
  const Walls walls = Mesh(context(), plate).thickness();
  EXPECT_EQ(walls.thickness.to_vector(), block_walls(9, 6, 0.25));
  for (std::size_t i = 0; i < 12; ++i) EXPECT_EQ(walls.opposite[i] / 2, (i / 2) ^ 1);
}

TEST(Thickness, HasNoOffsetAtAnyScale) {
  for (const float scale : {0x1p-40F, 1.0F, 0x1p40F}) {
    Shell foils;
    add_block(foils, {0, 0, 0}, {1024 * scale, 512 * scale, 0x1p-24 * scale});
    add_block(foils, {0, 0, scale}, {scale, scale, (1 + 0x1p-22) * scale});
    Lengths wanted = block_walls(1024 * scale, 512 * scale, 0x1p-24F * scale);
    append(wanted, block_walls(scale, scale, 0x1p-22F * scale));
    const Lengths walls = walls_of(foils);
    // The rims of the second are so narrow that their centres round onto an edge.
    EXPECT_EQ(Lengths(walls.begin(), walls.begin() + 12),
              Lengths(wanted.begin(), wanted.begin() + 12));
    EXPECT_EQ(wall_error(walls, 20, 4, wanted[20]), 0);
  }
}

TEST(Thickness, ATubeHasTheDistanceOfItsFacets) {
  constexpr int sides = 90;
  Shell tube;
  add_turned(tube, {{5, 0}, {5, 20}, {4.5, 20}, {4.5, 0}, {5, 0}}, sides);
  const Lengths walls = walls_of(posed(tube, {0.3, 1.1, 2}));
  const double wall = 0.5 * std::cos(std::numbers::pi / sides);
  for (std::size_t band = 0; band < 4; ++band) {
    EXPECT_LT(wall_error(walls, band * 2 * sides, 2 * sides, band % 2 == 0 ? wall : 20), 1e-5);
  }
}

TEST(Thickness, AHollowBallHasItsWallFromBothSides) {
  constexpr int sides = 64;
  Shell ball;
  add_ball(ball, 10, sides);
  add_ball(ball, -9, sides);
  // A facet is inside its sphere by up to the cosine of half its diagonal.
  const double thinnest = std::cos(std::numbers::sqrt2 * std::numbers::pi / sides);
  for (const double angle : {0, 30}) {
    Lengths walls = walls_of(ball, {.cone_angle = angle});
    EXPECT_EQ(std::erase(walls, endless), 4 * sides);
    EXPECT_GT(std::ranges::min(walls), thinnest - 1e-5);
    EXPECT_LT(std::ranges::max(walls), 1);
  }
}

// Its facets are uneven, and lie inside their cylinders by up to the sag of the longest chord.
TEST(Thickness, MeasuresARealTube) {
  const std::filesystem::path path = KERF_SHARED_DIR "/data/round.stl";
  if (!exists(path)) GTEST_SKIP() << path << " is absent";
  Soup soup(3 * std::size_t{1120});
  copy(io::read_mesh(path).vertices, soup);
  const Walls walls = Mesh(context(), soup).thickness();
  const auto on_end = [&](std::size_t i) {
    return soup[3 * i][2] == soup[3 * i + 1][2] && soup[3 * i][2] == soup[3 * i + 2][2];
  };
  double sag = 0;
  for (std::size_t i = 0; i < soup.size(); ++i) {
    const Float3 sum = step(soup[i], 1, soup[i / 3 * 3 + (i + 1) % 3]);
    if (on_end(i / 3)) continue;
    sag =
        std::max<double>(sag, std::hypot(soup[i][0], soup[i][1]) - std::hypot(sum[0], sum[1]) / 2);
  }
  ASSERT_LT(sag, 0.02);
  for (std::size_t i = 0; i < walls.size(); ++i) {
    EXPECT_NEAR(walls.thickness[i], on_end(i) ? 60.96 : 0.3048, sag) << i;
    EXPECT_NEAR(walls.thickness[i], reference_wall(soup, i).thickness, 1e-5) << i;
  }
}

TEST(Thickness, AgreesWithALoopInDoubles) {
  Soup soup = workloads::torus_soup(24, 12);
  append(soup, placed(soup, 0.8F, {0.2F, 0.1F, 0.15F}));
  Dice dice(70);
  for (int corner = 0; corner < 300; ++corner) soup.push_back(dice.point(2));
  const Walls walls = Mesh(context(), soup).thickness();
  for (std::size_t i = 0; i < walls.size(); ++i) {
    const double wanted = reference_wall(soup, i).thickness;
    EXPECT_EQ(walls.opposite[i] == miss, std::isinf(wanted)) << i;
    if (walls.thickness[i] == wanted) continue;
    EXPECT_NEAR(walls.thickness[i], wanted, 1e-5 + 1e-4 * wanted) << i;
  }
}

// A small block stands on a wide one, so either may have the coarser coordinates at the contact.
TEST(Thickness, BodiesInContactKeepTheirOwnWalls) {
  Dice dice(71);
  for (int round = 0; round < 60; ++round) {
    const double wide = round % 2 == 0 ? 30 : 900;
    const int cells = round % 3 == 0 ? 1 : 4;
    Shell bodies;
    add_block(bodies, {-wide / 2, -wide, -2}, {wide, wide / 2, 0}, cells);
    add_block(bodies, {-10, -10, 0}, {10, 10, 1}, 4);
    const Float3 angles = dice.point(round < 6 ? 0 : 3);
    const Float3 shift = dice.point(round % 4 < 2 ? 0 : 200);
    bodies = posed(bodies, {angles[0], angles[1], angles[2]}, {shift[0], shift[1], shift[2]});
    const std::size_t face = std::size_t{2} * cells * cells;
    for (const double angle : {0, 50}) {
      const Lengths walls = walls_of(bodies, {.cone_angle = angle});
      EXPECT_LT(wall_error(walls, 4 * face, 2 * face, 2), 1e-3) << round;
      EXPECT_LT(wall_error(walls, 6 * face + 128, 64, 1), 1e-3) << round;
    }
  }
}

// As in a file whose numbers were floats before they were written in full, or to fewer digits.
TEST(Thickness, ContactsFarFromZeroHoldHoweverTheNumbersWereWritten) {
  Dice dice(72);
  for (int round = 0; round < 36; ++round) {
    Shell bodies;
    add_block(bodies, {0, 0, 0}, {30, 40, 10}, 2);
    add_block(bodies, {3, 5, 10}, {23, 35, 14}, 2);
    const Float3 angles = dice.point(3);
    const double far = round % 2 == 0 ? 20'000 : -900;
    bodies = posed(bodies, {angles[0], angles[1], angles[2]}, {far, far / 2, far});
    for (Double3& point : bodies) {
      for (double& x : point) {
        std::stringstream text;
        if (round % 9 == 8) text << std::fixed;
        text << std::setprecision(std::array{17, 9, 7, 17, 8, 7, 10, 9, 3}.at(round % 9))
             << static_cast<float>(x);
        text >> x;
      }
    }
    const Precision precision = round % 4 < 2 ? Precision::float32 : Precision::float64;
    const Lengths walls =
        Mesh(context(), bodies, {.precision = precision}).thickness().thickness.to_vector();
    EXPECT_LT(wall_error(walls, 32, 16, 10), 0.03) << round;
    EXPECT_LT(wall_error(walls, 80, 16, 4), 0.03) << round;
  }
}

// Floats match these numbers too, but they were drawn so and not rounded.
TEST(Thickness, RoundNumbersFarFromZeroKeepTheirThinWalls) {
  for (const auto& [length, unit] : {Double2{50.5, 1}, {3000, 1}, {50.5, 0.25}, {300, 0.25}}) {
    Shell wall;
    add_block(wall, {0, 0, 0}, {length, unit, 3});
    for (Double3& p : wall) p = {451'200 + p[0] - p[1], 206'300 + p[0] + p[1], p[2]};
    const Lengths walls = Mesh(context(), wall).thickness().thickness.to_vector();
    EXPECT_LT(wall_error(walls, 4, 4, unit * std::numbers::sqrt2), 1e-3) << length;
  }
}

TEST(Thickness, FacesThatOverlapByARoundingAreInContact) {
  for (const auto& [top, bottom] : {Double2{0.3F, std::nextafter(0.3F, 0.0F)}, Double2{6e-17, 0}}) {
    Shell bodies;
    add_block(bodies, {0, 0, -1}, {1, 1, top});
    add_block(bodies, {0, 0, bottom}, {1, 1, 2});
    const Lengths walls = walls_of(bodies);
    EXPECT_LT(wall_error(walls, 10, 2, top + 1), 1e-6);
    EXPECT_LT(wall_error(walls, 20, 2, 2 - bottom), 1e-6);
  }
}

TEST(Thickness, CopiesOfAFaceChangeNothing) {
  Shell shell;
  add_block(shell, {0, 0, 0}, {3, 2, 1});
  shell = posed(shell, {1, 2, 3});
  const Walls once = Mesh(context(), shell).thickness();
  append(shell, Shell(shell));
  const Walls twice = Mesh(context(), shell).thickness();
  for (std::size_t i = 0; i < 24; ++i) {
    EXPECT_EQ(twice.thickness[i], once.thickness[i % 12]);
    EXPECT_EQ(twice.opposite[i], once.opposite[i % 12]);
  }
}

TEST(Thickness, IsInfiniteWithNothingBehindOrNoArea) {
  Shell shell;
  add_block(shell, {-9, -9, -9}, {9, 9, 9});
  append(shell, {{0, 0, 0}, {1, 1, 1}, {3, 3, 3}, {0, 0, 0}, {1, 0, 0}, {0, NAN, 0}});
  append(shell, {{0, 0, 10}, {0, 1, 10}, {1, 0, 10}});
  const Walls walls = Mesh(context(), shell).thickness({.cone_angle = 10});
  for (std::size_t i = 0; i < 15; ++i) {
    EXPECT_EQ(walls.thickness[i], i < 12 ? 18 : endless);
    EXPECT_EQ(walls.opposite[i] == miss, i >= 12);
  }
  EXPECT_EQ(Mesh(context(), Shell()).thickness().size(), 0);
}

// The far side of a wedge is nearest at the wedge's angle from the normal, whichever way it leans.
TEST(Thickness, AConeFindsTheNearSideOfAWedge) {
  constexpr double lean = 40 * std::numbers::pi / 180;
  Shell wedge = {{-1, -1, 0}, {2, -1, 0}, {-1, 2, 0}};
  append(wedge, posed({{-99, -99, 0}, {-99, 200, 0}, {200, -99, 0}}, {lean, 0, 0}, {0, 0, -1}));
  for (const double angle : {0, 15, 30, 40, 89}) {
    const double missed = std::max(lean - angle * std::numbers::pi / 180, 0.0);
    const double nearest = std::cos(lean) / std::cos(missed);
    for (const double turn : {0, 1, 2, 3, 4, 5}) {
      const float wall = walls_of(posed(wedge, {0, 0, turn}), {angle, 1024})[0];
      EXPECT_GT(wall, nearest - 1e-4) << angle;
      EXPECT_LT(wall, nearest + 5e-3) << angle;
    }
  }
  EXPECT_EQ(walls_of(wedge, {30, 1}), walls_of(wedge));
}

TEST(Thickness, HiddenBodiesAreNeitherMeasuredNorMet) {
  Shell bodies;
  add_block(bodies, {0, 0, 0}, {4, 4, 4});
  add_block(bodies, {-1, -1, 1}, {5, 5, 9});
  Mesh mesh(context(), bodies);
  std::vector<std::uint32_t> masks(12, 1);
  masks.resize(24, 2);
  mesh.set_masks(masks);
  EXPECT_EQ(mesh.thickness().thickness[10], 3);
  Lengths wanted = block_walls(4, 4, 4);
  wanted.resize(24, endless);
  EXPECT_EQ(mesh.thickness({.mask = 1}).thickness.to_vector(), wanted);
}

TEST(Thickness, KeepsAMicrometreAtSurveyCoordinates) {
  Shell part;
  add_block(part, {0, 0, 0}, {0.01, 0.01, 0.001234});
  const Mesh mesh(context(), posed(part, {1, 2, 3}, {500000, 4000000, 100}));
  EXPECT_LT(wall_error(mesh.thickness().thickness.to_vector(), 8, 4, 0.001234), 1e-8);
}

// Foils of a micrometre lie on each other, tilted, at the far end of a kilometre.
TEST(Thickness, AMeshOfDoublesKeepsAMicrometreInAKilometre) {
  if (!context().device().has_double) GTEST_SKIP() << "the device has no doubles";
  Shell plant;
  add_block(plant, {1000, 0, 0}, {1001, 1, 1e-6}, 9);
  add_block(plant, {1000, 0, 1e-6}, {1001, 1, 3e-6}, 16);
  add_block(plant, {0, 0, 0}, {1, 1, 1});
  plant = posed(plant, {1, 2, 3});
  const MeshOptions of_doubles{.precision = Precision::float64};
  const Lengths walls = Mesh(context(), plant, of_doubles).thickness({20, 3}).thickness.to_vector();
  EXPECT_LT(wall_error(walls, 648, 324, 1e-6), 1e-11);
  EXPECT_LT(wall_error(walls, 972 + 2048, 1024, 2e-6), 1e-11);
  const Mesh pieces(cramped_context(), plant, of_doubles);
  EXPECT_EQ(pieces.device_bytes(), 0);
  EXPECT_EQ(pieces.thickness({20, 3}).thickness.to_vector(), walls);
}

TEST(Thickness, HasTheSameBitsInPiecesBatchesAndAnyMemory) {
  const Context small = cramped_context();
  Walls walls(small, Memory::device);
  for (const std::size_t rings : {20, 100}) {
    const Soup soup = shuffled(workloads::torus_soup(rings, 20));
    std::vector<std::uint32_t> masks(soup.size() / 3, 1);
    for (std::size_t i = 0; i < masks.size(); i += 7) masks[i] = 2;
    const ThicknessOptions how{.cone_angle = 25, .rays = 9, .mask = 1};
    Mesh whole(context(), placed(soup, 2), {.purpose = Purpose::update});
    whole.update_vertices(soup);
    whole.set_masks(masks);
    const Walls wanted = whole.thickness(how);

    Mesh mesh(small, soup);
    mesh.set_masks(masks);
    EXPECT_EQ(mesh.device_bytes() == 0, rings == 100);
    mesh.thickness_async(walls, how).wait();
    EXPECT_EQ(walls.thickness.to_vector(), wanted.thickness.to_vector());
    EXPECT_EQ(walls.opposite.to_vector(), wanted.opposite.to_vector());
  }
}

TEST(Thickness, HasTheSameBitsInBothVariants) {
  Shell bodies;
  add_block(bodies, {0, 0, 0}, {3, 2, 1}, 2);
  add_block(bodies, {0, 0, 1}, {3, 2, 5}, 3);
  bodies = posed(bodies, {1, 2, 3});
  EXPECT_EQ(Mesh(other_variants(), bodies).thickness().thickness.to_vector(), walls_of(bodies));
}

TEST(Thickness, RefusesAConeThatIsNone) {
  for (const double angle : {-1.0, 90.0, double{NAN}}) {
    EXPECT_TRUE(refused("below 90 degrees", [&] { walls_of({}, {.cone_angle = angle}); }));
  }
  for (const std::uint32_t rays : {0, 1025}) {
    EXPECT_TRUE(refused("1 to 1024 rays", [&] { walls_of({}, {10, rays}); }));
  }
}

}  // namespace
}  // namespace kerf::test
