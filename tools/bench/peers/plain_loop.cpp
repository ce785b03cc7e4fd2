// What a user would write in place of kerf: the textbook formulas in float, on all cores.

#include "bench/frame_scene.hpp"
#include "bench/peers/peers.hpp"
#include "bench/peers/threads.hpp"

namespace kerf::bench {
namespace {

void time_plain_frames(Row& row, const FrameScene& scene) {
  std::vector<Float3> normals(scene.size());
  std::vector<Float3> tangents(scene.size());
  std::vector<Float3> bitangents(scene.size());
  row.time([&] {
    for_each_block(scene.size(), 2048, [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) {
        const auto frame = plain_frame<float>(&scene.positions[3 * i], &scene.uvs[3 * i]);
        normals[i] = frame[0];
        tangents[i] = frame[1];
        bitangents[i] = frame[2];
      }
    });
  });
  check_frames(row, scene, normals, tangents, bitangents, 1e-3);
}

// The loop has only ordinary memory, so it is the same beside each of kerf's rows.
void plain_frames(Bench& bench) {
  Lazy<FrameScene> scene([&] { return FrameScene(bench.scale(), listed_frame_scene); });
  for (const char* name : {"device", "pinned", "host"}) {
    bench.row(name, [&](Row& row) { time_plain_frames(row, *scene); });
  }
}

}  // namespace

std::vector<Workload> plain_loop_workloads() { return {{"frames", plain_frames, "plain loop"}}; }

}  // namespace kerf::bench
