#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "assembly/blocks.hpp"
#include "bench/plant.hpp"
#include "conform/plain_grids.hpp"
#include "distances/distance_reference.hpp"
#include "kerf/mesh.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

using conform::samples_of;
using Flags = std::vector<std::uint8_t>;
using Corners = std::vector<Float3>;

std::size_t ones(const Array<std::uint8_t>& flags) {
  return static_cast<std::size_t>(std::ranges::count(flags.to_vector(), 1));
}

// Clips the triangle to the box in rational arithmetic, and says whether anything is left.
bool clipping_leaves_some(const Double3* corners, const Double3& low, const Double3& high) {
  for (std::size_t k = 0; k < 3; ++k) {
    const auto [least, most] = std::minmax({corners[0][k], corners[1][k], corners[2][k]});
    if (least > high[k] || most < low[k]) return false;
  }
  using Exact = std::array<mpq_class, 3>;
  std::vector<Exact> polygon(3);
  for (int i = 0; i < 3; ++i) polygon[i] = {corners[i][0], corners[i][1], corners[i][2]};
  for (std::size_t face = 0; face < 6; ++face) {
    const auto depth = [&, k = face / 2](const Exact& p) {
      return face % 2 == 0 ? mpq_class(p[k] - low[k]) : mpq_class(high[k] - p[k]);
    };
    std::vector<Exact> kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Exact& p = polygon[i];
      const Exact& q = polygon[(i + 1) % polygon.size()];
      if (depth(p) >= 0) kept.push_back(p);
      if (sgn(depth(p)) * sgn(depth(q)) >= 0) continue;
      const mpq_class t = depth(p) / (depth(p) - depth(q));
      kept.push_back(
          {p[0] + t * (q[0] - p[0]), p[1] + t * (q[1] - p[1]), p[2] + t * (q[2] - p[2])});
    }
    polygon = kept;
  }
  return !polygon.empty();
}

// The borders are rounded to `Real`.
template <class Real = float, class Vertex>
Flags clipped_cells(const std::vector<Vertex>& soup, const SampleGrid& grid) {
  const auto held = [](const auto& points) {
    std::vector<Double3> all;
    all.reserve(points.size());
    for (const auto& point : points) {
      Double3& to = all.emplace_back();
      // GCC's vectoriser drops a narrowing that is widened again.
      for (std::size_t k = 0; k < 3; ++k) {
        const volatile auto narrow = static_cast<Real>(point[k]);
        to[k] = narrow;
      }
    }
    return all;
  };
  const std::vector<Double3> corners = held(soup);
  const std::vector<Double3> lows = held(samples_of(grid, -0.5));
  const std::vector<Double3> highs = held(samples_of(grid, 0.5));
  Flags met(lows.size());
  for (std::size_t n = 0; n < met.size(); ++n) {
    for (std::size_t t = 0; t < corners.size() && met[n] == 0; t += 3) {
      met[n] = clipping_leaves_some(&corners[t], lows[n], highs[n]) ? 1 : 0;
    }
  }
  return met;
}

template <class Shape>
void expect_point_queries(const Shape& shape, const SampleGrid& grid,
                          const GridOptions& options = {.with_sign = true}) {
  const std::vector<Double3> samples = samples_of(grid);
  const DistanceOptions same{options.max_distance, options.with_sign, {}, options.mask};
  const auto inside = shape.inside(samples, same);
  if constexpr (std::is_same_v<Shape, Mesh>) {
    EXPECT_EQ(shape.inside_grid(grid, options).to_vector(), inside.to_vector());
  } else {
    EXPECT_EQ(shape.inside_grid(grid, options).to_vector(), inside.inside.to_vector());
  }
  const auto table = [](const auto& distances) {
    return conform::Answer{conform::column_table("distance", "sample", distances)};
  };
  EXPECT_TRUE(same_answer(table(conform::distances_of(shape.distance_grid(grid, options))),
                          table(shape.closest_points(samples, same).distance)));
}

// Its rows are longer than a run, and no side is a whole number of bricks.
const SampleGrid round_a_ball{{-1.3, -1.25, -1.4}, {0.21, 0.25, 0.04}, {13, 11, 71}};

ContextOptions within_memory(std::uint64_t bytes) {
  ContextOptions limited = options();
  limited.memory_limit = bytes;
  return limited;
}

