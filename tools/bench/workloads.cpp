#include "bench/workloads.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "bench/parallel.hpp"

namespace kerf::workloads {
namespace {

constexpr double turn = 2 * std::numbers::pi;

double ratio(std::size_t i, std::size_t n) {
  return static_cast<double>(i) / static_cast<double>(n);
}

Float3 rounded(const Double3& p) {
  return {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
}

Ray ray_towards(const Double3& from, const Double3& to) {
  return {rounded(from), rounded({to[0] - from[0], to[1] - from[1], to[2] - from[2]})};
}

struct Sample {
  std::size_t i;
  std::size_t j;
};

// Corner 0 to 2 of half 0 or 1 of the cell that starts at (i, j).
Sample cell_corner(Sample cell, std::size_t half, std::size_t corner) {
  constexpr std::array<Sample, 6> steps{{{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}};
  const Sample step = steps[3 * half + corner];
  return {cell.i + step.i, cell.j + step.j};
}

// Not yet wrapped around.
Sample torus_corner(std::size_t b, std::size_t triangle, std::size_t corner) {
  return cell_corner({triangle / 2 / b, triangle / 2 % b}, triangle % 2, corner);
}

// What the torus needs of one of its two angles.
struct Angle {
  double cos;
  double sin;
  double slow_wave;
  double fast_wave;
};

std::vector<Angle> angles(std::size_t count, double slow, double fast) {
  return generate(count, [&](std::size_t i) {
    const double angle = turn * static_cast<double>(i) / static_cast<double>(count);
    return Angle{std::cos(angle), std::sin(angle), std::sin(slow * angle), std::sin(fast * angle)};
  });
}

template <std::size_t N, class Coordinate>
std::vector<std::array<float, N>> points(std::size_t count, const Coordinate& coordinate) {
  return generate(count, [&](std::size_t i) {
    std::array<float, N> point{};
    for (std::size_t k = 0; k < N; ++k) point[k] = static_cast<float>(coordinate(i, k));
    return point;
  });
}

double uniform_coordinate(std::size_t i, std::size_t k) { return u(3, i, k); }

double clustered_coordinate(std::size_t i, std::size_t k) {
  const double square = u(5, i, 7) * u(5, i, 7);  // Exact, so that the fourth power rounds once.
  return u(4, i % 100, k) + 0.05 * (square * square) * (2 * u(5, i, k) - 1);
}

}  // namespace

double u(std::uint64_t seed, std::uint64_t i, std::uint64_t k) {
  std::uint64_t z = (seed << 40) + 8 * i + k + 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return static_cast<double>((z ^ (z >> 31)) >> 40) * 0x1p-24;
}

std::vector<Float3> soup(const IndexedMesh& mesh) {
  return generate(3 * mesh.triangles.size(),
                  [&](std::size_t i) { return mesh.vertices[mesh.triangles[i / 3][i % 3]]; });
}

IndexedMesh torus(std::size_t a, std::size_t b) {
  const std::vector<Angle> long_way = angles(a, 12, 90);
  const std::vector<Angle> short_way = angles(b, 8, 40);
  const auto vertex = [&](std::size_t number) {
    const Angle& p = long_way[number / b];
    const Angle& q = short_way[number % b];
    const double r = 0.3 + 0.08 * p.slow_wave * q.slow_wave + 0.01 * p.fast_wave * q.fast_wave;
    return rounded({(1 + r * q.cos) * p.cos, (1 + r * q.cos) * p.sin, r * q.sin});
  };
  const auto triangle = [&](std::size_t number) {
    Triangle corners{};
    for (std::size_t k = 0; k < 3; ++k) {
      const auto [i, j] = torus_corner(b, number, k);
      corners[k] = static_cast<std::uint32_t>((i == a ? 0 : i) * b + (j == b ? 0 : j));
    }
    return corners;
  };
  return {generate(a * b, vertex), generate(2 * a * b, triangle)};
}

std::vector<Float3> torus_soup(std::size_t a, std::size_t b) { return soup(torus(a, b)); }

std::vector<Float2> torus_soup_uvs(std::size_t a, std::size_t b) {
  return generate(6 * a * b, [&](std::size_t number) {
    const auto [i, j] = torus_corner(b, number / 3, number % 3);
    return Float2{static_cast<float>(ratio(i, a)), static_cast<float>(ratio(j, b))};
  });
}

Double3 box_point(std::uint64_t seed, std::uint64_t i) {
  return {2.8 * u(seed, i, 0) - 1.4, 2.8 * u(seed, i, 1) - 1.4, 0.8 * u(seed, i, 2) - 0.4};
}

std::vector<Float3> box_points(std::uint64_t seed, std::size_t count) {
  return generate(count, [&](std::size_t i) { return rounded(box_point(seed, i)); });
}

std::vector<Ray> part_rays(std::size_t count) {
  return generate(count, [](std::size_t i) { return ray_towards({-2, -2, -2}, box_point(2, i)); });
}

std::vector<Ray> scattered_rays(std::size_t count) {
  return generate(count, [](std::size_t i) {
    const double z = 3 * (2 * u(1, i, 0) - 1);
    const double radius = std::sqrt(9 - z * z);
    const double angle = turn * u(1, i, 1);
    return ray_towards({radius * std::cos(angle), radius * std::sin(angle), z}, box_point(2, i));
  });
}

std::vector<float> terrain_heights(std::size_t n, unsigned frame) {
  // Each octave is a wave along x times a wave along y.
  using Octaves = std::array<double, 6>;
  std::vector<Octaves> along_x(n);
  std::vector<Octaves> along_y(n);
  for (std::size_t i = 0; i < n; ++i) {
    const double at = ratio(i, n - 1);
    for (unsigned o = 0; o < Octaves().size(); ++o) {
      const double frequency = 1U << o;
      along_x[i][o] = 0.08 / frequency * std::sin(turn * 1.7 * frequency * at + frame + o);
      along_y[i][o] = std::cos(turn * 1.3 * frequency * at + 2 * frame + 2 * o);
    }
  }
  return generate(n * n, [&](std::size_t sample) {
    const Octaves& x = along_x[sample % n];
    const Octaves& y = along_y[sample / n];
    double z = 0;
    for (std::size_t o = 0; o < x.size(); ++o) z += x[o] * y[o];
    return static_cast<float>(z);
  });
}

std::vector<Float3> terrain_vertices(std::size_t n, unsigned frame) {
  const std::vector<float> heights = terrain_heights(n, frame);
  return generate(n * n, [&](std::size_t sample) {
    return rounded({ratio(sample % n, n - 1), ratio(sample / n, n - 1), heights[sample]});
  });
}

std::vector<Triangle> terrain_triangles(std::size_t n) {
  return generate(2 * (n - 1) * (n - 1), [&](std::size_t number) {
    const Sample cell{number / 2 % (n - 1), number / 2 / (n - 1)};
    Triangle corners{};
    for (std::size_t k = 0; k < 3; ++k) {
      const auto [i, j] = cell_corner(cell, number % 2, k);
      corners[k] = static_cast<std::uint32_t>(j * n + i);
    }
    return corners;
  });
}

IndexedMesh terrain_mesh(std::size_t n, unsigned frame) {
  return {terrain_vertices(n, frame), terrain_triangles(n)};
}

std::vector<Ray> terrain_rays(std::size_t count, unsigned frame) {
  const std::uint64_t seed = 100 + frame;
  return generate(count, [&](std::size_t i) {
    return ray_towards({u(seed, i, 0), u(seed, i, 1), 0.2}, {u(seed, i, 2), u(seed, i, 3), -0.2});
  });
}

std::vector<Float2> uniform_points_2d(std::size_t count) {
  return points<2>(count, uniform_coordinate);
}

std::vector<Float3> uniform_points_3d(std::size_t count) {
  return points<3>(count, uniform_coordinate);
}

std::vector<Float2> clustered_points_2d(std::size_t count) {
  return points<2>(count, clustered_coordinate);
}

std::vector<Float3> clustered_points_3d(std::size_t count) {
  return points<3>(count, clustered_coordinate);
}

}  // namespace kerf::workloads
