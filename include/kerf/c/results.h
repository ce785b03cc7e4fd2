#pragma once

#include "kerf/c/array.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The fields of results. A query fills those of its own kind, empties the ones among them that
/// were not asked for, and leaves all others alone. List i is items offsets[i] to
/// offsets[i + 1] - 1.
enum {
  KERF_HIT_OFFSETS,   ///< uint64. For all or touched hits.
  KERF_HIT_TRIANGLE,  ///< uint32
  KERF_HIT_T,         ///< float
  KERF_HIT_U,         ///< float
  KERF_HIT_V,         ///< float
  KERF_HIT_SIDE,      ///< int8
  KERF_HIT_POINT,     ///< 3 doubles
  KERF_HIT_T_DOUBLE,  ///< double. Along with t, from a mesh of KERF_FLOAT64.
  KERF_HIT_ANY,       ///< uint8

  KERF_NEIGHBOR_OFFSETS,           ///< uint64
  KERF_NEIGHBOR_POINT,             ///< uint32
  KERF_NEIGHBOR_DISTANCE,          ///< float
  KERF_NEIGHBOR_SQUARED_DISTANCE,  ///< float
  KERF_NEIGHBOR_COUNT,             ///< uint32
  KERF_Z_ORDER,                    ///< uint32

  KERF_FRAME_NORMAL,      ///< 3 floats
  KERF_FRAME_TANGENT,     ///< 3 floats
  KERF_FRAME_BITANGENT,   ///< 3 floats
  KERF_FRAME_SIGN,        ///< float
  KERF_FRAME_DEGENERATE,  ///< uint8

  KERF_CLOSEST_TRIANGLE,  ///< uint32
  KERF_CLOSEST_DISTANCE,  ///< double
  KERF_CLOSEST_POINT,     ///< 3 doubles
  KERF_INSIDE,            ///< uint8

  KERF_WALL_THICKNESS,  ///< float
  KERF_WALL_OPPOSITE,   ///< uint32

  KERF_INSTANCE_HIT_OFFSETS,   ///< uint64. For all or touched hits.
  KERF_INSTANCE_HIT_INSTANCE,  ///< uint32
  KERF_INSTANCE_HIT_TRIANGLE,  ///< uint32. The part's own number, as in all below.
  KERF_INSTANCE_HIT_T,         ///< double
  KERF_INSTANCE_HIT_U,         ///< float
  KERF_INSTANCE_HIT_V,         ///< float
  KERF_INSTANCE_HIT_SIDE,      ///< int8
  KERF_INSTANCE_HIT_POINT,     ///< 3 doubles
  KERF_INSTANCE_HIT_NORMAL,    ///< 3 floats

  KERF_INSTANCE_CLOSEST_INSTANCE,  ///< uint32
  KERF_INSTANCE_CLOSEST_TRIANGLE,  ///< uint32
  KERF_INSTANCE_CLOSEST_DISTANCE,  ///< double
  KERF_INSTANCE_CLOSEST_POINT,     ///< 3 doubles

  KERF_CONTAINMENT_INSIDE,    ///< uint8
  KERF_CONTAINMENT_INSTANCE,  ///< uint32. The lowest that holds the point, or KERF_MISS.

  KERF_SELECTION_INSTANCE,  ///< uint32
  KERF_SELECTION_TRIANGLE,  ///< uint32. Empty if instances were selected.

  KERF_SNAP_INSTANCE,  ///< uint32
  KERF_SNAP_TRIANGLE,  ///< uint32
  KERF_SNAP_CORNER,    ///< uint8. The vertex, or the edge from that corner to the next.
  KERF_SNAP_OFFSET,    ///< float. 0 on the cone's axis, and 1 on its rim.
  KERF_SNAP_T,         ///< double
  KERF_SNAP_POINT,     ///< 3 doubles

  KERF_PAIR_A,  ///< uint32. A triangle of the first mesh, or the lower of one mesh's two.
  KERF_PAIR_B,  ///< uint32

  KERF_CLASH_A,         ///< uint32. The lower instance.
  KERF_CLASH_B,         ///< uint32
  KERF_CLASH_KIND,      ///< uint8. KERF_OVERLAP, KERF_TOUCH or KERF_NEARBY.
  KERF_CLASH_DECIDED,   ///< uint8. 0 where the effort ran out.
  KERF_CLASH_DISTANCE,  ///< double
  KERF_CLASH_DEPTH,     ///< double
  KERF_CLASH_POINT,     ///< 3 doubles

  KERF_LEAST_WALL_THICKNESS,  ///< double
  KERF_LEAST_WALL_OPPOSITE,   ///< uint32
  KERF_LEAST_WALL_START,      ///< 3 doubles
  KERF_LEAST_WALL_END,        ///< 3 doubles

  KERF_GRID_INSIDE,           ///< uint8
  KERF_GRID_SURFACE,          ///< uint8
  KERF_GRID_DISTANCE,         ///< float
  KERF_GRID_DISTANCE_DOUBLE,  ///< double. In place of the floats, from a mesh of KERF_FLOAT64.

  KERF_SECTION_LOOP_OFFSETS,   ///< uint64. Lists the loops of each plane.
  KERF_SECTION_POINT_OFFSETS,  ///< uint64. Lists the points of each loop.
  KERF_SECTION_CLOSED,         ///< uint8. For each loop, as are the next three.
  KERF_SECTION_AREA,           ///< double. Negative for a hole, and 0 for an open chain.
  KERF_SECTION_OUTLINE,        ///< uint32. A hole's, from its plane's first loop; or KERF_MISS.
  KERF_SECTION_INSTANCE,       ///< uint32
  KERF_SECTION_POINT,          ///< 3 doubles
  KERF_SECTION_TRIANGLE,       ///< uint32. For each point. KERF_MISS ends an open chain.

  KERF_UNDERCUT_DRAFT,  ///< float
  KERF_UNDERCUT_FLAG    ///< uint8
};

/// An array for each field. Passing the same results to another query reuses their storage.
typedef struct kerf_results kerf_results;

KERF_API kerf_status kerf_results_create(const kerf_context* context, int32_t memory,
                                         kerf_results** results, kerf_error* error);
KERF_API void kerf_results_destroy(kerf_results* results);

/// A field's items, until a query fills it again.
KERF_API kerf_status kerf_results_view(kerf_results* results, int32_t field, kerf_view* view,
                                       kerf_error* error);

/// A field's array, which belongs to the results.
KERF_API kerf_status kerf_results_array(kerf_results* results, int32_t field, kerf_array** array,
                                        kerf_error* error);

#ifdef __cplusplus
}
#endif
