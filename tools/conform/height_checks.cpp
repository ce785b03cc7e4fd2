#include <algorithm>

#include "conform/checks.hpp"
#include "conform/ray_tables.hpp"
#include "conform/scenes.hpp"

namespace kerf::conform {
namespace {

// Rough, with level stretches that rays lie in, and a hole in about every 20th sample.
std::vector<float> hard_heights(std::size_t count, std::uint64_t seed) {
  Dice dice(seed);
  std::vector<float> heights(count);
  for (std::size_t i = 0; i < count; ++i) {
    heights[i] = i % 20 == 7 ? NAN : static_cast<float>(std::max(dice.whole(-64, 64), 0)) / 64;
  }
  return heights;
}

void cast_at_field(Trial& trial, const std::string& label, const HeightField& field,
                   const std::vector<float>& heights, std::size_t rays) {
  const Soup soup = workloads::soup(triangulate(field.grid(), heights));
  expect_plain_hits(trial, label, field, soup, hard_rays(soup.empty() ? sheets(1) : soup, rays));
  const auto holes = std::ranges::count_if(heights, [](float h) { return std::isnan(h); });
  trial.expect_count(label + ", holes", field.holes(), holes);
}

void heights_hard(Trial& trial) {
  const Grid grid{trial.sized(67U, 5U), trial.sized(45U, 4U), {0.25, -0.3}, {-2, 3}};
  const std::vector<float> heights = hard_heights(grid.columns * grid.rows, 1);
  cast_at_field(trial, "a rough field", HeightField(trial.context(), heights, grid), heights,
                trial.sized(1001, 7));
}

void heights_counts(Trial& trial) {
  const std::vector<Grid> standard = {{1, 1}, {1, 5},  {2, 2},   {2, 259},
                                      {9, 8}, {33, 3}, {17, 65}, {263, 131}};
  for (const Grid& grid : trial.sized(standard, {{1, 1}, {2, 2}, {19, 2}})) {
    const std::vector<float> heights = hard_heights(grid.columns * grid.rows, 2);
    cast_at_field(trial, std::to_string(grid.columns) + " by " + std::to_string(grid.rows),
                  HeightField(trial.context(), heights, grid, {Double3{}}), heights,
                  trial.sized(62, 1));
  }
}

void heights_updates(Trial& trial) {
  const Grid grid{trial.sized(41U, 5U), trial.sized(38U, 4U)};
  const std::size_t samples = grid.columns * grid.rows;
  const std::size_t rays = trial.sized(150, 2);
  HeightField field(trial.context(), std::vector<float>(samples), grid);
  std::vector<float> heights = hard_heights(samples, 3);
  field.update_heights(Array<float>(trial.context(), Memory::device, heights));
  cast_at_field(trial, "new heights", field, heights, rays);

  const GridRegion region{1, 2, grid.columns / 2, grid.rows / 2};
  std::vector<float> patch = hard_heights(region.columns * region.rows, 4);
  for (std::size_t i = 0; i < patch.size(); ++i) {
    heights[(2 + i / region.columns) * grid.columns + 1 + i % region.columns] = patch[i] += 3;
  }
  field.update_heights(region, patch);
  cast_at_field(trial, "a raised region", field, heights, rays);

  heights = hard_heights(samples, 5);
  field.update_heights_async(heights).wait();
  cast_at_field(trial, "asynchronous", field, heights, rays);
}

void heights_far_away(Trial& trial) {
  Grid grid{trial.sized(23U, 3U), trial.sized(19U, 3U), {0.5, 0.5}};
  const std::vector<float> heights = hard_heights(grid.columns * grid.rows, 6);
  const Soup soup = workloads::soup(triangulate(grid, heights));
  grid.origin = {far_away[0], far_away[1]};
  std::vector<double> raised(heights.begin(), heights.end());
  for (double& height : raised) height += far_away[2];
  expect_plain_hits_far_away(trial, HeightField(trial.context(), raised, grid, {far_away}), soup,
                             rays_at(soup, trial.sized(201, 3)));
}

}  // namespace

std::vector<Check> height_checks() {
  return {{"heights/hard", heights_hard, little_memory},
          {"heights/counts", heights_counts},
          {"heights/updates", heights_updates},
          {"heights/far-away", heights_far_away}};
}

}  // namespace kerf::conform