TEST(Grids, TakeACubeWhoseFacesLieOnSamplesOrOnBorders) {
  const SampleGrid on_samples{{-0.5, -0.5, -0.5}, {0.25, 0.25, 0.25}, {9, 9, 9}};
  const SampleGrid on_borders{{-0.375, -0.375, -0.375}, {0.25, 0.25, 0.25}, {8, 8, 8}};
  const auto check = [&](const auto& cube) {
    EXPECT_EQ(ones(cube.inside_grid(on_samples)), 5U * 5 * 5);
    EXPECT_EQ(ones(cube.surface_grid(on_samples)), 5U * 5 * 5 - 3 * 3 * 3);
    EXPECT_EQ(ones(cube.inside_grid(on_borders)), 4U * 4 * 4);
    EXPECT_EQ(ones(cube.surface_grid(on_borders)), 6U * 6 * 6 - 2 * 2 * 2);
    const GridDistances distances = cube.distance_grid(on_samples, {.with_sign = true});
    EXPECT_EQ(distances[(4 * 9 + 4) * 9 + 4], -0.5);
    EXPECT_EQ(distances[(4 * 9 + 4) * 9 + 7], 0.25);
    expect_point_queries(cube, on_samples);
  };
  check(Mesh(context(), unit_block()));
  check(blocks_at({nested(shift_by({1, 0, 0}), scale_by({-1, 1, 1}))}));
}

TEST(Grids, EqualThePointQueriesHoweverAMeshIsWound) {
  const Corners ball = conform::snapped(conform::hollow_ball(2), 2);
  for (const Corners& soup : {ball, conform::inside_out(ball), conform::muddled(ball),
                              conform::two_sided(ball), Corners(ball.begin() + 3, ball.end())}) {
    const Mesh mesh(context(), soup);
    expect_point_queries(mesh, {{-1.5, -1.5, -1.5}, {0.25, 0.25, 0.03125}, {13, 13, 97}});
    expect_point_queries(mesh, round_a_ball, {.max_distance = 0.1, .with_sign = true});
  }
}

TEST(Grids, CountEachOfManyCopies) {
  Corners copies;
  for (int i = 0; i < 256; ++i) conform::append(copies, unit_block());
  EXPECT_EQ(ones(Mesh(context(), copies).inside_grid({{0.5, 0.25, -0.75}, {1, 1, 0.5}, {1, 1, 6}})),
            2U);
}

TEST(Grids, SeeOnlyFiniteTrianglesOfTheMask) {
  const Corners soup = conform::hard_soup(3);
  const conform::Masked masked(soup);
  Mesh mesh(context(), soup);
  mesh.set_masks(masked.masks);
  const SampleGrid grid{{-1.3, -1.3, -1.3}, {0.3, 0.3, 0.3}, {9, 9, 9}};
  expect_point_queries(mesh, grid, {.with_sign = true, .mask = conform::Masked::mask});
  Corners seen;
  for (std::size_t t = 0; t < soup.size(); t += 3) {
    const auto finite = [](const Float3& p) { return std::isfinite(p[0] + p[1] + p[2]); };
    const Float3* corners = &masked.seen[t];
    if (std::all_of(corners, corners + 3, finite)) seen.insert(seen.end(), corners, corners + 3);
  }
  EXPECT_EQ(mesh.surface_grid(grid, {.mask = conform::Masked::mask}).to_vector(),
            clipped_cells(seen, grid));
  EXPECT_EQ(ones(mesh.surface_grid(grid, {.mask = 0})), 0U);
  expect_point_queries(mesh, grid, {.with_sign = true, .mask = 0});
}

