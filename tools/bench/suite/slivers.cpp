// Long thin triangles, as CAD programs make them: square to the axes, and turned.

#include <algorithm>
#include <cmath>
#include <optional>

#include "bench/bench.hpp"
#include "bench/point_checks.hpp"
#include "bench/ray_checks.hpp"
#include "bench/tubes.hpp"
#include "kerf/thickness.hpp"

namespace kerf::bench {
namespace {

using workloads::Turn;

struct SliverAnswers {
  double hit;
  double mean_t;
  double hits;
  double mean_distance;
  double inside;
};

// One scene in one pose.
struct Slivers {
  std::string name;
  Turn turn;
  std::function<std::vector<Double3>()> soup;
  std::vector<Ray> (*rays)(std::size_t, const Turn&);
  std::vector<Float3> (*points)(std::size_t, const Turn&);
  std::optional<SliverAnswers> listed;
};

void time_sliver_rays(Bench& bench, Row& row, const Slivers& scene, const Mesh& mesh) {
  const Array<Ray> rays(bench.context(), Memory::device,
                        scene.rays(bench.scale().count(1U << 22), scene.turn));
  Hits hits(bench.context(), Memory::device);
  row.time_rays([&] { mesh.closest_hits(rays, hits, triangle_and_t); }, rays.size());
  const HostLists all(mesh.all_hits(rays, triangle_and_t));
  check_first_of_all(row, hits, all);
  if (!scene.listed) return row.answer("hits", static_cast<double>(all.hits()));
  check_closest(row, hits, scene.listed->hit, scene.listed->mean_t);
  row.answer("hits", static_cast<double>(all.hits()), scene.listed->hits);
}

void add_sliver_rows(Bench& bench, const Slivers& scene) {
  Lazy<std::vector<Float3>> soup([&] { return scene.turn.rounded(scene.soup()); });
  Lazy<Mesh> mesh([&] { return Mesh(bench.context(), *soup); });
  Lazy<std::vector<Float3>> on_host(
      [&] { return scene.points(bench.scale().count(1U << 20), scene.turn); });
  Lazy<Array<Float3>> points(
      [&] { return Array<Float3>(bench.context(), Memory::device, *on_host); });

  bench.row(scene.name, [&](Row& row) { time_sliver_rays(bench, row, scene, *mesh); });

  bench.row(scene.name + "-points", [&](Row& row) {
    const double mean = mean_distance(time_distances(bench, row, *mesh, *points, false));
    row.expect(std::isfinite(mean), "a triangle for every point");
    if (!scene.listed) return row.answer("mean distance", mean);
    row.answer("mean distance", mean, scene.listed->mean_distance, 1e-6 * mean);
  });

  bench.row(scene.name + "-inside", [&](Row& row) {
    const std::vector<std::uint8_t> inside = time_inside(bench, row, *mesh, *points);
    check_inside(row, inside, inside_by_rays(*mesh, *on_host), 1e-5);
    if (!scene.listed || !bench.scale().listed()) return;
    row.expect(static_cast<double>(std::ranges::count(inside, 1)) == scene.listed->inside,
               "the listed number of points inside");
  });

  // The same mesh less its last triangle. The few points by the hole may differ.
  bench.row(scene.name + "-open", [&](Row& row) {
    const Mesh open(bench.context(), View(*soup).slice(0, soup->size() - 3));
    row.expect(!open.is_closed(), "an open mesh");
    check_inside(row, time_inside(bench, row, open, *points), inside_by_rays(*mesh, *on_host),
                 1e-3);
  });

  bench.row(scene.name + "-walls", [&](Row& row) {
    Walls walls(bench.context(), Memory::device);
    row.time([&] { mesh->thickness(walls); });
    const std::vector<float> found = walls.thickness.to_vector();
    const auto is_wall = [](float thickness) { return thickness > 0 && thickness <= 401; };
    const auto count = static_cast<double>(std::ranges::count_if(found, is_wall));
    row.answer("walls", count);
    row.expect(count > 0.99 * static_cast<double>(found.size()), "a wall behind each triangle");
  });

  // A chord may lie 30 degrees and half a facet from the diameter: 0.0499 in the thinnest pipe.
  bench.row(scene.name + "-least", [&](Row& row) {
    LeastWalls walls(bench.context(), Memory::device);
    row.time([&] { mesh->least_walls(walls); });
    const std::vector<double> found = walls.thickness.to_vector();
    const auto is_wall = [](double thickness) { return thickness <= 401; };
    const auto count = static_cast<double>(std::ranges::count_if(found, is_wall));
    row.answer("walls", count);
    row.expect(count > 0.99 * static_cast<double>(found.size()), "a wall behind each triangle");
    row.expect(std::ranges::min(found) > 0.0498, "no wall below the thinnest tube's chord");
  });
}

}  // namespace

void pipes(Bench& bench) {
  const auto rack = [&] { return workloads::pipes(bench.scale().count(3000)); };
  const auto jumble = [&] { return workloads::pipes(bench.scale().count(3000), true); };
  const Turn turned(0, 0.6);
  add_sliver_rows(bench, {"square", Turn(0, 0), rack, workloads::pipe_rays, workloads::pipe_points,
                          SliverAnswers{3'804'479, 0.3814458, 29'532'310, 1.251112, 15'153}});
  add_sliver_rows(bench, {"turned", turned, rack, workloads::pipe_rays, workloads::pipe_points,
                          SliverAnswers{3'804'479, 0.3814458, 29'532'304, 1.251112, 15'153}});
  add_sliver_rows(bench, {"jumbled", Turn(0, 0), jumble, workloads::pipe_rays,
                          workloads::pipe_points, std::nullopt});

  bench.row("build", [&](Row& row) {
    const Array<Float3> soup(bench.context(), Memory::device, turned.rounded(rack()));
    std::optional<Mesh> mesh;
    row.time([&] { mesh.emplace(bench.context(), soup); });
    row.answer("triangles", static_cast<double>(mesh->triangle_count()), 564'000);
    row.expect(mesh->is_closed(), "a closed mesh");
  });
}

void shaft(Bench& bench) {
  const auto tube = [&] { return workloads::tube(10, 400, bench.scale().side(2048)); };
  add_sliver_rows(bench,
                  {"upright", Turn(0, 0), tube, workloads::shaft_rays, workloads::shaft_points,
                   SliverAnswers{3'492'680, 0.8631878, 2 * 3'492'680, 13.53324, 91'242}});
  add_sliver_rows(bench,
                  {"tilted", Turn(0.9, 0.6), tube, workloads::shaft_rays, workloads::shaft_points,
                   SliverAnswers{3'492'682, 0.8631878, 2 * 3'492'682, 13.53324, 91'242}});
}

}  // namespace kerf::bench
