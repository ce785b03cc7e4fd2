// A large surface that changes every frame, and few rays: the cost of an update and of the bus.

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

#include "bench/bench.hpp"
#include "bench/ray_checks.hpp"
#include "bench/ray_scenes.hpp"
#include "kerf/height_field.hpp"
#include "kerf/mesh.hpp"

namespace kerf::bench {
namespace {

// The inputs of every frame: heights or vertices, and rays.
template <class Sample>
struct TerrainFrames {
  TerrainFrames(Bench& bench, Memory memory, std::vector<Sample> (*make)(std::size_t, unsigned)) {
    for (unsigned frame = 0; frame < terrain_frames; ++frame) {
      samples.emplace_back(bench.context(), memory, make(terrain_side(bench.scale()), frame));
      rays.emplace_back(bench.context(), memory, terrain_rays(bench.scale(), frame));
    }
  }

  std::vector<Array<Sample>> samples;
  std::vector<Array<Ray>> rays;
};

// Every form must give the bits of the first one that ran.
class TerrainChecker {
 public:
  void check_frame(Row& row, unsigned frame, const HitLists& lists) {
    const HostLists all(lists);
    if (frame == 0) {
      row.answer("hits", static_cast<double>(all.hits()), 6796);
      row.answer("most on a ray", static_cast<double>(all.most_on_a_ray()), 11);
    }
    check(row, frame, all);
    if (!first_[frame]) first_[frame] = Earlier{row.name(), all};
  }

  // The rays may be fewer or more than a frame has.
  void check(Row& row, unsigned frame, const HostLists& all) const {
    // A ray starts above the surface and passes below it.
    row.expect(all.rays_with_odd_count() == all.rays(), "odd counts");
    row.expect(all.sorted(), "hits in order");
    if (const auto& first = first_[frame]) {
      row.expect(all.agrees_with(first->lists), "the same as " + first->row);
    }
  }

 private:
  struct Earlier {
    std::string row;
    HostLists lists;
  };

  std::array<std::optional<Earlier>, terrain_frames> first_;
};

HeightField terrain_field(Bench& bench, View heights) {
  const std::size_t n = terrain_side(bench.scale());
  const double spacing = 1 / static_cast<double>(n - 1);
  return {bench.context(), heights, {.columns = n, .rows = n, .spacing = {spacing, spacing}}};
}

// A run is one frame: `update` with the frame's number, and then all hits.
void time_frames(Bench& bench, Row& row, TerrainChecker& checker, const Surface& surface,
                 const std::vector<Array<Ray>>& rays, const std::function<void(unsigned)>& update) {
  HitLists lists(bench.context(), rays[0].memory());
  const auto do_frame = [&](unsigned frame) {
    update(frame);
    surface.all_hits(rays[frame], lists, triangle_and_t);
  };
  unsigned done = 0;
  row.time([&] { do_frame(++done % terrain_frames); });
  for (unsigned frame = 0; frame < terrain_frames; ++frame) {
    do_frame(frame);
    checker.check_frame(row, frame, lists);
  }
}

void time_height_field(Bench& bench, Row& row, TerrainChecker& checker, Memory memory) {
  const TerrainFrames frames(bench, memory, workloads::terrain_heights);
  HeightField field = terrain_field(bench, frames.samples[0]);
  time_frames(bench, row, checker, field, frames.rays,
              [&](unsigned frame) { field.update_heights(frames.samples[frame]); });
}

// Each frame is queued before the one before it is waited for. A run is many frames, since the
// pipeline is empty at its start and end.
void time_pipeline(Bench& bench, Row& row, TerrainChecker& checker) {
  constexpr unsigned frames_in_a_run = 4 * terrain_frames;
  const TerrainFrames frames(bench, Memory::pinned, workloads::terrain_heights);
  HeightField field = terrain_field(bench, frames.samples[0]);
  std::vector<HitLists> lists;
  for (unsigned i = 0; i < terrain_frames; ++i) lists.emplace_back(bench.context(), Memory::pinned);

  const auto run_frames = [&] {
    std::array<Pending, 2> previous;
    for (unsigned i = 0; i < frames_in_a_run; ++i) {
      const unsigned frame = i % terrain_frames;
      std::array<Pending, 2> current{
          field.update_heights_async(frames.samples[frame]),
          field.all_hits_async(frames.rays[frame], lists[frame], triangle_and_t)};
      for (Pending& call : previous) call.wait();
      previous = std::move(current);
    }
    for (Pending& call : previous) call.wait();
  };
  row.time(run_frames, frames_in_a_run);
  for (unsigned i = 0; i < terrain_frames; ++i) checker.check_frame(row, i, lists[i]);
}

// All hits of `count` rays at frame 0, with no update.
void time_query(Bench& bench, Row& row, const TerrainChecker& checker, const Surface& surface,
                std::size_t count) {
  const Array<Ray> rays(bench.context(), Memory::device, workloads::terrain_rays(count, 0));
  HitLists lists(bench.context(), Memory::device);
  const auto cast = [&] { surface.all_hits(rays, lists, triangle_and_t); };
  if (count == 1) {
    row.time(cast);
  } else {
    row.time_rays(cast, count);
  }
  const HostLists all(lists);
  row.answer("hits", static_cast<double>(all.hits()));
  checker.check(row, 0, all);
}

}  // namespace

void terrain(Bench& bench) {
  const std::size_t n = terrain_side(bench.scale());
  TerrainChecker checker;
  Lazy<TerrainFrames<Float3>> frames(
      [&] { return TerrainFrames(bench, Memory::device, workloads::terrain_vertices); });
  Lazy<Array<Triangle>> triangles([&] {
    return Array<Triangle>(bench.context(), Memory::device, workloads::terrain_triangles(n));
  });
  const auto build = [&](Purpose purpose) {
    return Mesh(bench.context(), frames->samples[0], *triangles, {.purpose = purpose});
  };

  bench.row("height-field",
            [&](Row& row) { time_height_field(bench, row, checker, Memory::device); });
  bench.row("pinned", [&](Row& row) { time_height_field(bench, row, checker, Memory::pinned); });
  bench.row("pipelined", [&](Row& row) { time_pipeline(bench, row, checker); });
  bench.row("host", [&](Row& row) { time_height_field(bench, row, checker, Memory::host); });

  bench.row("new-vertices", [&](Row& row) {
    Mesh mesh = build(Purpose::update);
    time_frames(bench, row, checker, mesh, frames->rays,
                [&](unsigned frame) { mesh.update_vertices(frames->samples[frame]); });
  });

  bench.row("new-mesh", [&](Row& row) {
    Mesh mesh = build(Purpose::update);
    time_frames(bench, row, checker, mesh, frames->rays,
                [&](unsigned frame) { mesh.assign(frames->samples[frame], *triangles); });
  });

  bench.row("one-ray",
            [&](Row& row) { time_query(bench, row, checker, build(Purpose::query), 1); });

  bench.row("many-rays", [&](Row& row) {
    time_query(bench, row, checker, terrain_field(bench, workloads::terrain_heights(n, 0)),
               bench.scale().count(10'000'000));
  });
}

}  // namespace kerf::bench