// Its winding number is nearly a half there. It has few open edges or many.
TEST(Grids, FindNoInsideBesideAFlatSheet) {
  for (const std::size_t side : {3, 9, 129}) {
    Corners sheet = workloads::soup(workloads::terrain_mesh(side, 0));
    for (Float3& corner : sheet) corner[2] = 0.75F * corner[0] - 0.5F * corner[1];
    for (const Corners& written : {sheet, conform::muddled(sheet), conform::two_sided(sheet)}) {
      const Mesh mesh(context(), written);
      const Mesh pieces(piecewise_context(), written);
      const Assembly assembly = HostAssembly{{written}, {{0, identity_pose}}}.build(context());
      for (int i = 1; i < 30; ++i) {
        // Only the middle sample is on the sheet.
        const double x = i * 0x21p-10;
        const double y = i * 11 % 31 * 0x21p-10;
        const SampleGrid across{{x, y, 0.75 * x - 0.5 * y - 0x1p-18}, {1, 1, 0x1p-23}, {1, 1, 65}};
        ASSERT_EQ(ones(mesh.inside_grid(across)), 1U) << side << " " << i;
        ASSERT_EQ(ones(assembly.inside_grid(across)), 1U) << side << " " << i;
        if (i % 6 != 0) continue;
        ASSERT_EQ(ones(pieces.inside_grid(across)), 1U) << side << " " << i;
      }
    }
  }
}

// Triangles, segments and points with corners on a lattice, and some a float off it.
TEST(Grids, MarkJustTheCellsThatClippingLeavesSomethingIn) {
  conform::Dice dice(5);
  const SampleGrid grid{{-0.75, -0.75, -0.875}, {0.5, 0.5, 0.25}, {4, 4, 8}};
  for (int round = 0; round < 150; ++round) {
    Corners soup = conform::snapped({dice.point(1.2F), dice.point(1.2F), dice.point(1.2F)}, 2);
    if (round % 5 == 0) soup[2] = conform::step(soup[0], 0.5F, conform::step(soup[1], -1, soup[0]));
    if (round % 25 == 0) soup[1] = soup[2] = soup[0];
    if (round % 2 == 0) soup[0] = conform::stepped(soup[0], 1, dice);
    ASSERT_EQ(Mesh(context(), soup).surface_grid(grid).to_vector(), clipped_cells(soup, grid))
        << round;
  }
}

TEST(Grids, FollowTiltedSlivers) {
  const Corners rods = conform::crossed_rods(3, 60);
  const Mesh mesh(context(), rods);
  const SampleGrid grid{{0.1, 0.2, 0.3}, {0.7, 0.7, 0.2}, {24, 24, 70}};
  expect_point_queries(mesh, grid);
  const SampleGrid corner{{-1.1, -1.2, -0.3}, {0.7, 0.7, 0.9}, {6, 7, 9}};
  EXPECT_EQ(mesh.surface_grid(corner).to_vector(), clipped_cells(rods, corner));
}

// The whole has long runs, and a block of one row has a cell to a run.
TEST(Grids, GiveABlockTheValuesOfTheWhole) {
  const Mesh mesh(context(), conform::hollow_ball(2));
  const SampleGrid whole{{-1.3, -1.3, -1.3}, {0.01, 0.01, 0.02}, {260, 260, 130}};
  const Array<std::uint8_t> inside = mesh.inside_grid(whole);
  const Array<std::uint8_t> surface = mesh.surface_grid(whole);
  for (std::uint64_t i = 5; i < 260; i += 9) {
    const SampleGrid row{whole.origin, whole.spacing, {1, 1, 100}, {i, i * 7 % 260, 30}};
    const std::size_t at = (i * 260 + row.first[1]) * 130 + 30;
    EXPECT_EQ(mesh.inside_grid(row).to_vector(), Flags(&inside[at], &inside[at] + 100));
    EXPECT_EQ(mesh.surface_grid(row).to_vector(), Flags(&surface[at], &surface[at] + 100));
  }
  const double many = 0x1p40;
  expect_point_queries(mesh,
                       {{-0.125 * many, 0, 0}, {0.125, 0.3, 0.3}, {9, 3, 3}, {1ULL << 40, 0, 0}});
}

TEST(Grids, KeepTheirPrecisionFarFromZero) {
  const std::vector<Double3> ball = conform::moved_far_away(conform::hollow_ball(1));
  SampleGrid grid = round_a_ball;
  for (std::size_t k = 0; k < 3; ++k) grid.origin[k] += conform::far_away[k];
  const Mesh about_an_origin(context(), ball);
  EXPECT_GT(ones(about_an_origin.inside_grid(grid)), 500U);
  expect_point_queries(about_an_origin, grid);
  if (!context().device().has_double) return;
  const Mesh in_doubles(context(), ball, {.precision = Precision::float64});
  EXPECT_EQ(in_doubles.distance_grid(grid).doubles.size(), 13U * 11 * 71);
  expect_point_queries(in_doubles, grid);
  EXPECT_EQ(in_doubles.surface_grid(grid).to_vector(), clipped_cells<double>(ball, grid));
}

