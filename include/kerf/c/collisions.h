#pragma once

#include "kerf/c/assembly.h"

#ifdef __cplusplus
extern "C" {
#endif

// Here a pose is 12 numbers, or null for a mesh that stays where it is. An asynchronous call copies
// it. Both meshes belong to one context, and may be the same.

typedef struct kerf_intersection_options {
  size_t size;
  uint32_t mask_a;  ///< Within one mesh, a triangle must pass both.
  uint32_t mask_b;
} kerf_intersection_options;

#define KERF_INTERSECTION_OPTIONS \
  { sizeof(kerf_intersection_options), 0xFFFFFFFFu, 0xFFFFFFFFu }

/// Sets the defaults of KERF_INTERSECTION_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_intersection_options_init(kerf_intersection_options* options, size_t size,
                                                    kerf_error* error);

/// Fills the KERF_PAIR fields with every pair of triangles that have a point in common.
KERF_API kerf_status kerf_intersections(const kerf_surface* mesh_a, const double* pose_a,
                                        const kerf_surface* mesh_b, const double* pose_b,
                                        const kerf_intersection_options* options,
                                        kerf_results* results, kerf_pending** pending,
                                        kerf_error* error);

/// Sets `found` to 1 if kerf_intersections() has a pair, and otherwise to 0.
KERF_API kerf_status kerf_intersects(const kerf_surface* mesh_a, const double* pose_a,
                                     const kerf_surface* mesh_b, const double* pose_b,
                                     const kerf_intersection_options* options, int32_t* found,
                                     kerf_error* error);

/// Fills the KERF_PAIR fields with the triangles that share more than a common edge or vertex.
KERF_API kerf_status kerf_self_intersections(const kerf_surface* mesh,
                                             const kerf_intersection_options* options,
                                             kerf_results* results, kerf_pending** pending,
                                             kerf_error* error);

/// Sets `found` to 1 if kerf_self_intersections() has a pair, and otherwise to 0.
KERF_API kerf_status kerf_intersects_itself(const kerf_surface* mesh,
                                            const kerf_intersection_options* options,
                                            int32_t* found, kerf_error* error);

typedef struct kerf_clearance_options {
  size_t size;
  double max_distance;
  uint32_t mask_a;
  uint32_t mask_b;
} kerf_clearance_options;

#define KERF_CLEARANCE_OPTIONS \
  { sizeof(kerf_clearance_options), INFINITY, 0xFFFFFFFFu, 0xFFFFFFFFu }

/// Sets the defaults of KERF_CLEARANCE_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_clearance_options_init(kerf_clearance_options* options, size_t size,
                                                 kerf_error* error);

/// The nearest points of two meshes, in the world's frame.
typedef struct kerf_clearance_info {
  size_t size;      ///< Set by the caller.
  double distance;  ///< Infinite if nothing is within `max_distance`.
  double point_a[3];
  double point_b[3];
  uint32_t triangle_a;  ///< KERF_MISS for none, and for a solid in which the other is buried.
  uint32_t triangle_b;
} kerf_clearance_info;

/// In an asynchronous call, it is kerf_pending_wait() that fills `nearest`.
KERF_API kerf_status kerf_clearance(const kerf_surface* mesh_a, const double* pose_a,
                                    const kerf_surface* mesh_b, const double* pose_b,
                                    const kerf_clearance_options* options,
                                    kerf_clearance_info* nearest, kerf_pending** pending,
                                    kerf_error* error);

/// The values of KERF_CLASH_KIND.
enum { KERF_OVERLAP, KERF_TOUCH, KERF_NEARBY };

typedef struct kerf_clash_options {
  size_t size;
  const double* tolerance;  ///< One number. Null: the rounding of each pair's coordinates.
  double clearance;
  kerf_view first;  ///< Only pairs of one of these instances and one of `second`. Left out: all.
  kerf_view second;
  kerf_view excluded;  ///< Pairs of instances, of width 2 and in either order.
  int32_t with_depth;
  uint32_t mask;
  uint32_t effort;
} kerf_clash_options;

#define KERF_CLASH_OPTIONS                                                                         \
  {                                                                                                \
    sizeof(kerf_clash_options), NULL, 0, KERF_NO_VIEW, KERF_NO_VIEW, KERF_NO_VIEW, 1, 0xFFFFFFFFu, \
        256                                                                                        \
  }

/// Sets the defaults of KERF_CLASH_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_clash_options_init(kerf_clash_options* options, size_t size,
                                             kerf_error* error);

/// Fills the KERF_CLASH fields. An asynchronous call copies all that the options point to.
KERF_API kerf_status kerf_assembly_clashes(const kerf_assembly* assembly,
                                           const kerf_clash_options* options, kerf_results* results,
                                           kerf_pending** pending, kerf_error* error);

#ifdef __cplusplus
}
#endif
