// Least walls against bodies of known thickness, and against references in extended precision.

#include <algorithm>
#include <filesystem>

#include "conform/scenes.hpp"
#include "kerf/io/mesh_data.hpp"
#include "kerf/kerf.hpp"
#include "support/context.hpp"
#include "support/ray_scenes.hpp"
#include "thickness/wall_paths.hpp"

namespace kerf::test {
namespace {

using Widths = std::vector<double>;

Widths least_of(const Shell& shell, const LeastWallOptions& how = {}) {
  return Mesh(context(), shell).least_walls(how).thickness.to_vector();
}

double least_of_all(const Shell& shell, const LeastWallOptions& how = {}) {
  return std::ranges::min(least_of(shell, how));
}

// For the triangles of add_block() with one cell a face.
Widths block_widths(double x, double y, double z) { return {x, x, x, x, y, y, y, y, z, z, z, z}; }

Shell shell_of(const Soup& soup) {
  Shell shell;
  for (const auto& [x, y, z] : soup) shell.push_back({x, y, z});
  return shell;
}

// Each triangle becomes four, or three round a point that is far from its centre.
Shell split_finer(const Shell& shell, bool unevenly) {
  const auto mix = [](const Double3& p, const Double3& q, double share = 0.5) {
    return Double3{std::lerp(p[0], q[0], share), std::lerp(p[1], q[1], share),
                   std::lerp(p[2], q[2], share)};
  };
  Shell finer;
  for (std::size_t i = 0; i < shell.size(); i += 3) {
    const Double3 a = shell[i];
    const Double3 b = shell[i + 1];
    const Double3 c = shell[i + 2];
    if (unevenly) {
      const Double3 m = mix(mix(a, b, 0.3), c, 0.1);
      append(finer, {a, b, m, b, c, m, c, a, m});
    } else {
      append(finer, {a, mix(a, b), mix(a, c), b, mix(b, c), mix(a, b), c, mix(a, c), mix(b, c),
                     mix(a, b), mix(b, c), mix(a, c)});
    }
  }
  return finer;
}

void expect_same_walls(const LeastWalls& found, const LeastWalls& wanted) {
  const auto ends = [](const LeastWalls& walls) {
    std::vector<Double3> points = walls.start.to_vector();
    append(points, walls.end.to_vector());
    std::erase_if(points, [](const Double3& p) { return std::isnan(p[0]); });
    return points;
  };
  EXPECT_EQ(found.thickness.to_vector(), wanted.thickness.to_vector());
  EXPECT_EQ(found.opposite.to_vector(), wanted.opposite.to_vector());
  EXPECT_EQ(ends(found), ends(wanted));
}

TEST(LeastWallsSmall, APlateHasItsThreeSizesAndNoWallAtItsCorners) {
  Shell plate;
  add_block(plate, {-3, 1, 7}, {6, 7, 7.25});
  const LeastWalls walls = Mesh(context(), plate).least_walls();
  const Widths wanted = block_widths(9, 6, 0.25);
  for (std::size_t i = 0; i < 12; ++i) {
    EXPECT_NEAR(walls.thickness[i], wanted[i], 2e-6) << i;
    EXPECT_EQ(walls.opposite[i] / 2, (i / 2) ^ 1);
    EXPECT_TRUE(is_true_path(plate, walls, i, 1e-5));
  }
}

TEST(LeastWalls, OfSampleFilesStayWhenTheirTrianglesAreSplit) {
  for (const auto& [name, wall] :
       {std::pair{"manifold.obj", 0.5}, {"cup.obj", 2.0}, {"box_with_sliver.stl", 20.0}}) {
    SCOPED_TRACE(name);
    const std::filesystem::path path = std::filesystem::path(KERF_SHARED_DIR) / "data" / name;
    if (!exists(path)) GTEST_SKIP() << path << " is absent";
    const io::MeshData data = io::read_mesh(path);
    Shell shell;
    for (std::size_t i = 0; i < data.triangle_count(); ++i) {
      for (const std::uint32_t corner : data.triangle(i)) {
        shell.push_back(
            {data.vertices(corner, 0), data.vertices(corner, 1), data.vertices(corner, 2)});
      }
    }
    const LeastWalls walls = Mesh(context(), shell).least_walls();
    const Widths widths = walls.thickness.to_vector();
    const auto at = static_cast<std::size_t>(std::ranges::min_element(widths) - widths.begin());
    const double least = widths[at];
    EXPECT_NEAR(least, wall, 0.02 * wall);
    EXPECT_TRUE(is_true_path(shell, walls, at, 1e-4));
    EXPECT_NEAR(least, reference_path(shell, at).length, 1e-4);
    EXPECT_NEAR(least_of_all(split_finer(shell, false)), least, 1e-4);
    EXPECT_NEAR(least_of_all(posed(split_finer(shell, true), {1, 2, 3}, {5e6, 0, 0})), least, 1e-4);
  }
}

// No path leaves a convex body, so the reference has every answer.
TEST(LeastWalls, OfAConvexBodyAreThoseOfAConvexSolver) {
  Shell egg;
  add_turned(egg, {{0, -2}, {2, -1.7}, {3, -0.5}, {2.8, 1}, {1, 2.5}, {0, 2.6}}, 7);
  for (Double3& point : egg) point[0] *= 1.4;
  egg = posed(egg, {0.4, 1, 2});
  for (const double angle : {12, 30}) {
    const Widths walls = least_of(egg, {.angle = angle});
    for (std::size_t i = 0; i < walls.size(); ++i) {
      const double wanted = reference_path(egg, i, angle).length;
      if (walls[i] == wanted) continue;
      EXPECT_NEAR(walls[i], wanted, 2e-4) << angle << ' ' << i;
    }
    EXPECT_GT(std::ranges::count_if(walls, [](double wall) { return wall < 9; }), 10);
  }
}

// In a flat body most faces in a triangle's cone look aside, and its search skips them in groups.
TEST(LeastWalls, OfAFineLensAreThoseOfAConvexSolver) {
  for (const auto& [rings, sides] : {std::pair{40, 60}, {10, 400}}) {
    std::vector<std::array<double, 2>> outline = {{0, -1}};
    for (int k = 1; k < rings; ++k) {
      const double angle = std::numbers::pi * k / rings;
      outline.push_back({2.5 * std::sin(angle), -std::cos(angle)});
    }
    outline.push_back({0, 1});
    Shell lens;
    add_turned(lens, outline, sides);
    lens = posed(lens, {0.4, 1, 2});
    const Widths walls = least_of(lens);
    for (std::size_t i = 0; i < walls.size(); i += walls.size() / 23) {
      const double wanted = reference_path(lens, i).length;
      if (walls[i] == wanted) continue;
      EXPECT_NEAR(walls[i], wanted, 5e-4) << sides << ' ' << i;
    }
  }
}

// Past a waist or between lumps, the shortest path to an opposing face may run through the air.
TEST(LeastWalls, StayInTheMaterialAndRaysFindNoShorter) {
  Shell pulley;
  add_turned(pulley, {{1, 0}, {6, 0}, {5.5, 1.5}, {6, 3}, {1, 4.5}, {1, 0}}, 7);
  std::size_t detours = 0;
  for (const Shell& shell : {posed(pulley, {1, 2, 3}), shell_of(hollow_ball(2))}) {
    const LeastWalls walls = Mesh(context(), shell).least_walls();
    for (std::size_t i = 0; i < walls.size(); ++i) {
      EXPECT_LE(walls.thickness[i], 1.01 * sampled_wall(shell, i)) << i;
      if (walls.opposite[i] == miss) continue;
      EXPECT_TRUE(is_true_path(shell, walls, i, 1e-5));
      detours += walls.thickness[i] > 1.01 * reference_path(shell, i).length ? 1 : 0;
    }
  }
  EXPECT_GE(detours, 14);
}

// The bore is off the axis, and the triangles are 2,000 times as long as they are wide.
TEST(LeastWalls, OfALongTiltedTubeAreTheSameFarFromZero) {
  constexpr int sides = 160;
  Shell tube;
  add_turned(tube, {{5, 0}, {5, 400}, {4, 400}, {4, 0}, {5, 0}}, sides);
  for (Double3& point : tube) {
    if (std::hypot(point[0], point[1]) < 4.5) point[0] += 0.75;
  }
  const double wanted = 0.25 * std::cos(std::numbers::pi / sides);
  for (const Double3& shift : {Double3{}, Double3{5e6, -4e6, 5000}}) {
    const Shell tilted = posed(tube, {0.9, 0.6, 0.2}, shift);
    const LeastWalls walls = Mesh(context(), tilted).least_walls();
    EXPECT_NEAR(std::ranges::min(walls.thickness.to_vector()), wanted, 1e-4);
    for (std::size_t i = 0; i < walls.size(); i += 37) {
      EXPECT_TRUE(is_true_path(tilted, walls, i, 2e-3));
    }
  }
}

// The two make a star, so no corner of either lies over the other.
TEST(LeastWalls, ReachFromEdgeToEdgeAlsoInAFoil) {
  for (const double gap : {0.25, 1e-3, 1e-7}) {
    const Shell star = {{-1.1, -0.6, 0},  {0.1, 1.3, 0},    {1, -0.7, 0},
                        {-1.2, 0.7, gap}, {0.2, -1.4, gap}, {0.9, 0.6, gap}};
    for (const double wall : least_of(star)) EXPECT_NEAR(wall, gap, 1e-6 * gap);
  }
}

TEST(LeastWalls, AKnifeEdgeIsOneAndABluntEdgeIsNot) {
  const auto lens = [](double degrees) {
    const double height = 10 * std::tan(degrees / 2 * std::numbers::pi / 180);
    Shell shell;
    add_turned(shell, {{0, -height}, {10, 0}, {0, height}}, 48);
    return posed(shell, {1, 2, 3});
  };
  EXPECT_EQ(least_of_all(lens(20)), 0);
  EXPECT_EQ(least_of_all(lens(58)), 0);
  EXPECT_GT(least_of_all(lens(62)), 5);
  EXPECT_EQ(least_of_all(lens(62), {.angle = 32}), 0);
  EXPECT_GT(least_of_all(lens(20), {.angle = 9}), 3);
}

TEST(LeastWalls, DoNotDependOnWindingOrScale) {
  const Soup sound = hollow_ball(3);
  const Widths wanted = Mesh(context(), sound).least_walls().thickness.to_vector();
  EXPECT_LT(std::ranges::min(wanted), 1);
  for (const Soup& soup : {inside_out(sound), muddled(sound), two_sided(sound)}) {
    const LeastWalls walls = Mesh(context(), soup).least_walls();
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (walls.thickness[i] == wanted[i]) continue;
      EXPECT_NEAR(walls.thickness[i], wanted[i], 1e-5) << i;
    }
  }
  for (const float scale : {0x1p-30F, 0x1p30F}) {
    Widths scaled = Mesh(context(), placed(sound, scale)).least_walls().thickness.to_vector();
    for (double& wall : scaled) wall /= scale;
    EXPECT_EQ(scaled, wanted) << scale;
  }
}

TEST(LeastWalls, BodiesThatTouchOrOverlapKeepTheirOwn) {
  for (const double sunk : {0.0, 0.25}) {
    for (const Double3& angles : {Double3{}, Double3{1, 2, 3}}) {
      Shell bodies;
      add_block(bodies, {-30, -20, -2}, {30, 20, 0});
      add_block(bodies, {-5, -4, -sunk}, {5, 4, 3 - sunk});
      Widths wanted = block_widths(60, 40, 2);
      append(wanted, block_widths(10, 8, 3));
      const Widths walls = least_of(posed(bodies, angles));
      for (std::size_t i = 0; i < 24; ++i)
        EXPECT_NEAR(walls[i], wanted[i], 1e-4) << sunk << ' ' << i;
    }
  }
}

TEST(LeastWalls, LeaveOutTrianglesThatAreHiddenOrHaveNoNormal) {
  Shell shell;
  add_block(shell, {0, 0, 0}, {4, 5, 6});
  append(shell, {{1, 1, 1}, {3, 3, 1}, {2, 2, 1}});            // In line.
  append(shell, {{1, 1, 1}, {3, 3, 1}, {2, 2 + 0x1p-21, 1}});  // As good as in line.
  append(shell, {{1, 1, 1}, {3, 1, 1}, {2, NAN, 1}});
  append(shell, {{1, 1, 1}, {3, 1, 1}, {2, 3, 1}});
  Mesh mesh(context(), shell);
  std::vector<std::uint32_t> masks(15, 1);
  masks.push_back(2);
  mesh.set_masks(masks);
  EXPECT_NEAR(std::ranges::min(mesh.least_walls().thickness.to_vector()), 1, 1e-6);
  const LeastWalls walls = mesh.least_walls({.mask = 1});
  for (std::size_t i = 0; i < 12; ++i)
    EXPECT_NEAR(walls.thickness[i], block_widths(4, 5, 6)[i], 1e-6);
  for (std::size_t i = 12; i < 16; ++i) {
    EXPECT_EQ(walls.thickness[i], HUGE_VAL);
    EXPECT_EQ(walls.opposite[i], miss);
    EXPECT_TRUE(std::isnan(walls.start[i][0]) && std::isnan(walls.end[i][2]));
  }
  EXPECT_TRUE(least_of({}).empty());
}

TEST(LeastWalls, StopAtTheLargestThicknessAndMayLackTheirEnds) {
  Shell brick;
  add_block(brick, {0, 0, 0}, {4, 2, 1});
  const LeastWalls walls =
      Mesh(context(), brick).least_walls({.max_thickness = 2, .with_ends = false});
  EXPECT_EQ(walls.thickness.to_vector(), block_widths(HUGE_VAL, 2, 1));
  EXPECT_TRUE(walls.start.empty() && walls.end.empty());
}

TEST(LeastWalls, OfDoublesKeepAMicrometreInAKilometre) {
  if (!context().device().has_double) GTEST_SKIP() << "the device has no doubles";
  Shell plant;
  add_block(plant, {1000, 0, 0}, {1001, 1, 1e-6}, 3);
  add_block(plant, {0, 0, 0}, {1, 1, 1});
  plant = posed(plant, {1, 2, 3});
  const LeastWalls walls = Mesh(context(), plant, {.precision = Precision::float64}).least_walls();
  for (std::size_t i = 72; i < 108; ++i) {
    EXPECT_NEAR(walls.thickness[i], 1e-6, 1e-11);
    EXPECT_TRUE(is_true_path(plant, walls, i, 1e-11));
  }
}

TEST(LeastWalls, HaveTheSameBitsInPiecesBatchesAndAnyMemory) {
  ContextOptions limited = options();
  limited.memory_limit = 256 << 10;
  limited.chunk = 999;
  const Context small(limited);
  for (const std::size_t rings : {20, 100}) {
    // The larger mesh's results would fill the device.
    LeastWalls walls(small, rings == 20 ? Memory::device : Memory::host);
    Soup soup = workloads::torus_soup(rings, 20);
    append(soup, placed(hollow_ball(2), 1, {1.5F, 0, 0}));
    soup = shuffled(soup);
    const Mesh mesh(small, soup);
    EXPECT_EQ(mesh.device_bytes() == 0, rings == 100);
    mesh.least_walls_async(walls).wait();
    expect_same_walls(walls, Mesh(context(), soup).least_walls());
  }
}

TEST(LeastWalls, OfAPartAreThoseOfItsMeshAndOfAnInstanceThoseInTheWorld) {
  const Soup ball = hollow_ball(2);
  Assembly assembly(context());
  const std::uint32_t part = assembly.add_part(ball);
  expect_same_walls(assembly.part_least_walls(part), Mesh(context(), ball).least_walls());
  for (const Double3& scale : {Double3{1, 1, 1}, Double3{3, 3, 3}, Double3{1, -1.5, 2}}) {
    const Double3 angles{1, 2, 3};
    const Double3 shift{5e6, -7, 5000};
    const Shell axes = posed({{scale[0], 0, 0}, {0, scale[1], 0}, {0, 0, scale[2]}}, angles);
    Pose pose{};
    for (std::size_t k = 0; k < 3; ++k) pose[k] = {axes[0][k], axes[1][k], axes[2][k], shift[k]};
    Shell flat = shell_of(scale[1] < 0 ? inside_out(ball) : ball);
    for (Double3& p : flat) p = {scale[0] * p[0], scale[1] * p[1], scale[2] * p[2]};
    flat = posed(flat, angles, shift);
    const LeastWalls walls = assembly.instance_least_walls(assembly.add(part, pose));
    EXPECT_NEAR(std::ranges::min(walls.thickness.to_vector()), least_of_all(flat), 1e-5);
    for (std::size_t i = 0; i < walls.size(); ++i) {
      if (walls.opposite[i] == miss) continue;
      EXPECT_TRUE(is_true_path(flat, walls, i, 1e-5));
    }
  }
  EXPECT_TRUE(refused("no instance 3", [&] { (void)assembly.instance_least_walls(3); }));
}

TEST(LeastWalls, RefuseAnAngleOrALimitThatIsNone) {
  for (const double angle : {-1.0, 90.0, double{NAN}}) {
    EXPECT_TRUE(refused("below 90 degrees", [&] { least_of({}, {.angle = angle}); }));
  }
  for (const double most : {-1.0, double{NAN}}) {
    EXPECT_TRUE(refused("zero or more", [&] { least_of({}, {.max_thickness = most}); }));
  }
}

}  // namespace
}  // namespace kerf::test
