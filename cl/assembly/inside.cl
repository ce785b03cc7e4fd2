// The lowest instance that holds each point. A point is rounded once into a part's frame, and the
// part's winding number is found there as a mesh's is.
//
// A first launch counts crossings, for solids and for parts with few open edges. If there are
// others, a second with SOLID_ANGLES sums those, and lowers the answers of the first.
#include "assembly/level.h"
#include "distances/skirt.h"
#include "distances/solid_angles.h"
#include "mesh/turns.h"

#ifndef SOLID_ANGLES
#define SOLID_ANGLES 0
#endif

// What is known of a part as a solid. As in lib/assembly/part_solids.hpp. The places are in
// `derived`, or MISS.
typedef struct {
  float low[3];
  float high[3];
  uint turns;
  uint moments;
  uint edges;
  uint edge_count;
} Solid;

#define QUERY_PARAMETERS                                                         \
  ASSEMBLY_PARAMETERS, GIVEN_PARAMETERS, global const uint *restrict schedule,   \
      global const Solid *restrict solids, global const uint4 *restrict derived, \
      SPAN(uint, holders), SPAN(uchar, inside)
#define QUERY_ARGUMENTS                                                               \
  ASSEMBLY_ARGUMENTS, GIVEN_ARGUMENTS, schedule, solids, derived, PASS_SPAN(holders), \
      PASS_SPAN(inside)

#define KEEPS_DEPTHS 0

typedef struct {
  Level level;
  uint row;
  Point at;      // In the frame of the level.
  uint holder;   // The caller's number.
  uint derived;  // The place of the part's moments, or else of its turns.
#if SOLID_ANGLES
  float winding;
#else
  int winding;
#endif
  bool on_surface;
} Query;

INLINE Point world_point(QUERY_PARAMETERS, const uint row) {
  return as_point(in_top_tree(tree_origin, load_given(GIVEN_ARGUMENTS, row, 0)));
}

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  query->row = schedule ? schedule[turn] : turn;
  query->at = world_point(QUERY_ARGUMENTS, query->row);
  query->holder = SOLID_ANGLES ? *ITEM(holders, query->row) : MISS;
  return is_finite_point(query->at);
}

INLINE bool enter_instance(QUERY_PARAMETERS, Query* query, const uint instance) {
  global const Solid* solid = solids + instances[instance].part;
  if (instances[instance].number > query->holder || (solid->moments != MISS) != SOLID_ANGLES)
    return false;
  const float3 at =
      rounded(point_in_part(instances + instance, load_given(GIVEN_ARGUMENTS, query->row, 0)));
  if (!all((at >= vload3(0, solid->low)) & (at <= vload3(0, solid->high)))) return false;
  query->at = as_point(at);
  query->derived = SOLID_ANGLES ? solid->moments : solid->turns;
  query->winding = 0;
  query->on_surface = false;
  return true;
}

INLINE void leave_instance(QUERY_PARAMETERS, Query* query) {
  float winding = query->winding;
#if !SOLID_ANGLES
  global const Solid* solid = solids + instances[query->level.instance].part;
  if (solid->edge_count != 0 && !query->on_surface) {
    winding = less_skirt(query->at, winding, (global const Point*)(derived + solid->edges),
                         solid->edge_count);
  }
#endif
  if (query->on_surface || fabs(winding) > 0.5f)
    query->holder = instances[query->level.instance].number;
  query->at = world_point(QUERY_ARGUMENTS, query->row);
}

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const MeshNode node = node_at(ASSEMBLY_ARGUMENTS, &query->level, link);
  *children = node.children;
  if (query->level.instance == MISS) {
    const NodeGaps gaps = gaps_of(vertices, node, query->at);
    return visiting(node.children, fmax(fmax(gap_of(gaps.x), gap_of(gaps.y)), gap_of(gaps.z)) == 0);
  }
  if (query->on_surface) return INFINITY;
#if SOLID_ANGLES
  return add_far_children((global const Moments*)(derived + query->derived), query->at,
                          node.children, &query->winding);
#else
  return children_above(vertices, node, query->at);
#endif
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = triangle_in(ASSEMBLY_ARGUMENTS, &query->level, slot);
  if (query->on_surface || !is_visible(0, 1, t)) return true;
#if SOLID_ANGLES
  query->on_surface = add_triangle(query->at, t, &query->winding);
#else
  const int crossing = crossing_above(query->at, t.a, t.b, t.c);
  if (crossing != 0) {
    global const uint4* turns = query->derived != MISS ? derived + query->derived : 0;
    query->winding += crossing * weight_of((global const uchar*)turns, t.number);
  }
  query->on_surface = crossing == ON_TRIANGLE;
#endif
  return true;
}

INLINE bool finish_query(QUERY_PARAMETERS, Query* query) {
  *ITEM(holders, query->row) = query->holder;
  if (inside) *ITEM(inside, query->row) = query->holder != MISS;
  return true;
}

#define NODE_ROUND 8
#define LEAF_ROUND 4
#include "assembly/traversal.h"

#if SOLID_ANGLES
kernel void sum_instance_angles(RANGE, QUERY_PARAMETERS, TURNS)
#else
kernel void count_instance_crossings(RANGE, QUERY_PARAMETERS, TURNS)
#endif
{
  TRAVERSE_ASSEMBLY();
}
