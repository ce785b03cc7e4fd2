#include "c/handles.hpp"

namespace kerf::c {
namespace {

LeastWallOptions least_wall_options(const kerf_least_wall_options* given) {
  const auto from = read_struct(given, KERF_LEAST_WALL_OPTIONS);
  return {.angle = from.angle,
          .max_thickness = from.max_thickness,
          .with_ends = from.with_ends != 0,
          .mask = from.mask};
}

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_least_walls(const kerf_surface* mesh, const kerf_least_wall_options* options,
                             kerf_results* results, kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Mesh& target = c::mesh_of(mesh);
    kerf::LeastWalls& to = c::required(results, "results").least_walls;
    if (later) return target.least_walls_async(to, c::least_wall_options(options));
    target.least_walls(to, c::least_wall_options(options));
    return kerf::Pending();
  });
}

kerf_status kerf_assembly_part_least_walls(const kerf_assembly* assembly, uint32_t part,
                                           const kerf_least_wall_options* options,
                                           kerf_results* results, kerf_pending** pending,
                                           kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Assembly& target = c::assembly_of(assembly);
    kerf::LeastWalls& to = c::required(results, "results").least_walls;
    if (later) return target.part_least_walls_async(part, to, c::least_wall_options(options));
    target.part_least_walls(part, to, c::least_wall_options(options));
    return kerf::Pending();
  });
}

kerf_status kerf_assembly_instance_least_walls(const kerf_assembly* assembly, uint32_t instance,
                                               const kerf_least_wall_options* options,
                                               kerf_results* results, kerf_pending** pending,
                                               kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Assembly& target = c::assembly_of(assembly);
    const kerf::LeastWallOptions chosen = c::least_wall_options(options);
    kerf::LeastWalls& to = c::required(results, "results").least_walls;
    if (later) return target.instance_least_walls_async(instance, to, chosen);
    target.instance_least_walls(instance, to, chosen);
    return kerf::Pending();
  });
}
