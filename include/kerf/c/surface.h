#pragma once

#include <math.h>

#include "kerf/c/results.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A mesh or a height field. A function for one kind refuses the other.
typedef struct kerf_surface kerf_surface;

KERF_API void kerf_surface_destroy(kerf_surface* surface);

enum { KERF_PURPOSE_QUERY, KERF_PURPOSE_UPDATE };

typedef struct kerf_mesh_options {
  size_t size;
  const double* local_origin;  ///< Three numbers. Null: kerf chooses.
  int32_t purpose;
  int32_t precision;  ///< KERF_FLOAT32 or KERF_FLOAT64.
} kerf_mesh_options;

#define KERF_MESH_OPTIONS \
  { sizeof(kerf_mesh_options), NULL, KERF_PURPOSE_QUERY, KERF_FLOAT32 }

/// Sets the defaults of KERF_MESH_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_mesh_options_init(kerf_mesh_options* options, size_t size,
                                            kerf_error* error);

/// With `triangles` left out, the vertices are a soup.
KERF_API kerf_status kerf_mesh_create(const kerf_context* context, kerf_view vertices,
                                      kerf_view triangles, const kerf_mesh_options* options,
                                      kerf_surface** mesh, kerf_error* error);
KERF_API kerf_status kerf_mesh_assign(kerf_surface* mesh, kerf_view vertices, kerf_view triangles,
                                      kerf_error* error);

/// Moves every vertex, or those from number `first` on.
KERF_API kerf_status kerf_mesh_update(kerf_surface* mesh, kerf_view vertices,
                                      kerf_pending** pending, kerf_error* error);
KERF_API kerf_status kerf_mesh_update_part(kerf_surface* mesh, size_t first, kerf_view vertices,
                                           kerf_error* error);

KERF_API kerf_status kerf_mesh_optimize(kerf_surface* mesh, kerf_error* error);

/// 32 bits for each triangle. Leaving them out removes them.
KERF_API kerf_status kerf_mesh_set_masks(kerf_surface* mesh, kerf_view masks, kerf_error* error);

/// Sample (column i, row j) lies at `origin + (i * spacing[0], j * spacing[1])`.
typedef struct kerf_grid {
  size_t columns;
  size_t rows;
  double spacing[2];
  double origin[2];
} kerf_grid;

typedef struct kerf_grid_region {
  size_t first_column;
  size_t first_row;
  size_t columns;
  size_t rows;
} kerf_grid_region;

typedef struct kerf_height_field_options {
  size_t size;
  const double* local_origin;  ///< Three numbers. Null: kerf chooses.
} kerf_height_field_options;

#define KERF_HEIGHT_FIELD_OPTIONS \
  { sizeof(kerf_height_field_options), NULL }

/// Sets the defaults of KERF_HEIGHT_FIELD_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_height_field_options_init(kerf_height_field_options* options, size_t size,
                                                    kerf_error* error);

KERF_API kerf_status kerf_height_field_create(const kerf_context* context, kerf_view heights,
                                              kerf_grid grid,
                                              const kerf_height_field_options* options,
                                              kerf_surface** field, kerf_error* error);
KERF_API kerf_status kerf_height_field_update(kerf_surface* field, kerf_view heights,
                                              kerf_pending** pending, kerf_error* error);
KERF_API kerf_status kerf_height_field_update_part(kerf_surface* field, kerf_grid_region region,
                                                   kerf_view heights, kerf_error* error);

/// Counts the samples whose height is NaN or infinite.
KERF_API kerf_status kerf_height_field_holes(const kerf_surface* field, size_t* holes,
                                             kerf_error* error);

typedef struct kerf_surface_info {
  size_t size;  ///< Set by the caller.
  size_t triangle_count;
  size_t vertex_count;          ///< 0 for a height field.
  size_t non_finite_triangles;  ///< 0 for a height field.
  uint64_t device_bytes;
  double local_origin[3];
  kerf_grid grid;  ///< Zeros for a mesh.
  int32_t precision;
} kerf_surface_info;

KERF_API kerf_status kerf_surface_describe(const kerf_surface* surface, kerf_surface_info* info,
                                           kerf_error* error);

enum { KERF_CLOSEST_HITS, KERF_ANY_HITS, KERF_ALL_HITS, KERF_TOUCHED_HITS };