TEST(Grids, KeepDistancesBelowTheLeastNormalFloat) {
  const Mesh cube(context(), unit_block());
  expect_point_queries(cube, {{0.5, 0.25, -0x1p-125}, {1, 1, 0x3p-131}, {1, 1, 43}});
}

TEST(Grids, EqualThePointQueriesOfInstancesInAnyPose) {
  conform::HostAssembly scene = conform::heap_of_balls(2, 10, {5000, 0, -300});
  scene.instances[3].hidden = true;
  const SampleGrid grid{{4997, -3, -303}, {0.13, 0.13, 0.11}, {45, 46, 55}};
  const GridOptions band{.max_distance = 0.1, .with_sign = true};
  const Assembly closed = scene.build(context());
  EXPECT_GT(ones(closed.inside_grid(grid)), 1000U);
  expect_point_queries(closed, grid, band);

  // A cell is marked if its ball meets a triangle, and is not if the ball round it meets none.
  const Array<std::uint8_t> surface = closed.surface_grid(grid);
  const GridDistances distances = closed.distance_grid(grid, {.max_distance = 0.108});
  for (std::size_t n = 0; n < surface.size(); ++n) {
    ASSERT_TRUE(surface[n] != 0 ? std::isfinite(distances[n]) : distances[n] > 0.0549) << n;
  }

  scene.parts[0].resize(scene.parts[0].size() - 30);
  expect_point_queries(scene.build(context()), grid, band);
}

// No cell of these grids is within rounding of a triangle's edge.
TEST(Grids, MarkTheCellsOfStretchedInstancesAsIfFlattened) {
  const workloads::Plant rack = workloads::pipe_rack(60, workloads::Turn(0.9, 0.6), true);
  HostAssembly pipes{{workloads::soup(rack.parts[0])}, {}};
  for (const Pose& pose : rack.poses) pipes.instances.push_back({0, pose});
  for (const HostAssembly& scene : {pipes, conform::heap_of_rods(2, 12)}) {
    std::vector<Double3> flattened;
    for (std::size_t i = 0; i < scene.instances.size(); ++i) {
      conform::append(flattened, scene.corners_of(i));
    }
    const SampleGrid grid{{-20.1, -20.2, -20.3}, {1.1, 1.3, 0.7}, {40, 40, 90}};
    const Array<std::uint8_t> cells = scene.build(context()).surface_grid(grid);
    EXPECT_GT(ones(cells), 200U);
    EXPECT_EQ(cells.to_vector(), Mesh(context(), flattened).surface_grid(grid).to_vector());
  }
}

TEST(Grids, AnswerAlikeInLittleMemory) {
  const Context small(within_memory(1 << 20));
  const Corners ball = conform::muddled(conform::hollow_ball(30));
  const Mesh whole(context(), ball);
  const Mesh pieces(small, ball);
  ASSERT_EQ(pieces.device_bytes(), 0U);
  const SampleGrid grid{{-1.3, -1.3, -1.3}, {0.08, 0.08, 0.035}, {33, 33, 75}};
  const GridOptions band{.max_distance = 0.05, .with_sign = true};
  EXPECT_EQ(pieces.inside_grid(grid).to_vector(), whole.inside_grid(grid).to_vector());
  EXPECT_EQ(pieces.surface_grid(grid).to_vector(), whole.surface_grid(grid).to_vector());
  EXPECT_EQ(pieces.distance_grid(round_a_ball, band).floats.to_vector(),
            whole.distance_grid(round_a_ball, band).floats.to_vector());
  expect_point_queries(Mesh(small, View(ball).slice(3, ball.size() - 3)), round_a_ball, band);

  // Blocks that are parts of a slice, and of a row.
  const Mesh cube(small, unit_block());
  EXPECT_EQ(ones(cube.inside_grid({{0, -1, -1}, {1, 0x1p-8, 0x1p-8}, {3, 700, 701}})),
            2U * 257 * 257);
  const SampleGrid rows{{0.5, 0.5, -1}, {1, 0.25, 0x1p-18}, {1, 2, 1'000'003}};
  EXPECT_EQ(ones(cube.inside_grid(rows)), 2U * ((1 << 18) + 1));
  EXPECT_EQ(ones(cube.surface_grid(rows)), 2U * ((1 << 18) + 1));
}

