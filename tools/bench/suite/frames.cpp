// Little arithmetic on much data: the speed of the device's memory, of the bus and of the stream.

#include "kerf/frames.hpp"

#include <algorithm>
#include <atomic>

#include "bench/frame_scene.hpp"
#include "bench/parallel.hpp"

namespace kerf::bench {
namespace {

constexpr FrameOptions three_vectors{{.sign = false, .degenerate = false}};
constexpr double documented_error = 0x1p-20;

void time_frames(Row& row, const Context& context, const FrameScene& scene, Memory memory) {
  const bool copied = memory != Memory::host;
  const Array<Float3> positions(context, memory, copied ? View(scene.positions) : View());
  const Array<Float2> uvs(context, memory, copied ? View(scene.uvs) : View());
  const FrameInput input =
      copied ? FrameInput{positions, uvs} : FrameInput{scene.positions, scene.uvs};
  Frames frames(context, memory);
  row.time([&] { triangle_frames(context, input, frames, three_vectors); });
  if (memory == Memory::device) {
    check_frames(row, scene, frames.normal.to_vector(), frames.tangent.to_vector(),
                 frames.bitangent.to_vector(), documented_error);
  } else {
    check_frames(row, scene, frames.normal, frames.tangent, frames.bitangent, documented_error);
  }
}

void check_smooth(Row& row, const FrameScene& scene, const Frames& frames) {
  const std::vector<Float3> normals = frames.normal.to_vector();
  const std::vector<Float3> tangents = frames.tangent.to_vector();
  std::array<double, 2> agreement{};
  for (std::size_t corner = 0; corner < normals.size(); corner += 3) {
    const auto flat = plain_frame<double>(&scene.positions[corner], &scene.uvs[corner]);
    for (std::size_t k = 0; k < 3; ++k) {
      agreement[0] += flat[0][k] * normals[corner][k];
      agreement[1] += flat[1][k] * tangents[corner][k];
    }
  }
  const double cosine = std::min(agreement[0], agreement[1]) / static_cast<double>(scene.size());
  row.answer("mean cosine to the triangle's frame", cosine);
  row.expect(cosine > 0.5, "frames near their triangles'");
}

void time_topology(Row& row, const Context& context, const FrameScene& scene) {
  const Array<Float3> positions(context, Memory::device, scene.positions);
  const Array<Float2> uvs(context, Memory::device, scene.uvs);
  std::optional<Topology> topology;
  row.time([&] { topology.emplace(context, FrameInput{positions, uvs}); });
  const Array<std::uint32_t> numbers = topology->welded_vertices();
  const std::size_t vertices = *std::max_element(numbers.begin(), numbers.end()) + std::size_t{1};
  row.answer("vertices", static_cast<double>(vertices));
  const Array<Triangle> adjacent = topology->adjacent_triangles();
  const bool open = std::any_of(adjacent.begin(), adjacent.end(), [](const Triangle& across) {
    return std::count(across.begin(), across.end(), miss) != 0;
  });
  row.expect(2 * vertices == scene.size() && !open, "a closed torus");
}

}  // namespace

void check_frames(Row& row, const FrameScene& scene, std::span<const Float3> normals,
                  std::span<const Float3> tangents, std::span<const Float3> bitangents,
                  double tolerance) {
  const std::array found = {normals, tangents, bitangents};
  const bool whole = std::all_of(found.begin(), found.end(),
                                 [&](const auto& field) { return field.size() == scene.size(); });
  std::atomic<bool> right = whole;
  workloads::parallel_for(whole ? scene.size() : 0, 4096, [&](std::size_t i) {
    const auto frame = plain_frame<double>(&scene.positions[3 * i], &scene.uvs[3 * i]);
    for (std::size_t k = 0; k < 9; ++k) {
      if (!(std::abs(found[k / 3][i][k % 3] - frame[k / 3][k % 3]) <= tolerance)) right = false;
    }
  });
  row.answer("triangles", static_cast<double>(normals.size()));
  row.expect(right, "as a double-precision loop");
}

void frames(Bench& bench) {
  Lazy<FrameScene> scene([&] { return FrameScene(bench.scale(), listed_frame_scene); });
  bench.row("device", [&](Row& row) { time_frames(row, bench.context(), *scene, Memory::device); });
  bench.row("pinned", [&](Row& row) { time_frames(row, bench.context(), *scene, Memory::pinned); });
  bench.row("host", [&](Row& row) { time_frames(row, bench.context(), *scene, Memory::host); });

  bench.row("topology", [&](Row& row) { time_topology(row, bench.context(), *scene); });

  bench.row("corners", [&](Row& row) {
    const Array<Float3> positions(bench.context(), Memory::device, scene->positions);
    const Topology topology(bench.context(), {positions, scene->uvs});
    Frames smooth(bench.context(), Memory::device);
    const SmoothOptions options{.fields = {.bitangent = false}, .crease_degrees = 60};
    row.time([&] { topology.corner_frames(positions, smooth, options); });
    check_smooth(row, *scene, smooth);
  });

  bench.row("budget", [&](Row& row) {
    constexpr std::uint64_t limit = std::uint64_t{256} << 20;
    const Context small(
        {.device = std::to_string(bench.context().device().index), .memory_limit = limit});
    time_frames(row, small, FrameScene(bench.scale(), 10 * listed_frame_scene), Memory::host);
    const std::uint64_t peak = small.usage().peak_bytes_held;
    row.answer("peak MiB", std::ceil(static_cast<double>(peak) / (1 << 20)));
    row.expect(peak <= limit, "within 256 MiB");
  });
}

}  // namespace kerf::bench
