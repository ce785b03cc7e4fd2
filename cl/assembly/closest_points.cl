// The nearest triangle of an assembly to each point.
//
// Boxes are tested in the part's frame. Triangles are posed about the instance's origin and
// measured along the world's axes, so that an unevenly scaled part has its true distances.
#include "assembly/level.h"
#include "distances/points.h"
#include "distances/rejection.h"
#include "geometry/closest_point.h"

// `schedule` is as in distances/points.h. `holders` is null, or is MISS unless a point is inside.
#define QUERY_PARAMETERS                                                                  \
  ASSEMBLY_PARAMETERS, GIVEN_PARAMETERS, global const uint *restrict schedule,            \
      const float max_distance, global const uint *restrict holders, SPAN(uint, nearest), \
      SPAN(uint, numbers), SPAN(ulong, distances), SPAN(ulong, closest)
#define QUERY_ARGUMENTS                                                                     \
  ASSEMBLY_ARGUMENTS, GIVEN_ARGUMENTS, schedule, max_distance, holders, PASS_SPAN(nearest), \
      PASS_SPAN(numbers), PASS_SPAN(distances), PASS_SPAN(closest)

// The depth that orders a child is a lower bound on the squared distance to its triangles.
#define KEEPS_DEPTHS 1

typedef struct {
  Level level;
  uint row;
  Point at;        // In the frame of the level.
  Point offset;    // From the instance's origin, along the world's axes.
  float3 weights;  // See gap_weights().
  float slack;     // The most that rounding takes from a distance, beside a bound from `at`.

  // The nearest triangle so far.
  float distance;
  float reach;  // Boxes of greater depth are skipped. Always finite.
  uint instance;
  uint number;
  uint slot;
} Query;

INLINE void set_reach(Query* query) {
  const float most = fma(query->distance, 1 + 0x1p-19f, query->slack);
  query->reach = fmin(fma(most, most, FLT_MIN), FLT_MAX);
}

INLINE void leave_instance(QUERY_PARAMETERS, Query* query) {
  query->at = as_point(in_top_tree(tree_origin, load_given(GIVEN_ARGUMENTS, query->row, 0)));
  query->weights = 1;
  query->slack = 0;
  set_reach(query);
}

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  query->row = schedule ? schedule[turn] : turn;
  query->distance = max_distance;
  query->instance = query->number = MISS;
  leave_instance(QUERY_ARGUMENTS, query);
  return is_finite_point(query->at);
}

INLINE Twofold3 offset_from(QUERY_PARAMETERS, const Query* query, const uint instance) {
  return twofold_minus(load_given(GIVEN_ARGUMENTS, query->row, 0), origin_of(instances + instance));
}

INLINE bool enter_instance(QUERY_PARAMETERS, Query* query, const uint index) {
  global const Instance* instance = instances + index;
  const Twofold3 offset = offset_from(QUERY_ARGUMENTS, query, index);
  const float3 at = rounded(vector_in_part(instance, offset));
  const Point stretch = point_of(sum_of_sizes(as_point(instance->linear[0].xyz)),
                                 sum_of_sizes(as_point(instance->linear[1].xyz)),
                                 sum_of_sizes(as_point(instance->linear[2].xyz)));
  query->at = as_point(at);
  query->offset = as_point(rounded(offset));
  query->weights = instance->weights.xyz;
  query->slack = 0x1p-20f * dot_product(stretch, as_point(fabs(at) + instance->reach));
  set_reach(query);
  return true;
}

// Factors for the gaps along a node's axes, such that the weighted gaps make a vector no longer
// than the distance in the world. If planes with the gradients n are at the gaps g, the squared
// distance is at least the sum of g_k^2 / sum_j |n_k . n_j| (by Gershgorin's theorem). The host has
// applied that to the part's own axes.
INLINE float3 gap_weights(const MeshNode node, const float3 weights) {
#if ORIENTED
  if (weights.x != weights.y || weights.y != weights.z) {
    const Axes axes = axes_from(node.first.xyz, node.second.xyz);
    const Point x = as_point(axes.x / weights);
    const Point y = as_point(axes.y / weights);
    const Point z = as_point(axes.z / weights);
    const float3 across = fabs((float3)(dot_product(y, z), dot_product(z, x), dot_product(x, y)));
    const float3 own = (float3)(dot_product(x, x), dot_product(y, y), dot_product(z, z));
    return 0.999f / sqrt(own + across.yzx + across.zxy);
  }
#endif
  return weights;
}

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const MeshNode node = node_at(ASSEMBLY_ARGUMENTS, &query->level, link);
  const NodeGaps gaps = gaps_of(vertices, node, query->at);
  const float3 weights = gap_weights(node, query->weights);
  const float4 x = gap_of(gaps.x) * weights.x;
  const float4 y = gap_of(gaps.y) * weights.y;
  const float4 z = gap_of(gaps.z) * weights.z;
  *children = node.children;
  const float4 squares = fmin(fma(z, z, fma(y, y, x * x)), FLT_MAX);
  return select((float4)INFINITY, squares,
                (node.children < REPEAT_BIT) & (squares <= query->reach));
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const uint instance = query->level.instance;
  const Triangle t =
      posed_triangle(instances + instance, triangle_in(ASSEMBLY_ARGUMENTS, &query->level, slot));
  if (DEVICE_CPU && !may_be_within(query->offset, t, query->distance)) return true;
  const Closest found = closest_on_triangle(query->offset, t.a, t.b, t.c);
  const float distance = length_of(found.offset);
  const bool wins_tie = distance == query->distance &&
                        is_numbered_before(instance, t.number, query->instance, query->number);
  if (found.exists && (distance < query->distance || wins_tie)) {
    query->distance = distance;
    query->instance = instance;
    query->number = t.number;
    query->slot = slot;
    set_reach(query);
  }
  return true;
}

INLINE bool finish_query(QUERY_PARAMETERS, Query* query) {
  const uint i = query->row;
  *ITEM(nearest, i) = number_of(instances, query->instance);
  *ITEM(numbers, i) = query->number;
  const float distance = query->instance != MISS ? query->distance : INFINITY;
  const bool negative = holders && holders[i] != MISS && distance != 0;
  if (distances) *ITEM(distances, i) = double_bits(negative ? -distance : distance);
  if (closest && query->instance == MISS) store_no_point(ITEM(closest, i));
  if (closest && query->instance != MISS) {
    global const Instance* instance = instances + query->instance;
    const Triangle t = posed_triangle(
        instance, triangle_of_part(triangles, vertices, instance->place, query->slot));
    const Point offset = as_point(rounded(offset_from(QUERY_ARGUMENTS, query, query->instance)));
    store_in_world(instance, closest_on_triangle(offset, t.a, t.b, t.c).point, ITEM(closest, i));
  }
  return true;
}

#define NODE_ROUND 8
#define LEAF_ROUND 6
#include "assembly/traversal.h"

kernel void closest_instance_points(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE_ASSEMBLY(); }
