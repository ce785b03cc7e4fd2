// Chained loops in 1,000 planes: of a smooth mesh, of long tilted triangles and of an assembly.

#include <algorithm>
#include <numeric>

#include "bench/bench.hpp"
#include "bench/plant_scenes.hpp"
#include "bench/tubes.hpp"
#include "kerf/assembly.hpp"
#include "kerf/mesh.hpp"

namespace kerf::bench {
namespace {

constexpr Double3 upwards{0, 0, 1};

struct Layers {
  Layers(double low, double high, std::size_t count)
      : thickness((high - low) / static_cast<double>(count)) {
    for (std::size_t k = 0; k < count; ++k) {
      heights.push_back(low +
                        (high - low) * (static_cast<double>(k) + 0.5) / static_cast<double>(count));
    }
  }

  double thickness;
  std::vector<double> heights;
};

// Returns the volume.
double check_loops(Row& row, const Sections& sections, const Layers& layers) {
  const std::vector<double> area = sections.area.to_vector();
  const std::vector<std::uint32_t> outline = sections.outline.to_vector();
  row.expect(std::ranges::count(sections.closed.to_vector(), 0) == 0, "only closed loops");
  row.expect(std::ranges::equal(area, outline,
                                [](double a, std::uint32_t o) { return (a < 0) == (o != miss); }),
             "an outline for each hole");
  return std::accumulate(area.begin(), area.end(), 0.0) * layers.thickness;
}

void report_loops(Row& row, const Sections& sections, const Layers& layers) {
  row.answer("segments", static_cast<double>(sections.point.size()));
  row.answer("loops", static_cast<double>(sections.loop_count()));
  row.answer("volume", check_loops(row, sections, layers));
}

}  // namespace

void slices(Bench& bench) {
  const Scale scale = bench.scale();
  Lazy<workloads::IndexedMesh> torus([&] {
    return workloads::torus(std::max<std::size_t>(scale.side(2000), 3),
                            std::max<std::size_t>(scale.side(250), 3));
  });
  const auto build = [&] { return Mesh(bench.context(), torus->vertices, torus->triangles); };
  const Layers layers(-0.4, 0.4, scale.side(1000));
  const auto check_torus = [&](Row& row, const Sections& sections) {
    row.answer("segments", static_cast<double>(sections.point.size()), 9'772'896);
    row.answer("loops", static_cast<double>(sections.loop_count()), 23'064);
    row.answer("volume", check_loops(row, sections, layers), 1.807532, 1e-6);
  };

  bench.row("loops", [&](Row& row) {
    const Mesh mesh = build();
    Sections sections(bench.context(), Memory::device);
    row.time([&] { mesh.section(upwards, layers.heights, sections); });
    check_torus(row, sections);
  });

  // What a slicer does: a new mesh, and the loops in host memory.
  bench.row("build-and-loops", [&](Row& row) {
    Sections sections;
    row.time([&] { sections = build().section(upwards, layers.heights); });
    check_torus(row, sections);
  });

  bench.row("one-plane", [&](Row& row) {
    const Mesh mesh = build();
    const Layers one(0, 0.2, 1);
    Sections sections;
    row.time([&] { mesh.section(upwards, one.heights, sections); });
    check_loops(row, sections, one);
  });

  bench.row("pipes", [&](Row& row) {
    const std::vector<Float3> soup =
        workloads::Turn(0.5, 0.3).rounded(workloads::pipes(scale.count(3000)));
    const auto [low, high] = std::ranges::minmax(soup, {}, [](const Float3& p) { return p[2]; });
    const Layers through(low[2], high[2], scale.side(1000));
    const Mesh mesh(bench.context(), soup);
    Sections sections(bench.context(), Memory::device);
    row.time([&] { mesh.section(upwards, through.heights, sections); });
    report_loops(row, sections, through);
  });

  bench.row("plant", [&](Row& row) {
    const workloads::Plant plant = plant_scene(scale);
    const Assembly assembly = assembled(bench.context(), plant);
    const Layers one(9, 11, 1);
    Sections sections(bench.context(), Memory::device);
    row.time([&] { assembly.section(upwards, one.heights, sections); });
    report_loops(row, sections, one);
  });
}

}  // namespace kerf::bench
