// A height field answers as its triangles do, whatever its shape and however its heights arrive.

#include <algorithm>
#include <cfloat>

#include "support/context.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

// Multiples of 1/8, so that level rays meet samples and lie in flat cells. One sample in
// `hole_every` is not finite.
std::vector<float> stepped_heights(std::size_t count, std::uint64_t seed,
                                   std::size_t hole_every = 0) {
  Dice dice(seed);
  std::vector<float> heights(count);
  for (float& height : heights) {
    height = static_cast<float>(dice.whole(-3, 3)) / 8;
    if (hole_every != 0 && dice.below(hole_every) == 0) {
      height = std::array{NAN, NAN, endless, -endless}.at(dice.below(4));
    }
  }
  return heights;
}

// Vertical rays on samples, grid lines, diagonals and the border and just beside them, from above
// and below; and level rays along and across the rows.
Rays rays_on_grid(const Grid& grid, const workloads::IndexedMesh& mesh, std::size_t cells,
                  std::uint64_t seed) {
  Dice dice(seed);
  const auto cell = [&](std::size_t samples) {
    return std::array<std::size_t, 4>{0, samples - 2, dice.below(samples - 1),
                                      dice.below(samples - 1)}
        .at(dice.below(4));
  };
  Rays rays = rays_at(workloads::soup(mesh), 6 * cells, seed);
  for (std::size_t n = 0; n < cells; ++n) {
    const std::size_t row = cell(grid.rows);
    const std::size_t first = row * grid.columns + cell(grid.columns);
    const Float3 a = mesh.vertices[first];
    const Float3 c = mesh.vertices[first + grid.columns + 1];
    for (const float x : {a[0], (a[0] + c[0]) / 2, c[0], std::nextafter(a[0], -FLT_MAX)}) {
      for (const float y : {a[1], (a[1] + c[1]) / 2, c[1], std::nextafter(c[1], FLT_MAX)}) {
        rays.push_back(dice.below(2) == 0 ? ray_down(x, y, 9) : Ray{{x, y, -9}, {0, 0, 3}});
      }
    }
    const float reach = 600;
    for (const Float3& along : {Float3{c[0] - a[0], 0, 0}, Float3{0, a[1] - c[1], 0},
                                Float3{c[0] - a[0], c[1] - a[1], 0}}) {
      rays.push_back({a, along, -reach, reach});
      rays.push_back({{(a[0] + c[0]) / 2, (a[1] + c[1]) / 2, 0.01F}, along, -reach, reach});
    }
  }
  return rays;
}

testing::AssertionResult field_answers_for(const HeightField& field,
                                           const std::vector<float>& heights) {
  const workloads::IndexedMesh mesh = triangulate(field.grid(), heights, field.local_origin());
  const Rays rays = rays_on_grid(field.grid(), mesh, 20, 70);
  return same_bits(answers_of(field, rays), plain_loop(workloads::soup(mesh), rays));
}

// Returns the most hits on one ray.
std::size_t expect_three_agree(const Context& on, const Grid& grid, unsigned frames,
                               std::size_t cells) {
  SCOPED_TRACE(std::to_string(grid.columns) + " by " + std::to_string(grid.rows));
  const std::vector<float> level(grid.columns * grid.rows);
  HeightField field(on, level, grid, {Double3{}});
  const workloads::IndexedMesh flat = triangulate(grid, level);
  Mesh refitted(on, flat.vertices, flat.triangles, {Purpose::update});
  EXPECT_EQ(field.triangle_count(), flat.triangles.size());
  std::size_t most = 0;
  for (unsigned frame = 0; frame < frames; ++frame) {
    const std::vector<float> heights = stepped_heights(level.size(), frame, frame % 2 == 0 ? 0 : 9);
    const workloads::IndexedMesh mesh = triangulate(grid, heights);
    const Rays rays = rays_on_grid(grid, mesh, cells, frame);
    const RayAnswers wanted = plain_loop(workloads::soup(mesh), rays);
    field.update_heights(heights);
    refitted.update_vertices(mesh.vertices);
    EXPECT_TRUE(same_bits(answers_of(field, rays), wanted)) << frame;
    EXPECT_TRUE(same_bits(answers_of(refitted, rays), wanted)) << frame;
    EXPECT_TRUE(same_bits(answers_of(Mesh(on, mesh.vertices, mesh.triangles), rays), wanted));
    EXPECT_EQ(field.holes(),
              std::ranges::count_if(heights, [](float z) { return !std::isfinite(z); }));
    for (const std::vector<Hit>& hits : wanted.all) most = std::max(most, hits.size());
  }
  return most;
}

