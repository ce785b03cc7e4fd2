// The cells of each run that meet a mesh.
#include "grids/column.h"

// The `table` has the cells' borders. With `resumes`, the query adds to the bits that are there.
#define QUERY_PARAMETERS                                                                      \
  MESH_PARAMETERS, const uint4 shape, global const Point *restrict table, const uint resumes, \
      global ulong *restrict bits
#define QUERY_ARGUMENTS MESH_ARGUMENTS, shape, table, resumes, bits

#define KEEPS_DEPTHS 0

typedef struct {
  Cells cells;
} Query;

INLINE real border_below(QUERY_PARAMETERS, const Query* query, const uint k) {
  return table[query->cells.run.k + k].z;
}

#include "grids/cells.h"

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  const Run run = run_of(shape, turn);
  const Cells cells = {
      run, point_of(table[run.i].x, table[run.j].y, table[run.k].z),
      point_of(table[run.i + 1].x, table[run.j + 1].y, table[run.k + run.length].z),
      resumes ? bits[turn] : 0};
  query->cells = cells;
  return nodes;
}

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const MeshNode node = nodes[LINK_TARGET(link)];
  const Point low = query->cells.low;
  const Point high = query->cells.high;
  *children = node.children;
#if ORIENTED
  const Column column = column_of(point_in_tree(VERTEX_ARGUMENTS, (real3)(low.x, low.y, low.z)),
                                  point_in_tree(VERTEX_ARGUMENTS, (real3)(high.x, high.y, high.z)));
  return children_in_column(node, &column);
#else
  if (node.low.x > node.high.x) return INFINITY;
  const NodeGaps under = gaps_of(VERTEX_ARGUMENTS, node, low);
  const NodeGaps over = gaps_of(VERTEX_ARGUMENTS, node, high);
  const float4 gap = fmax(fmax(fmax(under.x.below, under.y.below), under.z.below),
                          fmax(fmax(over.x.above, over.y.above), over.z.above));
  return visiting(node.children, !(gap > 0));
#endif
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
  return !is_visible(MASK_ARGUMENTS, t) || mark_cells(QUERY_ARGUMENTS, query, t);
}

INLINE void finish_query(QUERY_PARAMETERS, const Query* query) {
  bits[query->cells.run.number] = query->cells.met;
}

#include "tree/traversal.h"

kernel void mark_surface_cells(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }
