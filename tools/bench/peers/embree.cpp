// Embree's rows. Each has the name of the row of kerf's that does the same work.

#include <algorithm>
#include <numeric>
#include <optional>

#include "bench/bench.hpp"
#include "bench/peers/embree_scene.hpp"
#include "bench/peers/peers.hpp"
#include "bench/point_scenes.hpp"
#include "bench/ray_scenes.hpp"
#include "bench/tubes.hpp"

namespace kerf::bench {
namespace {

using Asked = EmbreeScene::Asked;

struct EmbreeInput {
  explicit EmbreeInput(workloads::IndexedMesh mesh)
      : vertices(std::move(mesh.vertices)), triangles(std::move(mesh.triangles)) {}

  [[nodiscard]] EmbreeScene build(const EmbreeDevice& device, RTCBuildQuality quality,
                                  Asked asked = Asked::first_hit) const {
    return {device, vertices, triangles, quality, asked};
  }

  PaddedVertices vertices;
  std::vector<Triangle> triangles;
};

void answer_closest(Row& row, const EmbreeHits& hits) {
  const ClosestSummary summary = summarise_closest(hits.triangle, hits.t);
  row.answer("hit", summary.hit);
  row.answer("mean t", summary.mean_t);
}

void answer_all(Row& row, const EmbreeHitLists& lists) {
  row.answer("hits", std::accumulate(lists.counts.begin(), lists.counts.end(), 0.0));
}

// As with kerf, a tree is checked with the rays of `part`.
void answer_tree(Row& row, const EmbreeScene& scene, Scale scale) {
  EmbreeHits hits;
  scene.closest_hits(part_rays(scale), hits);
  row.answer("hit", summarise_closest(hits.triangle, hits.t).hit);
}

void time_embree_build(Row& row, const EmbreeInput& input, RTCBuildQuality quality, Scale scale) {
  const EmbreeDevice device;
  std::optional<EmbreeScene> scene;
  row.time([&] { scene = input.build(device, quality); });
  answer_tree(row, *scene, scale);
}

void embree_part(Bench& bench) {
  bench.row("build-and-cast", [&](Row& row) {
    const EmbreeDevice device;
    const EmbreeInput input(part_mesh(bench.scale()));
    const std::vector<Ray> rays = part_rays(bench.scale());
    EmbreeHits hits;
    row.time([&] { input.build(device, RTC_BUILD_QUALITY_LOW).closest_hits(rays, hits); });
    answer_closest(row, hits);
  });
}

void embree_scatter(Bench& bench) {
  // High quality splits triangles, so all hits would find some twice.
  constexpr RTCBuildQuality quality = RTC_BUILD_QUALITY_MEDIUM;
  const Scale scale = bench.scale();
  Lazy<EmbreeInput> input([&] { return EmbreeInput(scatter_mesh(scale)); });
  Lazy<std::vector<Ray>> rays([&] { return scatter_rays(scale); });

  bench.row("closest", [&](Row& row) {
    const EmbreeDevice device;
    const EmbreeScene scene = input->build(device, quality);
    EmbreeHits hits;
    row.time_rays([&] { scene.closest_hits(*rays, hits); }, rays->size());
    answer_closest(row, hits);
  });

  bench.row("any", [&](Row& row) {
    const EmbreeDevice device;
    const EmbreeScene scene = input->build(device, quality);
    std::vector<std::uint8_t> hit;
    row.time_rays([&] { scene.any_hits(*rays, hit); }, rays->size());
    row.answer("hit", static_cast<double>(std::count(hit.begin(), hit.end(), 1)));
  });

  bench.row("all", [&](Row& row) {
    const EmbreeDevice device;
    const EmbreeScene scene = input->build(device, quality, Asked::all_hits);
    EmbreeHitLists lists;
    row.time_rays([&] { scene.all_hits(*rays, lists); }, rays->size());
    answer_all(row, lists);
  });

  bench.row("build", [&](Row& row) { time_embree_build(row, *input, quality, scale); });

  bench.row("quickest-build", [&](Row& row) {
    time_embree_build(row, EmbreeInput(scatter_large_mesh(scale)), RTC_BUILD_QUALITY_LOW, scale);
  });

  bench.row("memory", [&](Row& row) {
    const EmbreeDevice device;
    const EmbreeScene scene = input->build(device, quality);
    row.figure(static_cast<double>(device.bytes()) / static_cast<double>(input->triangles.size()),
               "bytes/triangle");
    answer_tree(row, scene, scale);
  });
}

void embree_pipes(Bench& bench) {
  const auto time_rack = [&](Row& row, const workloads::Turn& turn) {
    workloads::IndexedMesh soup{turn.rounded(workloads::pipes(bench.scale().count(3000))), {}};
    for (std::uint32_t i = 0; i < soup.vertices.size(); i += 3) {
      soup.triangles.push_back({i, i + 1, i + 2});
    }
    const EmbreeDevice device;
    const EmbreeInput input(std::move(soup));
    const EmbreeScene scene = input.build(device, RTC_BUILD_QUALITY_MEDIUM);
    const std::vector<Ray> rays = workloads::pipe_rays(bench.scale().count(1U << 22), turn);
    EmbreeHits hits;
    row.time_rays([&] { scene.closest_hits(rays, hits); }, rays.size());
    answer_closest(row, hits);
  };
  bench.row("square", [&](Row& row) { time_rack(row, {0, 0}); });
  bench.row("turned", [&](Row& row) { time_rack(row, {0, 0.6}); });
}

void time_embree_frames(Row& row, RTCBuildQuality quality, Scale scale) {
  const std::size_t n = terrain_side(scale);
  const std::vector<Triangle> triangles = workloads::terrain_triangles(n);
  std::vector<PaddedVertices> vertices;
  std::vector<std::vector<Ray>> rays;
  for (unsigned frame = 0; frame < terrain_frames; ++frame) {
    vertices.emplace_back(workloads::terrain_vertices(n, frame));
    rays.push_back(terrain_rays(scale, frame));
  }
  const EmbreeDevice device;
  EmbreeScene scene(device, vertices[0], triangles, quality, Asked::all_hits);
  EmbreeHitLists lists;
  const auto do_frame = [&](unsigned frame) {
    scene.update_vertices(vertices[frame]);
    scene.all_hits(rays[frame], lists);
  };
  unsigned done = 0;
  row.time([&] { do_frame(++done % terrain_frames); });
  do_frame(0);
  answer_all(row, lists);
}

void embree_terrain(Bench& bench) {
  // Embree refits a mesh where kerf has a height field.
  for (const char* name : {"height-field", "host", "new-vertices"}) {
    bench.row(name,
              [&](Row& row) { time_embree_frames(row, RTC_BUILD_QUALITY_REFIT, bench.scale()); });
  }
  bench.row("new-mesh",
            [&](Row& row) { time_embree_frames(row, RTC_BUILD_QUALITY_LOW, bench.scale()); });
}

void embree_closest(Bench& bench) {
  bench.row("query", [&](Row& row) {
    const EmbreeDevice device;
    const EmbreeInput input(scatter_mesh(bench.scale()));
    const EmbreeScene scene = input.build(device, RTC_BUILD_QUALITY_MEDIUM);
    const std::vector<Float3> points = closest_queries(bench.scale());
    std::vector<float> found;
    row.time([&] { scene.distances(input.vertices, input.triangles, points, found); });
    row.answer("mean distance", mean_last_distance(found, 1));
  });
}

}  // namespace

std::vector<Workload> embree_workloads() {
  const std::string peer = "Embree " RTC_VERSION_STRING;
  return {{"part", embree_part, peer},   {"scatter", embree_scatter, peer},
          {"pipes", embree_pipes, peer}, {"terrain", embree_terrain, peer},
          {"plant", embree_plant, peer}, {"closest", embree_closest, peer}};
}

}  // namespace kerf::bench
