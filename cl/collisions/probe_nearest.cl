// The nearest triangle to each probe's point, which completes the answers of probe_inside.cl.
//
// The number after the point is how far to look if the point is outside. If that is negative, no
// triangle is sought on either side.
#include "collisions/probe.h"
#include "distances/points.h"
#include "distances/rejection.h"
#include "geometry/closest_point.h"

#define QUERY_PARAMETERS PROBE_PARAMETERS, SPAN(uint, answers)
#define QUERY_ARGUMENTS PROBE_ARGUMENTS, PASS_SPAN(answers)

// The depth that orders a child is a lower bound on the squared distance to it, before the stretch.
#define KEEPS_DEPTHS 1

typedef struct {
  uint row;
  Point at;
  PartPlace place;
  global const Target* target;

  // The nearest triangle so far.
  float distance;
  float reach;
  uint number;
  uint slot;
} Query;

INLINE void set_nearest(Query* query, const float distance, const uint number, const uint slot) {
  const float unstretched = distance / query->target->shortening;
  query->distance = distance;
  query->reach = fmin(fma(unstretched, unstretched, FLT_MIN), FLT_MAX);
  query->number = number;
  query->slot = slot;
}

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  const float outside_reach = as_float(ITEM(probes, turn)[4]);
  query->row = turn;
  query->at = probe_point(PROBE_ARGUMENTS, turn, 0);
  query->target = target_of(PROBE_ARGUMENTS, turn);
  query->place = query->target->faces;
  set_nearest(query, as_float(*ITEM(answers, turn)) > 0 ? INFINITY : outside_reach, MISS, MISS);
  return outside_reach >= 0 && query->distance > 0;
}

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const MeshNode node = load_node(nodes + query->place.nodes, query->place.oriented != 0, link);
  const NodeGaps gaps = gaps_of(vertices, node, query->at);
  const float4 x = gap_of(gaps.x);
  const float4 y = gap_of(gaps.y);
  const float4 z = gap_of(gaps.z);
  const float4 squares = fmin(fma(z, z, fma(y, y, x * x)), FLT_MAX);
  *children = node.children;
  return select((float4)INFINITY, squares,
                (node.children < REPEAT_BIT) & (squares <= query->reach));
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle own = triangle_of_part(triangles, vertices, query->place, slot);
  const Triangle seen = {minus(own.a, query->at), minus(own.b, query->at), minus(own.c, query->at)};
  const Triangle t = stretched_triangle(query->target->stretch, seen);
  const Point zero = {0, 0, 0};
  if (DEVICE_CPU && !may_be_within(zero, t, query->distance)) return true;
  const Closest found = closest_on_triangle(zero, t.a, t.b, t.c);
  const float distance = length_of(found.offset);
  const bool wins_tie = distance == query->distance && own.number < query->number;
  if (found.exists && (distance < query->distance || wins_tie) && is_face(own)) {
    set_nearest(query, distance, own.number, slot);
  }
  return true;
}

INLINE void finish_query(QUERY_PARAMETERS, const Query* query) {
  if (query->slot == MISS) return;
  global uint* answer = ITEM(answers, query->row);
  answer[0] = as_uint(copysign(query->distance, as_float(answer[0])));
  answer[1] = query->slot;
}

// As in distances/closest_points.cl.
#define IDLE_LANES 14
#define LEAF_LANES 18
#include "tree/traversal.h"

kernel void probe_nearest(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }
