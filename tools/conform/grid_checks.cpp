#include <algorithm>
#include <cmath>
#include <type_traits>

#include "conform/assembly_scenes.hpp"
#include "conform/checks.hpp"
#include "conform/plain_grids.hpp"
#include "kerf/mesh.hpp"

namespace kerf::conform {
namespace {

// In units of 2^-12, which must be exact.
using LatticePoint = std::array<std::int64_t, 3>;

LatticePoint on_lattice(const Double3& point, const Double3& from) {
  const auto whole = [&](std::size_t k) { return std::llround((point[k] - from[k]) * 4096); };
  return {whole(0), whole(1), whole(2)};
}

// Whether the projections of the two overlap on each of the 13 axes that can part them.
bool cell_meets(const Double3& low, const Double3& high, const Double3* corners) {
  const auto cross = [](const LatticePoint& p, const LatticePoint& q) {
    return LatticePoint{p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2],
                        p[0] * q[1] - p[1] * q[0]};
  };
  const auto edge = [&](std::size_t k) { return on_lattice(corners[(k + 1) % 3], corners[k]); };
  const LatticePoint sides = on_lattice(high, low);
  const std::array from_low{on_lattice(corners[0], low), on_lattice(corners[1], low),
                            on_lattice(corners[2], low)};
  const auto parts = [&](const LatticePoint& axis) {
    std::int64_t least = 0;
    std::int64_t most = 0;
    std::array<std::int64_t, 3> along{};
    for (std::size_t k = 0; k < 3; ++k) {
      (axis[k] < 0 ? least : most) += axis[k] * sides[k];
      for (std::size_t i = 0; i < 3; ++i) along[i] += axis[k] * from_low[i][k];
    }
    return std::ranges::max(along) < least || std::ranges::min(along) > most;
  };
  for (const LatticePoint& axis : {LatticePoint{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
    if (parts(axis)) return false;
    for (std::size_t k = 0; k < 3; ++k) {
      if (parts(cross(axis, edge(k)))) return false;
    }
  }
  return !parts(cross(edge(0), edge(1)));
}

std::vector<std::uint8_t> plain_surface(const SampleGrid& grid, const std::vector<Double3>& soup) {
  const std::vector<Double3> lows = samples_of(grid, -0.5);
  const std::vector<Double3> highs = samples_of(grid, 0.5);
  std::vector<std::uint8_t> met(lows.size());
  for (std::size_t t = 0; t < soup.size(); t += 3) {
    const auto [least, most] = std::minmax({soup[t][0], soup[t + 1][0], soup[t + 2][0]});
    for (std::size_t n = 0; n < met.size(); ++n) {
      if (met[n] != 0 || lows[n][0] > most || highs[n][0] < least) continue;
      met[n] = cell_meets(lows[n], highs[n], &soup[t]) ? 1 : 0;
    }
  }
  return met;
}

// The references for inside and distance are the point queries, which have checks of their own.
template <class Shape>
void expect_grids(Trial& trial, const std::string& label, const Shape& shape,
                  const std::vector<Double3>& soup, const SampleGrid& grid, double band) {
  const auto answer = [](const auto& inside, const auto& surface, const auto& distances) {
    return Answer{column_table("inside_grid", "sample", inside),
                  column_table("surface_grid", "cell", surface),
                  column_table("distance_grid", "sample", distances)};
  };
  const GridDistances distances =
      shape.distance_grid(grid, {.max_distance = band, .with_sign = true});
  trial.expect(
      label, answer(shape.inside_grid(grid), shape.surface_grid(grid), distances_of(distances)),
      [&] {
        const std::vector<Double3> samples = samples_of(grid);
        const auto closest =
            shape.closest_points(samples, {.max_distance = band, .with_sign = true});
        if constexpr (std::is_same_v<Shape, Mesh>) {
          return answer(shape.inside(samples), plain_surface(grid, soup), closest.distance);
        } else {
          return answer(shape.inside(samples).inside, plain_surface(grid, soup), closest.distance);
        }
      });
}

// Many of its corners and edges lie on samples, or on the borders of cells.
Soup ball_on_a_lattice(const Trial& trial) {
  return snapped(workloads::soup(lumpy_ball(trial.sized(6, 1))), 4);
}

SampleGrid grid_round_a_ball(const Trial& trial) {
  return trial.sized(SampleGrid{{-1.5, -1.25, -1.125}, {0.125, 0.125, 0.03125}, {25, 21, 75}},
                     SampleGrid{{-1, -0.5, -1.5}, {0.5, 0.5, 0.5}, {4, 3, 7}});
}

template <Precision Kept>
void grids_of_a_ball(Trial& trial) {
  const Soup soup = muddled(ball_on_a_lattice(trial));
  expect_grids(trial, "a ball", Mesh(trial.context(), soup, {.precision = Kept}),
               double_corners(soup), grid_round_a_ball(trial), 0.25);
}

void grids_of_rods(Trial& trial) {
  const Soup soup = crossed_rods(trial.sized(6, 2), 40);
  const SampleGrid grid = trial.sized(SampleGrid{{-1, -1, -1}, {1, 1, 0.5}, {22, 22, 70}},
                                      SampleGrid{{0, 0, 0}, {4, 4, 4}, {3, 4, 5}});
  expect_grids(trial, "tilted rods", Mesh(trial.context(), soup), double_corners(soup), grid, 2);
}

// The poses shear and mirror, and are exact in floats.
void grids_of_instances(Trial& trial) {
  const HostAssembly scene{
      {ball_on_a_lattice(trial)},
      {{0, {{{0.5, 0.25, 0, -0.5}, {0, 0.5, 0.25, 0}, {0, 0, -1, 0}}}},
       {0, {{{0, 0.75, 0, 0.5}, {0.5, 0, 0.25, 0.25}, {-0.25, 0, 0.5, 0.125}}}}}};
  std::vector<Double3> soup = scene.corners_of(0);
  append(soup, scene.corners_of(1));
  expect_grids(trial, "two balls", scene.build(trial.context()), soup, grid_round_a_ball(trial),
               0.125);
}

}  // namespace

std::vector<Check> grid_checks() {
  return {{"grids/ball", grids_of_a_ball<Precision::float32>, not_cooperative | little_memory},
          {"grids/doubles", grids_of_a_ball<Precision::float64>, not_cooperative, true},
          {"grids/rods", grids_of_rods, not_cooperative},
          {"grids/instances", grids_of_instances, not_cooperative | little_memory}};
}

}  // namespace kerf::conform
