// The lowest instance that holds each point. A point is rounded once into a part's frame, and the
// part's winding number is found there as a mesh's is.
// A launch with SOLID_ANGLES lowers the answers of the one without.
#include "assembly/level.h"
#include "assembly/solid.h"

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
  Point at;     // In the frame of the level.
  uint holder;  // The caller's number.
  PartWinding winding;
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
  if (instances[instance].number > query->holder || !is_for_this_launch(solid)) return false;
  const float3 at =
      rounded(point_in_part(instances + instance, load_given(GIVEN_ARGUMENTS, query->row, 0)));
  if (!box_holds(solid, at)) return false;
  query->at = as_point(at);
  query->winding = start_winding(solid);
  return true;
}

INLINE void leave_instance(QUERY_PARAMETERS, Query* query) {
  global const Solid* solid = solids + instances[query->level.instance].part;
  if (winds_round(&query->winding, solid, derived, query->at, 0.5f))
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
  return wind_node(&query->winding, derived, vertices, node, query->at);
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  wind_triangle(&query->winding, derived, triangle_in(ASSEMBLY_ARGUMENTS, &query->level, slot),
                query->at);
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
