// Grids of inside, surface cells and distance.

#include <algorithm>
#include <cmath>

#include "bench/plant_scenes.hpp"
#include "bench/ray_scenes.hpp"
#include "kerf/assembly.hpp"
#include "kerf/mesh.hpp"

namespace kerf::bench {
namespace {

// The centres of cells that fill a box.
SampleGrid cells_filling(const Double3& low, const Double3& high,
                         const std::array<std::size_t, 3>& listed, Scale scale) {
  SampleGrid grid;
  for (std::size_t k = 0; k < 3; ++k) {
    grid.shape[k] = scale.side(listed[k]);
    grid.spacing[k] = (high[k] - low[k]) / static_cast<double>(grid.shape[k]);
    grid.origin[k] = low[k] + grid.spacing[k] / 2;
  }
  return grid;
}

SampleGrid cells_round(const std::vector<Float3>& soup, Scale scale) {
  Double3 low{};
  Double3 high{};
  for (std::size_t k = 0; k < 3; ++k) {
    const auto [least, most] = std::ranges::minmax(soup, {}, [k](const Float3& p) { return p[k]; });
    low[k] = least[k];
    high[k] = most[k];
  }
  return cells_filling(low, high, {320, 320, 320}, scale);
}

// The samples whose indices are all multiples of 8.
struct EighthSamples {
  explicit EighthSamples(const SampleGrid& grid) {
    const auto at = [&](std::size_t axis, std::uint64_t index) {
      return grid.origin[axis] + grid.spacing[axis] * static_cast<double>(index);
    };
    for (std::uint64_t i = 0; i < grid.shape[0]; i += 8) {
      for (std::uint64_t j = 0; j < grid.shape[1]; j += 8) {
        for (std::uint64_t k = 0; k < grid.shape[2]; k += 8) {
          numbers.push_back((i * grid.shape[1] + j) * grid.shape[2] + k);
          points.push_back({at(0, i), at(1, j), at(2, k)});
        }
      }
    }
  }

  std::vector<std::size_t> numbers;
  std::vector<Double3> points;
};

// Each of these times one grid, and checks those samples against closest_points().
template <class Shape>
struct GridRows {
  double inside(Row& row) const {
    Array<std::uint8_t> on_device(bench.context(), Memory::device);
    row.time([&] { shape.inside_grid(grid, on_device); });
    const std::vector<std::uint8_t> flags = on_device.to_vector();
    check(row, {.with_sign = true},
          [&](std::size_t n, double distance) { return (flags[n] != 0) == (distance <= 0); });
    return static_cast<double>(std::ranges::count(flags, 1));
  }

  void surface(Row& row) const {
    Array<std::uint8_t> on_device(bench.context(), Memory::device);
    row.time([&] { shape.surface_grid(grid, on_device); });
    const std::vector<std::uint8_t> flags = on_device.to_vector();
    const double inner = std::ranges::min(grid.spacing) / 2;
    const double outer = std::hypot(grid.spacing[0], grid.spacing[1], grid.spacing[2]) / 2;
    check(row, {}, [&](std::size_t n, double distance) {
      return flags[n] != 0 ? distance < 1.01 * outer : distance > 0.99 * inner;
    });
    row.answer("cells", static_cast<double>(std::ranges::count(flags, 1)));
  }

  // Returns the mean of those within the band.
  double distances(Row& row, double band) const {
    GridDistances on_device(bench.context(), Memory::device);
    row.time(
        [&] { shape.distance_grid(grid, on_device, {.max_distance = band, .with_sign = true}); });
    const std::vector<float> found = on_device.floats.to_vector();
    double sum = 0;
    double count = 0;
    check(row, {.max_distance = band, .with_sign = true}, [&](std::size_t n, double distance) {
      sum += std::isfinite(found[n]) ? found[n] : 0;
      count += std::isfinite(found[n]) ? 1 : 0;
      return found[n] == distance;
    });
    return sum / std::max(count, 1.0);
  }

  void check(Row& row, const DistanceOptions& options,
             const std::function<bool(std::size_t, double)>& agrees) const {
    const EighthSamples some(grid);
    const auto closest = shape.closest_points(some.points, options);
    bool all = true;
    for (std::size_t i = 0; i < some.numbers.size(); ++i) {
      all = agrees(some.numbers[i], closest.distance[i]) && all;
    }
    row.expect(all, "what the point query says");
  }

  const Bench& bench;
  Shape shape;
  SampleGrid grid;
};

// With `listed`, the answers are those of the torus.
template <class Shape>
void add_grid_rows(Bench& bench, const std::string& prefix, bool listed,
                   const std::function<GridRows<Shape>()>& make) {
  Lazy<GridRows<Shape>> rows(make);
  bench.row(prefix + "inside", [&](Row& row) {
    const double count = rows->inside(row);
    listed ? row.answer("inside", count, 9'668'396) : row.answer("inside", count);
  });
  bench.row(prefix + "surface", [&](Row& row) { rows->surface(row); });
  bench.row(prefix + "distance", [&](Row& row) {
    const double mean = rows->distances(row, INFINITY);
    listed ? row.answer("mean distance", mean, 0.1024364, 1e-7) : row.answer("mean distance", mean);
  });
  bench.row(prefix + "band", [&](Row& row) {
    row.answer("mean distance", rows->distances(row, 3 * std::ranges::max(rows->grid.spacing)));
  });
}

}  // namespace

void grid(Bench& bench) {
  const Scale scale = bench.scale();
  const auto round_the_torus = [&] {
    return cells_filling({-1.4, -1.4, -0.4}, {1.4, 1.4, 0.4}, {512, 512, 128}, scale);
  };
  add_grid_rows<Mesh>(bench, "", true, [&]() -> GridRows<Mesh> {
    const workloads::IndexedMesh torus = scatter_mesh(scale);
    return {bench, Mesh(bench.context(), torus.vertices, torus.triangles), round_the_torus()};
  });
  const auto of_soup = [&](const std::vector<Float3>& soup) -> GridRows<Mesh> {
    return {bench, Mesh(bench.context(), soup), cells_round(soup, scale)};
  };
  add_grid_rows<Mesh>(bench, "pipes-", false, [&] {
    return of_soup(workloads::Turn(0, 0.6).rounded(workloads::pipes(scale.count(3000))));
  });
  add_grid_rows<Mesh>(bench, "shaft-", false, [&] {
    return of_soup(workloads::Turn(0.9, 0.6).rounded(workloads::tube(10, 400, scale.side(2048))));
  });
  add_grid_rows<Assembly>(bench, "plant-", false, [&]() -> GridRows<Assembly> {
    return {bench, assembled(bench.context(), plant_scene(scale)),
            cells_filling({40, 40, 10}, {60, 60, 15}, {512, 512, 128}, scale)};
  });
}

}  // namespace kerf::bench
