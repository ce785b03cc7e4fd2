#pragma once

#include "kerf/c/assembly.h"
#include "kerf/c/surface.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Sample (i, j, k) lies at `origin + spacing * (first + (i, j, k))`, and is the centre of its
/// cell. Its value is item `(i * shape[1] + j) * shape[2] + k` of a field.
typedef struct kerf_sample_grid {
  size_t size;
  double origin[3];
  double spacing[3];
  uint64_t shape[3];
  uint64_t first[3];  ///< For a block of a larger grid: the indices of its first sample there.
} kerf_sample_grid;

#define KERF_SAMPLE_GRID                                                   \
  {                                                                        \
    sizeof(kerf_sample_grid), {0, 0, 0}, {1, 1, 1}, {0, 0, 0}, { 0, 0, 0 } \
  }

/// Sets the defaults of KERF_SAMPLE_GRID. `size` is the caller's `sizeof *grid`.
KERF_API kerf_status kerf_sample_grid_init(kerf_sample_grid* grid, size_t size, kerf_error* error);

/// Grids of inside and of surface cells use only the mask.
typedef struct kerf_grid_options {
  size_t size;
  double max_distance;  ///< The narrow band. Beyond it, a distance is infinite.
  int32_t with_sign;
  uint32_t mask;
} kerf_grid_options;

#define KERF_GRID_OPTIONS \
  { sizeof(kerf_grid_options), INFINITY, 0, 0xFFFFFFFFu }

/// Sets the defaults of KERF_GRID_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_grid_options_init(kerf_grid_options* options, size_t size,
                                            kerf_error* error);

// An asynchronous call copies the grid.

/// Both fill KERF_GRID_INSIDE.
KERF_API kerf_status kerf_inside_grid(const kerf_surface* mesh, const kerf_sample_grid* grid,
                                      const kerf_grid_options* options, kerf_results* results,
                                      kerf_pending** pending, kerf_error* error);
KERF_API kerf_status kerf_assembly_inside_grid(const kerf_assembly* assembly,
                                               const kerf_sample_grid* grid,
                                               const kerf_grid_options* options,
                                               kerf_results* results, kerf_pending** pending,
                                               kerf_error* error);

/// Both fill KERF_GRID_SURFACE.
KERF_API kerf_status kerf_surface_grid(const kerf_surface* mesh, const kerf_sample_grid* grid,
                                       const kerf_grid_options* options, kerf_results* results,
                                       kerf_pending** pending, kerf_error* error);
KERF_API kerf_status kerf_assembly_surface_grid(const kerf_assembly* assembly,
                                                const kerf_sample_grid* grid,
                                                const kerf_grid_options* options,
                                                kerf_results* results, kerf_pending** pending,
                                                kerf_error* error);

/// Both fill KERF_GRID_DISTANCE, or for a mesh of KERF_FLOAT64 KERF_GRID_DISTANCE_DOUBLE.
KERF_API kerf_status kerf_distance_grid(const kerf_surface* mesh, const kerf_sample_grid* grid,
                                        const kerf_grid_options* options, kerf_results* results,
                                        kerf_pending** pending, kerf_error* error);
KERF_API kerf_status kerf_assembly_distance_grid(const kerf_assembly* assembly,
                                                 const kerf_sample_grid* grid,
                                                 const kerf_grid_options* options,
                                                 kerf_results* results, kerf_pending** pending,
                                                 kerf_error* error);

#ifdef __cplusplus
}
#endif
