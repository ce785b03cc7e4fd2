// For each probe's triangle, the slot of one of its part's triangles that it meets, or MISS. Of
// several it takes that with the least shuffled number, which tends to lie among the others.
#include "collisions/boxes.h"
#include "collisions/probe.h"
#include "geometry/parting.h"

#define QUERY_PARAMETERS PROBE_PARAMETERS, SPAN(uint, slots)
#define QUERY_ARGUMENTS PROBE_ARGUMENTS, PASS_SPAN(slots)

#define KEEPS_DEPTHS 0

typedef struct {
  uint row;
  Triangle own;
  PartPlace place;
  uint key;
  uint slot;
} Query;

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  query->row = turn;
  query->own =
      triangle_from(probe_point(PROBE_ARGUMENTS, turn, 0), probe_point(PROBE_ARGUMENTS, turn, 3),
                    probe_point(PROBE_ARGUMENTS, turn, 6));
  query->place = target_of(PROBE_ARGUMENTS, turn)->faces;
  query->key = query->slot = MISS;
  return true;
}

INLINE float4 gaps_along_axis(const Boxes* boxes, const float3 axis, const float3 a, const float3 b,
                              const float3 c) {
  const float3 way = direction_of(axis);
  const float3 along = (float3)(dot3(way, a), dot3(way, b), dot3(way, c));
  const float low = fmin(fmin(along.x, along.y), along.z);
  const float high = fmax(fmax(along.x, along.y), along.z);
  return gaps_to(shadows_along(boxes, way), 0.5f * (low + high), 0.5f * (high - low));
}

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const Boxes boxes =
      boxes_of(nodes + query->place.nodes, query->place.oriented != 0, LINK_TARGET(link), false);
  const float3 a = as_vector(query->own.a);
  const float3 b = as_vector(query->own.b);
  const float3 c = as_vector(query->own.c);
  const float3 normal = direction_of(cross3(direction_of(b - a), direction_of(c - a)));
#define GAPS(axis) gaps_along_axis(&boxes, axis, a, b, c)
  float4 gaps = fmax(fmax(GAPS(boxes.x), GAPS(boxes.y)), fmax(GAPS(boxes.z), GAPS(normal)));
  gaps = fmax(fmax(gaps, GAPS(cross3(normal, b - a))),
              fmax(GAPS(cross3(normal, c - b)), GAPS(cross3(normal, a - c))));
#undef GAPS
  const float reach = boxes.reach + sum_of(fmax(fmax(fabs(a), fabs(b)), fabs(c)));
  *children = boxes.links;
  return select((float4)0, (float4)INFINITY,
                (boxes.links == NO_CHILD) | (gaps > padding_for(reach)));
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = triangle_of_part(triangles, vertices, query->place, slot);
  const uint key = (t.number + 1) * 0x9E3779B9u;
  const bool finite = is_finite_point(t.a) && is_finite_point(t.b) && is_finite_point(t.c);
  if (key <= query->key && finite && !surely_apart(query->own, t) && is_face(t) &&
      triangles_meet(query->own, t, false)) {
    query->key = key;
    query->slot = slot;
  }
  return true;
}

INLINE void finish_query(QUERY_PARAMETERS, const Query* query) {
  *ITEM(slots, query->row) = query->slot;
}

#include "tree/traversal.h"

kernel void probe_meeting(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }
