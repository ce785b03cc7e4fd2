// Rays against a mesh's wide tree, on a CPU.
#include "rays/mesh_surface.h"

#include "rays/answer.h"
#include "rays/wide_tests.h"

#define QUERY_PARAMETERS SURFACE_PARAMETERS, RAYS, ANSWER_PARAMETERS
#define QUERY_ARGUMENTS \
  SURFACE_ARGUMENTS, PASS_SPAN(rays), width FILTER_ARGUMENTS BEHIND_ARGUMENT, ANSWER_ARGUMENTS
#define END_OF_LINKS (SKIPS_REPEATS ? REPEAT_BIT : NO_CHILD)

typedef struct {
  Ray ray;
  Found found;
  uint row;
} Query;

INLINE bool start_query(QUERY_PARAMETERS, const uint i, Query* query) {
  query->row = i;
  query->found = FIRST_FOUND(i);
  return START_RAY(i, &query->ray);
}

INLINE bool visit_loaded(QUERY_PARAMETERS, Query* query, const Triangle t, const uint slot) {
#if FILTERED
  if (!passes(&query->ray.filter, t.number)) return true;
#endif
  meet_triangle(&query->ray, t, slot, &query->found, RECORDS);
  return PURPOSE != ANY || query->found.count == 0;
}

INLINE bool finish_query(QUERY_PARAMETERS, Query* query) {
  return !must_cast_again(ANSWER_ARGUMENTS, &query->found) &&
         answer(SURFACE_ARGUMENTS, ANSWER_ARGUMENTS, query->row, &query->ray, &query->found);
}

#include "rays/wide_traversal.h"

TILE_KERNEL void cast_wide(RANGE, SURFACE_PARAMETERS, RAYS, WIDE_PARAMETERS, ANSWER_PARAMETERS) {
  cast_tile(PASS_RANGE, QUERY_ARGUMENTS, WIDE_ARGUMENTS);
}
