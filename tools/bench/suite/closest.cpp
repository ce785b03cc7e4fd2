// Points all around and inside one mesh: distances, and inside or outside.

#include <algorithm>
#include <cmath>

#include "bench/bench.hpp"
#include "bench/point_scenes.hpp"
#include "bench/ray_checks.hpp"
#include "bench/ray_scenes.hpp"
#include "kerf/mesh.hpp"

namespace kerf::bench {
namespace {

constexpr DistanceFields triangle_and_distance{.point = false};

// Decides inside from the sides of the hits of a ray from each point, independently of
// Mesh::inside().
std::vector<std::uint8_t> inside_by_rays(const Mesh& mesh, const std::vector<Float3>& points) {
  std::vector<Ray> rays;
  rays.reserve(points.size());
  for (const Float3& point : points) rays.push_back({point, {0.3F, 0.2F, -1}});
  const HitLists lists = mesh.all_hits(rays, {.fields = {false, false, true, false}});
  std::vector<std::uint8_t> inside(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    int sides = 0;
    for (const Hit& hit : lists[i]) sides += hit.side;
    inside[i] = sides != 0 ? 1 : 0;
  }
  return inside;
}

// A ray's rounded t may put a very near hit behind its origin, so a few points may differ.
void check_inside(Row& row, const std::vector<std::uint8_t>& found,
                  const std::vector<std::uint8_t>& expected, double share_allowed) {
  double differing = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) differing += found.at(i) != expected[i] ? 1 : 0;
  row.answer("inside", static_cast<double>(std::count(found.begin(), found.end(), 1)));
  row.expect(differing <= share_allowed * static_cast<double>(expected.size()),
             "the points that rays find inside");
}

std::vector<double> time_distances(Bench& bench, Row& row, const Mesh& mesh, View points,
                                   bool with_sign) {
  ClosestPoints closest(bench.context(), Memory::device);
  row.time([&] {
    mesh.closest_points(points, closest, {.with_sign = with_sign, .fields = triangle_and_distance});
  });
  std::vector<double> distances = closest.distance.to_vector();
  double sum = 0;
  for (const double distance : distances) sum += std::abs(distance);
  row.answer("mean distance", sum / static_cast<double>(distances.size()), 0.1383177, 1e-7);
  // No point of the box is farther than this from the torus.
  const auto near = [](double distance) { return std::abs(distance) < 1; };
  row.expect(std::all_of(distances.begin(), distances.end(), near), "a triangle for every point");
  return distances;
}

std::vector<std::uint8_t> time_inside(Bench& bench, Row& row, const Mesh& mesh, View points) {
  Array<std::uint8_t> inside(bench.context(), Memory::device);
  row.time([&] { mesh.inside(points, inside); });
  return inside.to_vector();
}

}  // namespace

void closest(Bench& bench) {
  Lazy<workloads::IndexedMesh> input([&] { return scatter_mesh(bench.scale()); });
  Lazy<Mesh> mesh([&] { return Mesh(bench.context(), input->vertices, input->triangles); });
  Lazy<std::vector<Float3>> on_host([&] { return closest_queries(bench.scale()); });
  Lazy<Array<Float3>> points(
      [&] { return Array<Float3>(bench.context(), Memory::device, *on_host); });
  Lazy<std::vector<std::uint8_t>> expected([&] { return inside_by_rays(*mesh, *on_host); });

  bench.row("query", [&](Row& row) { time_distances(bench, row, *mesh, *points, false); });

  bench.row("signed", [&](Row& row) {
    std::vector<std::uint8_t> inside;
    for (const double distance : time_distances(bench, row, *mesh, *points, true)) {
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
