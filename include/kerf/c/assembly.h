#pragma once

#include "kerf/c/surface.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Parts, each stored once, and instances that place them. Both are numbered from 0 in the order of
/// adding, and no number is reused. A call that is refused leaves the assembly as it was.
typedef struct kerf_assembly kerf_assembly;

KERF_API kerf_status kerf_assembly_create(const kerf_context* context, kerf_assembly** assembly,
                                          kerf_error* error);
KERF_API void kerf_assembly_destroy(kerf_assembly* assembly);

/// With `triangles` left out, the vertices are a soup. `part` gets its number.
KERF_API kerf_status kerf_assembly_add_part(kerf_assembly* assembly, kerf_view vertices,
                                            kerf_view triangles, uint32_t* part, kerf_error* error);

/// The part must have no instance.
KERF_API kerf_status kerf_assembly_remove_part(kerf_assembly* assembly, uint32_t part,
                                               kerf_error* error);

/// A pose is a 3 by 4 matrix, row by row, whose last column is the translation. A view of poses has
/// floats or doubles, of width 12, or 16 for 4 by 4 matrices.
#define KERF_IDENTITY_POSE \
  { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0 }

/// A view of a single pose, which is 12 numbers.
static inline kerf_view kerf_one_pose(const double* pose) {
  return kerf_view_of(pose, KERF_FLOAT64, 1, 12);
}

/// A view of the number of a single part or instance.
static inline kerf_view kerf_one_number(const uint32_t* number) {
  return kerf_view_of(number, KERF_UINT32, 1, 1);
}

/// Adds an instance for each pose. `parts` has a number for each pose, or one for all. `first` gets
/// the number of the first instance, and the others follow it.
KERF_API kerf_status kerf_assembly_add(kerf_assembly* assembly, kerf_view parts, kerf_view poses,
                                       uint32_t* first, kerf_error* error);

/// `poses` has one for each instance, or one for all.
KERF_API kerf_status kerf_assembly_move(kerf_assembly* assembly, kerf_view instances,
                                        kerf_view poses, kerf_error* error);

/// No query sees a hidden instance.
KERF_API kerf_status kerf_assembly_hide(kerf_assembly* assembly, kerf_view instances,
                                        kerf_error* error);
KERF_API kerf_status kerf_assembly_show(kerf_assembly* assembly, kerf_view instances,
                                        kerf_error* error);

/// A query sees the instances whose mask shares a bit with its own. A new one has every bit.
KERF_API kerf_status kerf_assembly_set_mask(kerf_assembly* assembly, kerf_view instances,
                                            uint32_t mask, kerf_error* error);
KERF_API kerf_status kerf_assembly_remove(kerf_assembly* assembly, kerf_view instances,
                                          kerf_error* error);

typedef struct kerf_assembly_info {
  size_t size;        ///< Set by the caller.
  size_t part_count;  ///< Of those that have not been removed, as for instances.
  size_t instance_count;
  uint64_t device_bytes;
} kerf_assembly_info;

KERF_API kerf_status kerf_assembly_describe(const kerf_assembly* assembly, kerf_assembly_info* info,
                                            kerf_error* error);

typedef struct kerf_part_info {
  size_t size;  ///< Set by the caller.
  size_t triangle_count;
  size_t non_finite_triangles;
} kerf_part_info;

KERF_API kerf_status kerf_assembly_describe_part(const kerf_assembly* assembly, uint32_t part,
                                                 kerf_part_info* info, kerf_error* error);

typedef struct kerf_instance_info {
  size_t size;  ///< Set by the caller.
  double pose[12];
  uint32_t part;
  uint32_t mask;
  int32_t hidden;
} kerf_instance_info;

KERF_API kerf_status kerf_assembly_describe_instance(const kerf_assembly* assembly,
                                                     uint32_t instance, kerf_instance_info* info,
                                                     kerf_error* error);

typedef struct kerf_instance_ray_options {
  size_t size;
  int32_t with_t;
  int32_t with_uv;
  int32_t with_side;
  int32_t with_point;
  int32_t with_normal;
  uint32_t mask;
  kerf_view ignore_instance;  ///< For each ray, an instance that it passes through, or KERF_MISS.
  kerf_view ignore_triangle;  ///< If given, the ray passes through only this triangle of it.
} kerf_instance_ray_options;

#define KERF_INSTANCE_RAY_OPTIONS \
  { sizeof(kerf_instance_ray_options), 1, 1, 1, 1, 0, 0xFFFFFFFFu, KERF_NO_VIEW, KERF_NO_VIEW }

/// Sets the defaults of KERF_INSTANCE_RAY_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_instance_ray_options_init(kerf_instance_ray_options* options, size_t size,
                                                    kerf_error* error);

/// As kerf_cast_rays(), but fills the KERF_INSTANCE_HIT fields, or KERF_HIT_ANY for any hits.
KERF_API kerf_status kerf_assembly_cast_rays(const kerf_assembly* assembly, int32_t mode,
                                             kerf_view rays,
                                             const kerf_instance_ray_options* options,
                                             kerf_results* results, kerf_pending** pending,
                                             kerf_error* error);

/// Fills the KERF_INSTANCE_CLOSEST fields.
KERF_API kerf_status kerf_assembly_closest_points(const kerf_assembly* assembly, kerf_view points,
                                                  const kerf_distance_options* options,
                                                  kerf_results* results, kerf_pending** pending,
                                                  kerf_error* error);

/// Fills the KERF_CONTAINMENT fields. It uses only the mask of the options.
KERF_API kerf_status kerf_assembly_inside(const kerf_assembly* assembly, kerf_view points,
                                          const kerf_distance_options* options,
                                          kerf_results* results, kerf_pending** pending,
                                          kerf_error* error);

/// Fills the KERF_WALL fields for a part by itself, in its own units.
KERF_API kerf_status kerf_assembly_part_thickness(const kerf_assembly* assembly, uint32_t part,
                                                  const kerf_thickness_options* options,
                                                  kerf_results* results, kerf_pending** pending,
                                                  kerf_error* error);

/// The same for an instance by itself, hidden or not, in the world's units.
KERF_API kerf_status kerf_assembly_instance_thickness(const kerf_assembly* assembly,
                                                      uint32_t instance,
                                                      const kerf_thickness_options* options,
                                                      kerf_results* results, kerf_pending** pending,
                                                      kerf_error* error);

/// Fills the KERF_LEAST_WALL fields for a part by itself, in its own frame and units.
KERF_API kerf_status kerf_assembly_part_least_walls(const kerf_assembly* assembly, uint32_t part,
                                                    const kerf_least_wall_options* options,
                                                    kerf_results* results, kerf_pending** pending,
                                                    kerf_error* error);

/// The same for an instance by itself, hidden or not, in the world's frame and units.
KERF_API kerf_status kerf_assembly_instance_least_walls(const kerf_assembly* assembly,
                                                        uint32_t instance,
                                                        const kerf_least_wall_options* options,
                                                        kerf_results* results,
                                                        kerf_pending** pending, kerf_error* error);

#ifdef __cplusplus
}
#endif