typedef struct kerf_ray_options {
  size_t size;
  int32_t with_t;
  int32_t with_uv;
  int32_t with_side;
  int32_t with_point;
  kerf_view ignore;  ///< For each ray, a triangle that it passes through, or KERF_MISS.
  uint32_t mask;
} kerf_ray_options;

#define KERF_RAY_OPTIONS \
  { sizeof(kerf_ray_options), 1, 1, 1, 1, KERF_NO_VIEW, 0xFFFFFFFFu }

/// Sets the defaults of KERF_RAY_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_ray_options_init(kerf_ray_options* options, size_t size,
                                           kerf_error* error);

/// Fills the KERF_HIT fields of `mode`. Closest hits empty KERF_HIT_OFFSETS. Rays are floats or
/// doubles, of width 6 (origin, direction) or 8 (then t_min, t_max).
KERF_API kerf_status kerf_cast_rays(const kerf_surface* surface, int32_t mode, kerf_view rays,
                                    const kerf_ray_options* options, kerf_results* results,
                                    kerf_pending** pending, kerf_error* error);

typedef struct kerf_distance_options {
  size_t size;
  double max_distance;
  int32_t with_sign;  ///< Makes the distance negative inside.
  int32_t with_distance;
  int32_t with_point;
  uint32_t mask;
} kerf_distance_options;

#define KERF_DISTANCE_OPTIONS \
  { sizeof(kerf_distance_options), INFINITY, 0, 1, 1, 0xFFFFFFFFu }

/// Sets the defaults of KERF_DISTANCE_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_distance_options_init(kerf_distance_options* options, size_t size,
                                                kerf_error* error);

/// Fills the KERF_CLOSEST fields.
KERF_API kerf_status kerf_closest_points(const kerf_surface* mesh, kerf_view points,
                                         const kerf_distance_options* options,
                                         kerf_results* results, kerf_pending** pending,
                                         kerf_error* error);

/// Fills KERF_INSIDE. It uses only the mask of the options.
KERF_API kerf_status kerf_inside(const kerf_surface* mesh, kerf_view points,
                                 const kerf_distance_options* options, kerf_results* results,
                                 kerf_pending** pending, kerf_error* error);

KERF_API kerf_status kerf_mesh_is_closed(const kerf_surface* mesh, uint32_t mask, int32_t* closed,
                                         kerf_error* error);

/// Whether the mesh is closed, or watertight and can be oriented. kerf_inside() is then exact.
KERF_API kerf_status kerf_mesh_is_solid(const kerf_surface* mesh, uint32_t mask, int32_t* solid,
                                        kerf_error* error);

/// How far rounding may have moved a triangle along its normal. `corners` is nine numbers.
KERF_API kerf_status kerf_mesh_face_rounding(const kerf_surface* mesh, const double* corners,
                                             double* rounding, kerf_error* error);

typedef struct kerf_thickness_options {
  size_t size;
  double cone_angle;  ///< Degrees from the axis to the rim. 0: one ray.
  uint32_t rays;
  uint32_t mask;
} kerf_thickness_options;

#define KERF_THICKNESS_OPTIONS \
  { sizeof(kerf_thickness_options), 0, 16, 0xFFFFFFFFu }

/// Sets the defaults of KERF_THICKNESS_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_thickness_options_init(kerf_thickness_options* options, size_t size,
                                                 kerf_error* error);

/// Fills the KERF_WALL fields.
KERF_API kerf_status kerf_thickness(const kerf_surface* mesh, const kerf_thickness_options* options,
                                    kerf_results* results, kerf_pending** pending,
                                    kerf_error* error);

typedef struct kerf_least_wall_options {
  size_t size;
  double angle;          ///< The most degrees between a path and the inward normal at either end.
  double max_thickness;  ///< A thicker wall is not found.
  int32_t with_ends;
  uint32_t mask;
} kerf_least_wall_options;

#define KERF_LEAST_WALL_OPTIONS \
  { sizeof(kerf_least_wall_options), 30, INFINITY, 1, 0xFFFFFFFFu }

/// Sets the defaults of KERF_LEAST_WALL_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_least_wall_options_init(kerf_least_wall_options* options, size_t size,
                                                  kerf_error* error);

/// Fills the KERF_LEAST_WALL fields.
KERF_API kerf_status kerf_least_walls(const kerf_surface* mesh,
                                      const kerf_least_wall_options* options, kerf_results* results,
                                      kerf_pending** pending, kerf_error* error);

#ifdef __cplusplus
}
#endif
