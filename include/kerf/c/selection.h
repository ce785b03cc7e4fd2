#pragma once

#include "kerf/c/assembly.h"

#ifdef __cplusplus
extern "C" {
#endif

// A region is 24 numbers: a, b, c and d for each of six planes. It holds the points where
// a x + b y + c z + d <= 0 for all of them. A plane of four zeros bounds nothing.

/// Sets `region` to the box from `low` to `high`, which are three numbers each. An infinite bound
/// leaves that side open. `pose` is null, or the 12 numbers of a pose that places the box.
KERF_API kerf_status kerf_box_region(const double* low, const double* high, const double* pose,
                                     double* region, kerf_error* error);

/// Sets `region` to a frustum. `corners` is eight points of three numbers. The first four go round
/// its near face, and may all be the eye. The others lie behind them in the same order.
KERF_API kerf_status kerf_frustum_region(const double* corners, double* region, kerf_error* error);

typedef struct kerf_selection_options {
  size_t size;
  int32_t triangles;      ///< Selects triangles, rather than whole instances.
  int32_t wholly_within;  ///< Selects only what lies within the region, not all that meets it.
  uint32_t mask;
} kerf_selection_options;

#define KERF_SELECTION_OPTIONS \
  { sizeof(kerf_selection_options), 0, 0, 0xFFFFFFFFu }

/// Sets the defaults of KERF_SELECTION_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_selection_options_init(kerf_selection_options* options, size_t size,
                                                 kerf_error* error);

/// Fills the KERF_SELECTION fields. An asynchronous call copies the region.
KERF_API kerf_status kerf_assembly_select(const kerf_assembly* assembly, const double* region,
                                          const kerf_selection_options* options,
                                          kerf_results* results, kerf_pending** pending,
                                          kerf_error* error);

enum { KERF_SNAP_TO_EDGE, KERF_SNAP_TO_VERTEX };

typedef struct kerf_snap_options {
  size_t size;
  double cone_angle;  ///< Degrees from the axis to the rim. 0: a cylinder.
  double radius;      ///< Of the cone at the ray's origin.
  int32_t to;
  uint32_t mask;
} kerf_snap_options;

#define KERF_SNAP_OPTIONS \
  { sizeof(kerf_snap_options), 0.5, 0, KERF_SNAP_TO_EDGE, 0xFFFFFFFFu }

/// Sets the defaults of KERF_SNAP_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_snap_options_init(kerf_snap_options* options, size_t size,
                                            kerf_error* error);

/// Fills the KERF_SNAP fields. Rays are as for kerf_cast_rays().
KERF_API kerf_status kerf_assembly_snap(const kerf_assembly* assembly, kerf_view rays,
                                        const kerf_snap_options* options, kerf_results* results,
                                        kerf_pending** pending, kerf_error* error);

#ifdef __cplusplus
}
#endif
