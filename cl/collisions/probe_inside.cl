// Whether each probe's point is inside its part.
#include "assembly/solid.h"
#include "collisions/probe.h"

// A winding number is right to 0.01, and beside a flat sheet it is nearly a half. So this much
// keeps a sheet from holding what lies against it.
#define SURELY_INSIDE 0.51f

// An answer is the bits of a signed distance, and a slot. This kernel writes an infinite distance
// that is positive inside, and MISS.
#define QUERY_PARAMETERS                                                                       \
  PROBE_PARAMETERS, global const Solid *restrict solids, global const uint4 *restrict derived, \
      SPAN(uint, answers)
#define QUERY_ARGUMENTS PROBE_ARGUMENTS, solids, derived, PASS_SPAN(answers)

#define KEEPS_DEPTHS 0

typedef struct {
  uint row;
  Point at;
  PartPlace place;
  PartWinding winding;
} Query;

INLINE global const Solid* solid_of(QUERY_PARAMETERS, const uint row) {
  return solids + target_of(PROBE_ARGUMENTS, row)->part;
}

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  global const Solid* solid = solid_of(QUERY_ARGUMENTS, turn);
  query->row = turn;
  query->at = probe_point(PROBE_ARGUMENTS, turn, 0);
  query->place = target_of(PROBE_ARGUMENTS, turn)->place;
  query->winding = start_winding(solid);
  return is_for_this_launch(solid) && box_holds(solid, as_vector(query->at));
}

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const MeshNode node = load_node(nodes + query->place.nodes, query->place.oriented != 0, link);
  *children = node.children;
  return wind_node(&query->winding, derived, vertices, node, query->at);
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = triangle_of_part(triangles, vertices, query->place, slot);
  const PartWinding before = query->winding;
  wind_triangle(&query->winding, derived, t, query->at);
  if (query->winding.on_surface && !is_face(t)) query->winding = before;
  return !query->winding.on_surface;
}

INLINE void finish_query(QUERY_PARAMETERS, const Query* query) {
  global const Solid* solid = solid_of(QUERY_ARGUMENTS, query->row);
  if (!is_for_this_launch(solid)) return;
  const bool inside = box_holds(solid, as_vector(query->at)) &&
                      winds_round(&query->winding, solid, derived, query->at, SURELY_INSIDE);
  vstore2((uint2)(as_uint(inside ? INFINITY : -INFINITY), MISS), 0, ITEM(answers, query->row));
}

#include "tree/traversal.h"

#if SOLID_ANGLES
kernel void sum_probe_angles(RANGE, QUERY_PARAMETERS, TURNS)
#else
kernel void count_probe_crossings(RANGE, QUERY_PARAMETERS, TURNS)
#endif
{
  TRAVERSE();
}
