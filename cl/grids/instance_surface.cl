// The cells of each run that meet an assembly. As for closest points, boxes are tested in the
// part's frame, and triangles are posed about the instance's origin. The cells' borders are rounded
// there.

// A column needs the oriented test in any tree, since a pose turns it.
#define ORIENTED 1

#include "assembly/level.h"
#include "grids/column.h"

// The `table` has the cells' borders, as doubles.
#define QUERY_PARAMETERS                                                      \
  ASSEMBLY_PARAMETERS, const uint4 shape, global const ulong *restrict table, \
      global ulong *restrict bits
#define QUERY_ARGUMENTS ASSEMBLY_ARGUMENTS, shape, table, bits

#define KEEPS_DEPTHS 0

typedef struct {
  Level level;
  Cells cells;    // Their box is from the instance's origin, along the world's axes.
  Column column;  // In the frame of the level.
} Query;

// The corner of the run's cells at this height: the lower one in x and y if `side` is 0.
INLINE Twofold3 corner_of(global const ulong* table, const Run run, const uint side, const uint k) {
  const float2 x = twofold_of(table[3 * (run.i + side)]);
  const float2 y = twofold_of(table[3 * (run.j + side) + 1]);
  const float2 z = twofold_of(table[3 * (run.k + k) + 2]);
  const Twofold3 corner = {(float3)(x.s0, y.s0, z.s0), (float3)(x.s1, y.s1, z.s1)};
  return corner;
}

INLINE float3 from_origin(global const Instance* instance, const Twofold3 p) {
  return rounded(twofold_minus(p, origin_of(instance)));
}

INLINE real border_below(QUERY_PARAMETERS, const Query* query, const uint k) {
  return from_origin(instances + query->level.instance, corner_of(table, query->cells.run, 0, k)).z;
}

#include "grids/cells.h"

INLINE void leave_instance(QUERY_PARAMETERS, Query* query) {
  const Run run = query->cells.run;
  query->column = column_of(in_top_tree(tree_origin, corner_of(table, run, 0, 0)),
                            in_top_tree(tree_origin, corner_of(table, run, 1, run.length)));
}

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  query->cells.run = run_of(shape, turn);
  query->cells.met = 0;
  leave_instance(QUERY_ARGUMENTS, query);
  return true;
}

INLINE bool enter_instance(QUERY_PARAMETERS, Query* query, const uint index) {
  global const Instance* instance = instances + index;
  const Run run = query->cells.run;
  const float3 low = from_origin(instance, corner_of(table, run, 0, 0));
  const float3 high = from_origin(instance, corner_of(table, run, 1, run.length));
  query->cells.low = as_point(low);
  query->cells.high = as_point(high);

  // No posed corner lies beyond `reach`. Posing errs by 4 units of 2^-24 of that, and taking the
  // column back into the part's frame by 8.
  const float3 reach = (fabs(instance->linear[0].xyz) + fabs(instance->linear[1].xyz) +
                        fabs(instance->linear[2].xyz)) *
                       (instance->reach * (1 + 0x1p-19f));
  const Column own = column_of(clamp(low, -reach, reach), clamp(high, -reach, reach));
  const float3 x = instance->inverse[0].xyz;
  const float3 y = instance->inverse[1].xyz;
  const float3 z = instance->inverse[2].xyz;
  const float unit = power_below(sum_of_sizes(as_point(z)));
  const float3 doubt = fabs(x) * reach.x + fabs(y) * reach.y + fabs(z) * reach.z;
  const Column column = {x * own.start.x + y * own.start.y + z * own.start.z,
                         z * inverse_power(unit),
                         x * own.side.x,
                         y * own.other_side.y,
                         own.height * unit,
                         0x1p-19f * sum_of_sizes(as_point(doubt))};
  query->column = column;
  return true;
}

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const MeshNode node = node_at(ASSEMBLY_ARGUMENTS, &query->level, link);
  *children = node.children;
  return children_in_column(node, &query->column);
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = posed_triangle(instances + query->level.instance,
                                    triangle_in(ASSEMBLY_ARGUMENTS, &query->level, slot));
  return !is_visible(0, 1, t) || mark_cells(QUERY_ARGUMENTS, query, t);
}

INLINE bool finish_query(QUERY_PARAMETERS, Query* query) {
  bits[query->cells.run.number] = query->cells.met;
  return true;
}

#define NODE_ROUND 8
#define LEAF_ROUND 4
#include "assembly/traversal.h"

kernel void mark_instance_cells(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE_ASSEMBLY(); }
