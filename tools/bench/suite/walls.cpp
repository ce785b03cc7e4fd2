// The least wall of each triangle of a thin shell, and of a thick solid.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bench/bench.hpp"
#include "bench/workloads.hpp"
#include "kerf/mesh.hpp"

namespace kerf::bench {
namespace {

// The triangles of workloads::torus() on a tube of constant radius, lifted by `shift`.
workloads::IndexedMesh smooth_torus(std::size_t a, std::size_t b, double radius, double shift) {
  workloads::IndexedMesh mesh = workloads::torus(a, b);
  for (std::size_t i = 0; i < a; ++i) {
    for (std::size_t j = 0; j < b; ++j) {
      const double p = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(a);
      const double q = 2 * std::numbers::pi * static_cast<double>(j) / static_cast<double>(b);
      mesh.vertices[i * b + j] = {static_cast<float>((1 + radius * std::cos(q)) * std::cos(p)),
                                  static_cast<float>((1 + radius * std::cos(q)) * std::sin(p)),
                                  static_cast<float>(radius * std::sin(q) + shift)};
    }
  }
  return mesh;
}

// A tube of radius 0.3 with a cavity of radius 0.27 that lies 0.02 too high.
workloads::IndexedMesh hollow_torus(std::size_t a, std::size_t b) {
  workloads::IndexedMesh mesh = smooth_torus(a, b, 0.3, 0);
  const workloads::IndexedMesh cavity = smooth_torus(a, b, 0.27, 0.02);
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), cavity.vertices.begin(), cavity.vertices.end());
  for (const auto& [x, y, z] : cavity.triangles) {
    mesh.triangles.push_back({first + x, first + z, first + y});
  }
  return mesh;
}

// Its triangles in a random order.
std::vector<Float3> shuffled_soup(workloads::IndexedMesh mesh) {
  for (std::size_t i = 1; i < mesh.triangles.size(); ++i) {
    const auto other = static_cast<std::size_t>(workloads::u(30, i, 0) * static_cast<double>(i));
    std::swap(mesh.triangles[i], mesh.triangles[other]);
  }
  return workloads::soup(mesh);
}

std::vector<double> time_least_walls(Bench& bench, Row& row, const Mesh& mesh) {
  LeastWalls walls(bench.context(), Memory::device);
  row.time([&] { mesh.least_walls(walls); });
  return walls.thickness.to_vector();
}

void check_shell(Row& row, const std::vector<double>& walls) {
  const auto [least, most] = std::ranges::minmax(walls);
  row.answer("least", least, 0.01, 1e-4);
  row.answer("most", most, 0.05, 5e-4);
  row.expect(least > 0 && most < 0.051, "a wall of at most 0.05 behind each triangle");
}

}  // namespace

void walls(Bench& bench) {
  const Scale scale = bench.scale();
  const auto side = [&](std::size_t listed) {
    return std::max<std::size_t>(scale.side(listed), 12);
  };
  Lazy<workloads::IndexedMesh> shell([&] { return hollow_torus(side(2000), side(250)); });

  bench.row("least", [&](Row& row) {
    const Mesh mesh(bench.context(), shell->vertices, shell->triangles);
    check_shell(row, time_least_walls(bench, row, mesh));
  });
  bench.row("soup", [&](Row& row) {
    check_shell(row, time_least_walls(bench, row, Mesh(bench.context(), shuffled_soup(*shell))));
  });

  // The first query of a mesh also finds its bodies, partly on the host.
  bench.row("build-and-least", [&](Row& row) {
    LeastWalls walls(bench.context(), Memory::device);
    row.time([&] { Mesh(bench.context(), shell->vertices, shell->triangles).least_walls(walls); });
    check_shell(row, walls.thickness.to_vector());
  });

  // The shortest chord that opposes lies at 30 degrees to the tube's diameter.
  bench.row("solid", [&](Row& row) {
    const workloads::IndexedMesh solid = smooth_torus(side(250), side(211), 0.3, 0);
    const double least = std::ranges::min(
        time_least_walls(bench, row, Mesh(bench.context(), solid.vertices, solid.triangles)));
    row.answer("least", least, 0.3 * std::sqrt(3), 0.005);
    row.expect(least > 0.4 && least < 0.6, "a wall that is a little thinner than the tube");
  });
}

}  // namespace kerf::bench
