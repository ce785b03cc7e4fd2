// Rays that are lined up with a mesh's grid, so that each meets an edge or a vertex exactly, beside
// the same rays moved into general position.

#include <bit>

#include "bench/bench.hpp"
#include "bench/ray_checks.hpp"
#include "kerf/mesh.hpp"

namespace kerf::bench {
namespace {

// One from above for each cell, `shift` cells from its corner. Coordinates are exact, since `cells`
// is a power of two.
std::vector<Ray> rays_on_grid(std::size_t cells, Float2 shift, float slope) {
  std::vector<Ray> rays;
  rays.reserve(cells * cells);
  const auto at = [&](std::size_t cell, float by) {
    return (static_cast<float>(cell) + by) / static_cast<float>(cells);
  };
  for (std::size_t j = 0; j < cells; ++j) {
    for (std::size_t i = 0; i < cells; ++i) {
      rays.push_back({{at(i, shift[0]), at(j, shift[1]), 0.25F}, {slope, 0, -1}});
    }
  }
  return rays;
}

}  // namespace

void aligned(Bench& bench) {
  const std::size_t cells = std::bit_floor(bench.scale().side(2048));
  Lazy<Mesh> mesh([&] {
    const workloads::IndexedMesh terrain = workloads::terrain_mesh(cells + 1, 0);
    return Mesh(bench.context(), terrain.vertices, terrain.triangles);
  });
  double general = 0;  // The figure of the last row in general position.
  const auto add_row = [&](const std::string& name, Float2 shift, float slope) {
    bench.row(name, [&](Row& row) {
      const Array<Ray> rays(bench.context(), Memory::device, rays_on_grid(cells, shift, slope));
      Hits hits(bench.context(), Memory::device);
      const Mesh& target = *mesh;
      row.time_rays([&] { target.closest_hits(rays, hits, triangle_and_t); }, rays.size());
      if (name.starts_with("general")) {
        general = row.figure();
      } else if (general != 0) {
        row.answer("times the cost", general / row.figure());
      }
      HitLists lists(bench.context(), Memory::device);
      target.all_hits(rays, lists, triangle_and_t);
      const HostLists all(lists);
      check_first_of_all(row, hits, all);
      if (slope == 0) {
        row.expect(all.hits() == all.rays() && all.most_on_a_ray() == 1, "one hit on each ray");
      }
    });
  };
  constexpr Float2 anywhere = {0.37F, 0.21F};
  add_row("general", anywhere, 0);
  add_row("vertices", {0, 0}, 0);
  add_row("diagonals", {0.5F, 0.5F}, 0);
  add_row("general-oblique", anywhere, 0.3F);
  add_row("grid-planes", {0, 0}, 0.3F);
}

}  // namespace kerf::bench
