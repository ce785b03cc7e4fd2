// The samples of each run that are inside a solid. One ray goes up from the run's lowest sample,
// and each triangle is told from the samples by the exact signs of crossing_above().
#include "distances/visiting.h"
#include "geometry/meeting.h"
#include "grids/run.h"
#include "mesh/turns.h"

// `steps` has room for each sample: its winding number less that of the next one up in its run.
// With `resumes`, the query adds to what it left in `steps` and `progress` for other triangles.
#define QUERY_PARAMETERS                                                                      \
  MESH_PARAMETERS, const uint4 shape, global const Point *restrict table, const uint resumes, \
      global ulong *restrict bits, TURN_PARAMETER, global int *restrict steps,                \
      global ulong2 *restrict progress
#define QUERY_ARGUMENTS MESH_ARGUMENTS, shape, table, resumes, bits, turns, steps, progress

#define KEEPS_DEPTHS 0

typedef struct {
  Run run;
  Point at;       // The lowest sample.
  ulong stepped;  // The samples whose steps are set. The others have none.
  ulong on_surface;
} Query;

INLINE global int* steps_of(const uint4 shape, global int* steps, const Run run) {
  return steps + (run.i * shape.y + run.j) * shape.z + run.k;
}

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  query->run = run_of(shape, turn);
  query->at = point_of(table[query->run.i].x, table[query->run.j].y, table[query->run.k].z);
  query->stepped = resumes ? progress[turn].x : 0;
  query->on_surface = resumes ? progress[turn].y : 0;
  return nodes;
}

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const MeshNode node = nodes[LINK_TARGET(link)];
  *children = node.children;
  return children_above(VERTEX_ARGUMENTS, node, query->at);
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
  const Point p = query->at;
  const Point boxed = into_box(p, t.a, t.b, t.c);
  if (boxed.x != p.x || boxed.y != p.y || boxed.z < p.z) return true;
  if (!is_visible(MASK_ARGUMENTS, t)) return true;
  const int ab = turn_around(p, t.a, t.b);
  const int bc = turn_around(p, t.b, t.c);
  const int ca = turn_around(p, t.c, t.a);
  if (signs_clash(ab, bc, ca)) return true;

  // The side that the samples below the triangle are on. It is 0 if the ray lies in its plane.
  const int lower_side = clamp(ab + bc + ca, -1, 1);
  global const Point* heights = table + query->run.k;
  uint below = 0;
  RAISE_UNTIL(below, query->run.length, heights[k].z >= boxed.z);
  uint end = below;
  RAISE_UNTIL(end, query->run.length, heights[k].z > highest_of(t.a, t.b, t.c).z);
#define SAMPLE(k) point_of(p.x, p.y, heights[k].z)
  if (lower_side != 0) RAISE_UNTIL(below, end, side_of(SAMPLE(k), t.a, t.b, t.c) != lower_side);
  ROLLED
  for (uint k = below; k < end; ++k) {
    if (lower_side != 0 && side_of(SAMPLE(k), t.a, t.b, t.c) != 0) break;
    if (lower_side != 0 || lies_within(SAMPLE(k), t.a, t.b, t.c)) query->on_surface |= 1ul << k;
  }

  const int turn = break_tie(ab, t.a, t.b);
  if (below == 0 || break_tie(bc, t.b, t.c) != turn || break_tie(ca, t.c, t.a) != turn) return true;
  global int* step = steps_of(shape, steps, query->run) + below - 1;
  const ulong bit = 1ul << (below - 1);
  *step = (query->stepped & bit ? *step : 0) + turn * weight_of(turns, t.number);
  query->stepped |= bit;
  return true;
}

INLINE void finish_query(QUERY_PARAMETERS, const Query* query) {
  ulong wound = 0;
  int winding = 0;
  for (ulong left = query->stepped; left != 0;) {
    const uint k = 63 - clz(left);
    winding += steps_of(shape, steps, query->run)[k];
    wound = winding != 0 ? wound | bits_below(k + 1) : wound & ~bits_below(k + 1);
    left &= bits_below(k);
  }
  bits[query->run.number] = wound | query->on_surface;
  progress[query->run.number] = (ulong2)(query->stepped, query->on_surface);
}

#include "tree/traversal.h"

kernel void count_run_crossings(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }
