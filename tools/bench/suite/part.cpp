// A part of ordinary size and few rays, so the build counts as much as the query.

#include "bench/bench.hpp"
#include "bench/ray_checks.hpp"
#include "bench/ray_scenes.hpp"
#include "kerf/mesh.hpp"

namespace kerf::bench {

void part(Bench& bench) {
  bench.row("build-and-cast", [&](Row& row) {
    const Context& context = bench.context();
    const DeviceMesh input(context, part_mesh(bench.scale()));
    const Array<Ray> rays(context, Memory::device, part_rays(bench.scale()));
    const auto build = [&] { return Mesh(context, input.vertices, input.triangles); };
    Hits hits(context, Memory::device);
    row.time([&] { build().closest_hits(rays, hits, triangle_and_t); });
    check_closest(row, hits, 13'772, 0.9163832);
    if (!bench.scale().listed()) {
      check_first_of_all(row, hits, checked_all_hits(row, build(), rays));
    }
  });
}

}  // namespace kerf::bench
