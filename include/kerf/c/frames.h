#pragma once

#include "kerf/c/results.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The bits of KERF_FRAME_DEGENERATE.
enum { KERF_NO_AREA = 1, KERF_NO_UV_AREA = 2 };

/// All but the positions may be left out.
typedef struct kerf_frame_input {
  size_t size;
  kerf_view positions;
  kerf_view uvs;
  kerf_view triangles;     ///< Left out: a soup.
  kerf_view uv_triangles;  ///< Left out: each position has the UV of its own number.
} kerf_frame_input;

#define KERF_FRAME_INPUT \
  { sizeof(kerf_frame_input), KERF_NO_VIEW, KERF_NO_VIEW, KERF_NO_VIEW, KERF_NO_VIEW }

/// Sets the defaults of KERF_FRAME_INPUT. `size` is the caller's `sizeof *input`.
KERF_API kerf_status kerf_frame_input_init(kerf_frame_input* input, size_t size, kerf_error* error);

/// Destinations for those fields that are not left out, such as the members of a vertex buffer.
typedef struct kerf_frame_views {
  size_t size;
  kerf_view normal;
  kerf_view tangent;
  kerf_view bitangent;
  kerf_view sign;
  kerf_view degenerate;
} kerf_frame_views;

#define KERF_FRAME_VIEWS \
  { sizeof(kerf_frame_views), KERF_NO_VIEW, KERF_NO_VIEW, KERF_NO_VIEW, KERF_NO_VIEW, KERF_NO_VIEW }

/// Sets the defaults of KERF_FRAME_VIEWS. `size` is the caller's `sizeof *views`.
KERF_API kerf_status kerf_frame_views_init(kerf_frame_views* views, size_t size, kerf_error* error);

enum { KERF_WEIGHT_BY_ANGLE, KERF_WEIGHT_BY_AREA, KERF_WEIGHT_EQUALLY };

typedef struct kerf_frame_options {
  size_t size;

  // Which fields to fill when frames go to a kerf_results.
  int32_t with_normal;
  int32_t with_tangent;
  int32_t with_bitangent;
  int32_t with_sign;
  int32_t with_degenerate;

  // These apply only to corner and vertex frames.
  int32_t weighting;
  double crease_degrees;
  kerf_view vertex_normals;  ///< To use in place of computed ones.
  kerf_view corner_normals;
} kerf_frame_options;

#define KERF_FRAME_OPTIONS                                                              \
  {                                                                                     \
    sizeof(kerf_frame_options), 1, 1, 1, 1, 1, KERF_WEIGHT_BY_ANGLE, 180, KERF_NO_VIEW, \
        KERF_NO_VIEW                                                                    \
  }

/// Sets the defaults of KERF_FRAME_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_frame_options_init(kerf_frame_options* options, size_t size,
                                             kerf_error* error);

// Frames go to the KERF_FRAME fields of `results`, or to `views`. One of the two is null.

KERF_API kerf_status kerf_triangle_frames(const kerf_context* context,
                                          const kerf_frame_input* input,
                                          const kerf_frame_options* options, kerf_results* results,
                                          const kerf_frame_views* views, kerf_error* error);

typedef struct kerf_topology kerf_topology;

typedef struct kerf_topology_options {
  size_t size;
  int32_t weld;
} kerf_topology_options;

#define KERF_TOPOLOGY_OPTIONS \
  { sizeof(kerf_topology_options), 0 }

/// Sets the defaults of KERF_TOPOLOGY_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_topology_options_init(kerf_topology_options* options, size_t size,
                                                kerf_error* error);

KERF_API kerf_status kerf_topology_create(const kerf_context* context,
                                          const kerf_frame_input* input,
                                          const kerf_topology_options* options,
                                          kerf_topology** topology, kerf_error* error);
KERF_API void kerf_topology_destroy(kerf_topology* topology);

KERF_API kerf_status kerf_corner_frames(const kerf_topology* topology, kerf_view positions,
                                        const kerf_frame_options* options, kerf_results* results,
                                        const kerf_frame_views* views, kerf_error* error);
KERF_API kerf_status kerf_vertex_frames(const kerf_topology* topology, kerf_view positions,
                                        const kerf_frame_options* options, kerf_results* results,
                                        const kerf_frame_views* views, kerf_error* error);

typedef struct kerf_topology_info {
  size_t size;  ///< Set by the caller.
  size_t triangle_count;
  size_t vertex_count;
} kerf_topology_info;

KERF_API kerf_status kerf_topology_describe(const kerf_topology* topology, kerf_topology_info* info,
                                            kerf_error* error);

/// `to` has one uint32 for each vertex.
KERF_API kerf_status kerf_topology_welded_vertices(const kerf_topology* topology, kerf_view to,
                                                   kerf_error* error);

/// `to` has an item of three uint32 for each triangle.
KERF_API kerf_status kerf_topology_adjacent_triangles(const kerf_topology* topology, kerf_view to,
                                                      kerf_error* error);

#ifdef __cplusplus
}
#endif