TEST(Grids, TakeAnyShape) {
  const Mesh cube(context(), unit_block());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    SampleGrid line{{0.5, 0.25, 0.125}, {0, 0, 0}, {1, 1, 1}};
    line.origin[axis] = -1;
    line.spacing[axis] = 0x1p-19;
    line.shape[axis] = 1'100'000;
    EXPECT_EQ(ones(cube.inside_grid(line)), (1U << 19) + 1);
    EXPECT_EQ(ones(cube.surface_grid(line)), 2U);
    line.shape[axis] = 0;
    EXPECT_TRUE(cube.inside_grid(line).empty() && cube.surface_grid(line).empty());
    EXPECT_EQ(blocks_at({identity_pose}).distance_grid(line, {.with_sign = true}).size(), 0U);
  }
  expect_point_queries(Mesh(context(), Corners()), round_a_ball);
  expect_point_queries(Assembly(context()), round_a_ball);
  EXPECT_EQ(ones(Assembly(context()).surface_grid(round_a_ball)), 0U);
}

TEST(Grids, FillResultsOnTheDeviceLater) {
  const Mesh cube(context(), unit_block());
  Array<std::uint8_t> inside(context(), Memory::device);
  Array<std::uint8_t> surface(context(), Memory::pinned);
  GridDistances distances(context(), Memory::device);
  std::array pending{cube.inside_grid_async(SampleGrid(round_a_ball), inside),
                     cube.surface_grid_async(round_a_ball, surface),
                     cube.distance_grid_async(round_a_ball, distances)};
  for (Pending& one : pending) one.wait();
  EXPECT_EQ(inside.to_vector(), cube.inside_grid(round_a_ball).to_vector());
  EXPECT_EQ(surface.to_vector(), cube.surface_grid(round_a_ball).to_vector());
  EXPECT_EQ(distances.floats.to_vector(), cube.distance_grid(round_a_ball).floats.to_vector());
}

TEST(Grids, ReportProgressAndStopWhenCancelled) {
  std::vector<double> fractions;
  ContextOptions watched = within_memory(1 << 20);
  watched.progress = [&, token = watched.cancel](const Progress& progress) {
    if (progress.operation != "inside_grid") return;
    fractions.push_back(progress.fraction);
    if (progress.fraction > 0.5) token.cancel();
  };
  const Mesh cube(Context(watched), unit_block());
  error_of(ErrorCode::cancelled, [&] { (void)cube.inside_grid({.shape = {200, 100, 100}}); });
  ASSERT_GT(fractions.size(), 3U);
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_LT(fractions.back(), 0.7);
}

TEST(Grids, RefuseBadGridsAndKeepTheResults) {
  const Mesh cube(context(), unit_block());
  const Assembly placed = blocks_at({identity_pose});
  Array<std::uint8_t> flags = cube.inside_grid({.shape = {2, 2, 2}});
  const auto refuses = [&](const std::string& words, const SampleGrid& grid) {
    EXPECT_TRUE(refused(words, [&] { cube.inside_grid(grid, flags); }));
    EXPECT_TRUE(refused(words, [&] { placed.surface_grid(grid, flags); }));
  };
  refuses("origin must be finite, but its y is nan", {.origin = {0, NAN, 0}});
  refuses("spacing along z", {.spacing = {1, 1, -1}});
  refuses("spacing along x", {.spacing = {INFINITY, 1, 1}});
  refuses("below 2^52", {.shape = {2, 2, 2}, .first = {0, ~0ULL, 0}});
  refuses("too far", {.spacing = {1e37, 1, 1}, .shape = {100, 1, 1}});
  refuses("more than 2^40 samples", {.shape = {1ULL << 32, 1ULL << 32, 1}});
  EXPECT_EQ(ones(flags), 8U);
  EXPECT_TRUE(refused("zero or more", [&] { (void)cube.distance_grid({}, {.max_distance = -1}); }));
}

}  // namespace
}  // namespace kerf::test
