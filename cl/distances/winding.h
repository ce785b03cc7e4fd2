// What the two ways of adding up a winding number around each point share. The including file
// defines the type Winding of the sum, WINDING_FROM(sum), and QUERY_PARAMETERS that begin with
// WINDING_PARAMETERS.
#pragma once

#include "distances/visiting.h"

// For a mesh that is out of core, the host asks each piece for `windings` and adds them up. They
// are infinite for a point on a triangle.
#define WINDING_PARAMETERS \
  MESH_PARAMETERS, POINT_PARAMETERS, SPAN(uchar, inside), SPAN(float, windings)
#define WINDING_ARGUMENTS MESH_ARGUMENTS, POINT_ARGUMENTS, PASS_SPAN(inside), PASS_SPAN(windings)

#define KEEPS_DEPTHS 0

typedef struct {
  Point at;
  uint row;  // The point's number.
  Winding winding;
  bool on_surface;
} Query;

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  query->at = load_point(POINT_ARGUMENTS, turn, &query->row);
  query->winding = 0;
  query->on_surface = false;
  return nodes && is_finite_point(query->at);
}

INLINE void finish_query(QUERY_PARAMETERS, const Query* query) {
  const float winding = query->on_surface ? INFINITY : WINDING_FROM(query->winding);
  if (inside) *ITEM(inside, query->row) = fabs(winding) > 0.5f;
  if (windings) *ITEM(windings, query->row) = winding;
}
