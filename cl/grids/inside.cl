// The samples of each run that are inside a solid. One ray goes up through several runs, and each
// triangle is told from the samples by the exact signs of crossing_above().
#include "distances/visiting.h"
#include "geometry/meeting.h"
#include "grids/run.h"
#include "mesh/turns.h"

// `steps` has room for each sample: its winding number less that of the next one on its ray.
// For each run, `progress` has two words: the samples whose steps are set, and those on a triangle.
// With `resumes`, the query adds to what it left in `steps` and `progress` for other triangles.
#define QUERY_PARAMETERS                                                                      \
  MESH_PARAMETERS, const uint4 shape, global const Point *restrict table, const uint resumes, \
      global ulong *restrict bits, TURN_PARAMETER, global int *restrict steps,                \
      global ulong *restrict progress
#define QUERY_ARGUMENTS MESH_ARGUMENTS, shape, table, resumes, bits, turns, steps, progress

#define KEEPS_DEPTHS 0

// As in lib/grids/mesh_grids.cpp.
#define SAMPLES_TO_A_RAY 1024

typedef struct {
  Point at;          // The lowest sample.
  uint k, length;    // Its index along z, and the number of samples.
  uint sample, run;  // Its number, and that of its run.
} Query;

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  const Run ray = run_of((uint4)(shape.xyz, SAMPLES_TO_A_RAY), turn);
  const uint row = ray.i * shape.y + ray.j;
  query->at = point_of(table[ray.i].x, table[ray.j].y, table[ray.k].z);
  query->k = ray.k;
  query->length = ray.length;
  query->sample = row * shape.z + ray.k;
  query->run = row * runs_in_a_row(shape) + ray.k / 64;
  ROLLED
  for (uint k = 0; k < ray.length && !resumes; k += 64)
    vstore2((ulong2)0, query->run + k / 64, progress);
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
  global const Point* heights = table + query->k;
  uint below = 0;
  RAISE_UNTIL(below, query->length, heights[k].z >= boxed.z);
  uint end = below;
  RAISE_UNTIL(end, query->length, heights[k].z > highest_of(t.a, t.b, t.c).z);
#define SAMPLE(k) point_of(p.x, p.y, heights[k].z)
  if (lower_side != 0) RAISE_UNTIL(below, end, side_of(SAMPLE(k), t.a, t.b, t.c) != lower_side);
  global ulong* words = progress + 2 * query->run;
  ROLLED
  for (uint k = below; k < end; ++k) {
    if (lower_side != 0 && side_of(SAMPLE(k), t.a, t.b, t.c) != 0) break;
    if (lower_side != 0 || lies_within(SAMPLE(k), t.a, t.b, t.c)) {
      words[k / 64 * 2 + 1] |= 1ul << k % 64;
    }
  }

  const int turn = break_tie(ab, t.a, t.b);
  if (below == 0 || break_tie(bc, t.b, t.c) != turn || break_tie(ca, t.c, t.a) != turn) return true;
  const uint k = below - 1;
  global int* step = steps + query->sample + k;
  const ulong stepped = words[k / 64 * 2], bit = 1ul << k % 64;
  *step = (stepped & bit ? *step : 0) + turn * weight_of(turns, t.number);
  words[k / 64 * 2] = stepped | bit;
  return true;
}

INLINE void finish_query(QUERY_PARAMETERS, const Query* query) {
  int winding = 0;
  ROLLED
  for (uint run = (query->length + 63) / 64; run-- != 0;) {
    const ulong2 known = vload2(query->run + run, progress);
    ulong wound = winding != 0 ? ~0ul : 0;
    for (ulong left = known.x; left != 0;) {
      const uint k = 63 - clz(left);
      winding += steps[query->sample + 64 * run + k];
      wound = winding != 0 ? wound | bits_below(k + 1) : wound & ~bits_below(k + 1);
      left &= bits_below(k);
    }
    bits[query->run + run] = wound | known.y;
  }
}

#include "tree/traversal.h"

kernel void count_run_crossings(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }
