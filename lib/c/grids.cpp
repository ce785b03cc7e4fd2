#include "c/handles.hpp"

namespace kerf::c {
namespace {

SampleGrid sample_grid(const kerf_sample_grid* given) {
  const auto from = read_struct(&required(given, "grid"), KERF_SAMPLE_GRID, "grid");
  return {std::to_array(from.origin), std::to_array(from.spacing), std::to_array(from.shape),
          std::to_array(from.first)};
}

GridOptions grid_options(const kerf_grid_options* given) {
  const auto from = read_struct(given, KERF_GRID_OPTIONS);
  return {.max_distance = from.max_distance, .with_sign = from.with_sign != 0, .mask = from.mask};
}

// `target` is a Mesh or an Assembly.
Pending fill_inside_grid(const auto& target, const kerf_sample_grid* grid,
                         const kerf_grid_options* options, kerf_results* results, bool later) {
  auto& to = required(results, "results").inside_grid;
  if (later) return target.inside_grid_async(sample_grid(grid), to, grid_options(options));
  target.inside_grid(sample_grid(grid), to, grid_options(options));
  return {};
}

Pending fill_surface_grid(const auto& target, const kerf_sample_grid* grid,
                          const kerf_grid_options* options, kerf_results* results, bool later) {
  auto& to = required(results, "results").surface_grid;
  if (later) return target.surface_grid_async(sample_grid(grid), to, grid_options(options));
  target.surface_grid(sample_grid(grid), to, grid_options(options));
  return {};
}

Pending fill_distance_grid(const auto& target, const kerf_sample_grid* grid,
                           const kerf_grid_options* options, kerf_results* results, bool later) {
  auto& to = required(results, "results").grid_distances;
  if (later) return target.distance_grid_async(sample_grid(grid), to, grid_options(options));
  target.distance_grid(sample_grid(grid), to, grid_options(options));
  return {};
}

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_inside_grid(const kerf_surface* mesh, const kerf_sample_grid* grid,
                             const kerf_grid_options* options, kerf_results* results,
                             kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    return c::fill_inside_grid(c::mesh_of(mesh), grid, options, results, later);
  });
}

kerf_status kerf_assembly_inside_grid(const kerf_assembly* assembly, const kerf_sample_grid* grid,
                                      const kerf_grid_options* options, kerf_results* results,
                                      kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    return c::fill_inside_grid(c::assembly_of(assembly), grid, options, results, later);
  });
}

kerf_status kerf_surface_grid(const kerf_surface* mesh, const kerf_sample_grid* grid,
                              const kerf_grid_options* options, kerf_results* results,
                              kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    return c::fill_surface_grid(c::mesh_of(mesh), grid, options, results, later);
  });
}

kerf_status kerf_assembly_surface_grid(const kerf_assembly* assembly, const kerf_sample_grid* grid,
                                       const kerf_grid_options* options, kerf_results* results,
                                       kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    return c::fill_surface_grid(c::assembly_of(assembly), grid, options, results, later);
  });
}

kerf_status kerf_distance_grid(const kerf_surface* mesh, const kerf_sample_grid* grid,
                               const kerf_grid_options* options, kerf_results* results,
                               kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    return c::fill_distance_grid(c::mesh_of(mesh), grid, options, results, later);
  });
}

kerf_status kerf_assembly_distance_grid(const kerf_assembly* assembly, const kerf_sample_grid* grid,
                                        const kerf_grid_options* options, kerf_results* results,
                                        kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    return c::fill_distance_grid(c::assembly_of(assembly), grid, options, results, later);
  });
}
