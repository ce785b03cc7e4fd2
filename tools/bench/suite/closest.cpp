// Points all around and inside one mesh: distances, and inside or outside.

#include <algorithm>
#include <cmath>

#include "bench/bench.hpp"
#include "bench/point_checks.hpp"
#include "bench/point_scenes.hpp"
#include "bench/ray_checks.hpp"
#include "bench/ray_scenes.hpp"
#include "kerf/mesh.hpp"

namespace kerf::bench {
namespace {

std::vector<double> time_torus_distances(Bench& bench, Row& row, const Mesh& mesh, View points,
                                         bool with_sign) {
  std::vector<double> distances = time_distances(bench, row, mesh, points, with_sign);
  row.answer("mean distance", mean_distance(distances), 0.1383177, 1e-7);
  // No point of the box is farther than this from the torus.
  const auto near = [](double distance) { return std::abs(distance) < 1; };
  row.expect(std::all_of(distances.begin(), distances.end(), near), "a triangle for every point");
  return distances;
}

}  // namespace

void closest(Bench& bench) {
  Lazy<workloads::IndexedMesh> input([&] { return scatter_mesh(bench.scale()); });
  Lazy<Mesh> mesh([&] { return Mesh(bench.context(), input->vertices, input->triangles); });
  Lazy<std::vector<Float3>> on_host([&] { return closest_queries(bench.scale()); });
  Lazy<Array<Float3>> points(
      [&] { return Array<Float3>(bench.context(), Memory::device, *on_host); });
  Lazy<std::vector<std::uint8_t>> expected([&] { return inside_by_rays(*mesh, *on_host); });

  bench.row("query", [&](Row& row) { time_torus_distances(bench, row, *mesh, *points, false); });

  bench.row("signed", [&](Row& row) {
    std::vector<std::uint8_t> inside;
    for (const double distance : time_torus_distances(bench, row, *mesh, *points, true)) {
      inside.push_back(distance <= 0 ? 1 : 0);
    }
    check_inside(row, inside, *expected, 1e-5);
  });

  bench.row("inside", [&](Row& row) {
    check_inside(row, time_inside(bench, row, *mesh, *points), *expected, 1e-5);
  });

  // The same mesh less its last triangle. The few points by the hole may differ.
  bench.row("inside-open", [&](Row& row) {
    const View triangles = View(input->triangles).slice(0, input->triangles.size() - 1);
    const Mesh open(bench.context(), input->vertices, triangles);
    row.expect(!open.is_closed(), "an open mesh");
    check_inside(row, time_inside(bench, row, open, *points), *expected,
                 bench.scale().listed() ? 1e-5 : 1e-2);
  });
}

}  // namespace kerf::bench