TEST(HeightFieldSmall, EveryKernel) {
  const Grid grid{41, 3};
  std::vector<float> heights(grid.columns * grid.rows);
  for (std::size_t i = 0; i < heights.size(); ++i) heights[i] = static_cast<float>(i % 41 % 2);
  const std::vector<float> before = heights;
  heights.back() = NAN;
  const Rays rays = {{{-1, 0.25F, 0.5F}, {1, 0, 0}}, ray_down(3, 1, 2), ray_down(40, 2, 2), {}};
  const RayAnswers wanted = plain_loop(workloads::soup(triangulate(grid, heights)), rays);
  EXPECT_EQ(wanted.all[0].size(), 40U);
  for (const Context& on : {context(), other_variants()}) {
    HeightField field(on, before, grid);
    field.update_heights({40, 2, 1, 1}, std::vector{NAN});
    EXPECT_EQ(field.holes(), 1U);
    EXPECT_TRUE(same_bits(answers_of(field, rays), wanted));
  }
}

TEST(HeightField, NumbersTrianglesCellByCell) {
  const HeightField field(context(), std::vector<float>{0, 0, 0, 0, 0, 0, 0, 0, 4},
                          {3, 3, {2, 4}, {-1, 1}});
  const Rays rays = {ray_down(0.5F, 2, 8), ray_down(1.5F, 4, 8), ray_down(2.5F, 6, 8)};
  EXPECT_TRUE(same_bits(fetch(field.closest_hits(rays)), {{0, 8, 0.5F, 0.25F, 1, {0.5, 2, 0}},
                                                          {3, 8, 0.25F, 0.5F, 1, {1.5, 4, 0}},
                                                          {6, 7, 0.5F, 0.25F, 1, {2.5, 6, 1}}}));
}

TEST(HeightField, EqualsRefittedAndFreshMeshes) {
  for (const Grid& grid : {Grid{2, 2}, Grid{3, 2, {-1, 1}}, Grid{5, 4, {1, -0.25}, {-2, 0.5}},
                           Grid{33, 34, {-0.1, -0.37}, {0.3, 7}}, Grid{66, 65, {1e-3, 50}},
                           Grid{130, 17, {0.5, 0.25}}, Grid{9, 258, {0.3, 0.3}, {1000, -70}}}) {
    EXPECT_GT(expect_three_agree(context(), grid, 4, 20), 0U);
    expect_three_agree(other_variants(), grid, 2, 5);
  }
}

TEST(HeightFieldLarge, LongStripsWithHundredsOfHitsOnARay) {
  EXPECT_GT(expect_three_agree(context(), {2, 100'000, {1, 0.25}}, 2, 3), 300U);
  EXPECT_GT(expect_three_agree(context(), {100'000, 2, {-0.1, 3}}, 2, 3), 300U);
}

// Neighbouring samples round to one place, which leaves triangles without area.
TEST(HeightField, SpacingBelowTheLastPlace) {
  EXPECT_GT(expect_three_agree(context(), {20, 20, {0.03, 0.4}, {1e6, 0}}, 1, 20), 0U);
}

TEST(HeightField, WithoutCellsOrWithOnlyHoles) {
  const Rays rays = {ray_down(0, 0), ray_down(0, 1), ray_down(1, 0)};
  for (const Grid& grid : {Grid{}, Grid{0, 5}, Grid{5, 0}, Grid{1, 1}, Grid{1, 70}, Grid{70, 1}}) {
    const std::vector<float> heights(grid.columns * grid.rows);
    HeightField field(context(), heights, grid);
    field.update_heights(heights);
    EXPECT_EQ(field.triangle_count(), 0U);
    EXPECT_EQ(field.holes(), 0U);
    EXPECT_TRUE(same_bits(answers_of(field, rays), plain_loop({}, rays)));
  }
  const HeightField holes(context(), std::vector<float>(700, NAN), {70, 10});
  EXPECT_EQ(holes.holes(), 700U);
  EXPECT_TRUE(same_bits(answers_of(holes, rays), plain_loop({}, rays)));
}

// Each new height is outside the old range, so a block that is not refitted hides it.
TEST(HeightField, RectanglesAreUpdated) {
  const Grid grid{131, 67};
  std::vector<float> heights(grid.columns * grid.rows);
  HeightField field(context(), heights, grid);
  float top = 0;
  for (const GridRegion& region : {GridRegion{64, 64, 1, 1},
                                   {0, 0, 1, 1},
                                   {130, 66, 1, 1},
                                   {128, 3, 1, 60},
                                   {0, 32, 131, 1},
                                   {63, 15, 3, 50},
                                   {131, 67, 0, 0},
                                   {5, 5, 0, 9},
                                   {1, 1, 63, 63},
                                   {0, 0, 131, 67}}) {
    std::vector<float> patch = stepped_heights(region.columns * region.rows, 71);
    top += 2;
    Rays rays;
    for (std::size_t n = 0; n < patch.size(); ++n) {
      const std::size_t i = region.first_column + n % region.columns;
      const std::size_t j = region.first_row + n / region.columns;
      heights[j * grid.columns + i] = patch[n] += top;
      const Float3 peak = {static_cast<float>(i), static_cast<float>(j), patch[n]};
      rays.push_back({peak, {0, 0, -1}, 0, 0});
    }
    field.update_heights(region, patch);
    const workloads::IndexedMesh mesh = triangulate(grid, heights);
    const HitsByRay got = fetch(field.touched_hits(rays));
    EXPECT_GE(hit_count(got), rays.size());
    EXPECT_TRUE(
        same_bits(got, fetch(Mesh(context(), mesh.vertices, mesh.triangles).touched_hits(rays))))
        << top;
  }
  EXPECT_TRUE(field_answers_for(field, heights));
}

template <class Real>
void expect_pitched_rows_work(Memory memory) {
  const Grid grid{13, 70};
  std::vector<float> heights = stepped_heights(grid.columns * grid.rows, 72, 20);
  std::vector<std::array<Real, 16>> rows(grid.rows);
  for (std::size_t n = 0; n < heights.size(); ++n) rows[n / 13].at(n % 13 + 2) = heights[n];
  const Array<std::array<Real, 16>> pitched(context(), memory, rows);
  HeightField field(context(), View(pitched).columns(2, 13), grid);
  EXPECT_TRUE(field_answers_for(field, heights));

  // One item to a row, and then one to a sample.
  field.update_heights({8, 60, 5, 9}, View(pitched).slice(1, 9).columns(4, 5));
  for (std::size_t n = 0; n < 45; ++n) {
    heights[(60 + n / 5) * 13 + 8 + n % 5] = static_cast<float>(rows[1 + n / 5].at(4 + n % 5));
  }
  field.update_heights({0, 0, 7, 10}, View(pitched).columns(3, 1));
  for (std::size_t n = 0; n < 70; ++n) heights[n / 7 * 13 + n % 7] = static_cast<float>(rows[n][3]);
  EXPECT_TRUE(field_answers_for(field, heights));
}

TEST(HeightField, PitchedRowsInAnyMemory) {
  for (const Memory memory : {Memory::host, Memory::pinned, Memory::device}) {
    expect_pitched_rows_work<float>(memory);
    expect_pitched_rows_work<double>(memory);
  }
}

TEST(HeightField, DoublesFarFromZeroKeepTheFieldsPrecision) {
  const Grid near{17, 9, {0.125, 0.25}, {-1, -1}};
  const Double3 site = {400'000, 5'000'000, -80'000};
  const Grid far{17, 9, near.spacing, {site[0] - 1, site[1] - 1}};
  std::vector<float> heights = stepped_heights(near.columns * near.rows, 73, 20);
  for (float& height : heights) height += 0x1p-20F;
  std::vector<double> far_heights(heights.begin(), heights.end());
  for (double& height : far_heights) height += site[2];
  Rays rays = workloads::part_rays(300);
  std::vector<DoubleRay> far_rays;
  for (const Ray& ray : rays) {
    far_rays.push_back({{site[0] - 2, site[1] - 2, site[2] - 2},
                        {ray.direction[0], ray.direction[1], ray.direction[2]}});
  }
  const RayAnswers wanted = plain_loop(workloads::soup(triangulate(near, heights)), rays, site);
  EXPECT_GT(hit_count(wanted.all), 100U);

  HeightField field(context(), far_heights, far);
  EXPECT_EQ(field.local_origin(), site);
  EXPECT_TRUE(same_bits(answers_of(field, far_rays), wanted));
  field.update_heights(heights);
  EXPECT_EQ(field.local_origin(), site);
  field.update_heights_async(far_heights).wait();
  EXPECT_TRUE(same_bits(answers_of(field, far_rays), wanted));

  HeightField set(context(), heights, far, {site});
  set.update_heights(Array<double>(context(), Memory::device, far_heights));
  EXPECT_TRUE(same_bits(answers_of(set, far_rays), wanted));
}

TEST(HeightField, BadGridsAreRefused) {
  const std::vector<float> heights(6);
  const auto building = [&](const Grid& grid) {
    return [&heights, grid] { HeightField(context(), heights, grid); };
  };
  EXPECT_TRUE(refused("heights", building({2, 2})));
  EXPECT_TRUE(refused("spacing", building({3, 2, {0, 1}})));
  EXPECT_TRUE(refused("spacing", building({3, 2, {1, NAN}})));
  EXPECT_TRUE(refused("origin", building({3, 2, {1, 1}, {endless, 0}})));
  EXPECT_TRUE(refused("range of a float", building({3, 2, {1e39, 1}})));
  EXPECT_TRUE(refused("at most", building({1 << 16, 1 << 16})));
  EXPECT_TRUE(refused("at most", building({(std::size_t{1} << 63) + 3, 2})));
}

TEST(HeightField, ARefusedUpdateLeavesItAsItWas) {
  const std::vector<float> heights = stepped_heights(12, 74);
  const std::vector<float> four(4, 9);
  HeightField field(context(), heights, {4, 3});
  EXPECT_TRUE(refused("3 rows of 4", [&] { field.update_heights(four); }));
  EXPECT_TRUE(refused("3 rows of 4", [&] { field.update_heights(std::vector<Float3>(4)); }));
  EXPECT_TRUE(refused("floats or doubles", [&] { field.update_heights(std::vector<int>(12)); }));
  EXPECT_TRUE(refused("3 rows of 2", [&] { field.update_heights({0, 0, 2, 3}, four); }));
  for (const GridRegion& region : {GridRegion{3, 0, 2, 2}, {0, 2, 2, 2}, {SIZE_MAX, 0, 2, 2}}) {
    EXPECT_TRUE(refused("leaves the grid", [&] { field.update_heights(region, four); }));
  }
  const Array<float> foreign(other_variants(), Memory::device, 12);
  EXPECT_TRUE(refused("context", [&] { field.update_heights(foreign); }));
  EXPECT_TRUE(field_answers_for(field, heights));
}

}  // namespace
}  // namespace kerf::test
