// The triangles of parts that meet a convex region, or lie within it. The host has taken the region
// into the frame of each instance that its planes may cut.
#define ORIENTED 1
#include "assembly/projection.h"

// As in lib/assembly/select.cpp.
typedef struct {
  float4 planes[6];  // The region is where none is positive.
  PartPlace place;
  uint first_bit;
} Candidate;

#define MEETS 0
#define WITHIN 1
#define NOT_WITHIN 2

// Each triangle that is `sought` sets a bit: its own with `each`, and otherwise its candidate's.
// A candidate is shared among 4^split queries, each of which takes one path down that many levels.
#define QUERY_PARAMETERS                                                                   \
  global const uint4 *restrict nodes, global const uint4 *restrict triangles,              \
      global const float4 *restrict vertices, global const Candidate *restrict candidates, \
      const uint split, const uint sought, const uint each, global uint *bits
#define QUERY_ARGUMENTS nodes, triangles, vertices, candidates, split, sought, each, bits

#define KEEPS_DEPTHS 0

typedef struct {
  uint candidate;
  uint path;  // Two bits for each level that is left, below a leading 1.
} Query;

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  const uint paths = 1u << 2 * split;
  query->candidate = turn / paths;
  query->path = paths | turn % paths;
  return true;
}

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  global const Candidate* own = candidates + query->candidate;
  const OrientedNode node = load_node(nodes + own->place.nodes, own->place.oriented != 0, link);
  const ChildBoxes boxes = boxes_of(node);
  int4 outside = 0;
  int4 within = -1;
  ROLLED
  for (uint k = 0; k < 6; ++k) {
    const Slabs range = range_over(&boxes, own->planes[k]);
    outside |= range.middle > range.radius;
    within &= range.middle <= -range.radius;
  }
  int4 wanted = ~(sought == NOT_WITHIN ? within : outside) & (node.children != NO_CHILD);
  if (query->path != 1) {
    wanted &= (uint4)(0, 1, 2, 3) == query->path % 4;
    query->path /= 4;
    // A leaf this high up belongs to the first of the paths through it.
    if (popcount(query->path) != 1) wanted &= LEAF_SIZE(node.children) == 0;
  }
  *children = node.children;
  return wanted ? (float4)0 : (float4)INFINITY;
}

// A plane's values at a triangle's corners, scaled to a size near 1. In barycentric coordinates
// they are a half-plane, as the three with k from 6 on are, which bound the triangle itself.
INLINE Point half_plane(global const Candidate* own, const Triangle t, const uint k) {
  if (k >= 6) return point_of(k == 6 ? -1 : 0, k == 7 ? -1 : 0, k == 8 ? -1 : 0);
  const float4 plane = own->planes[k];
  const Point values = point_of(value_at(plane, t.a), value_at(plane, t.b), value_at(plane, t.c));
  return times(inverse_power(power_below(sum_of_sizes(values))), values);
}

// Whether the nine half-planes have a common point. If so, one lies where two of their lines cross.
// Each of its weights is right to two roundings, which the test allows for.
INLINE bool has_point_within(global const Candidate* own, const Triangle t) {
  bool found = false;
  ROLLED
  for (uint pair = 0; pair < 54 && !found; ++pair) {
    if (pair % 9 <= pair / 9) continue;
    Point at = fine_cross_product(half_plane(own, t, pair / 9), half_plane(own, t, pair % 9));
    if (at.x + at.y + at.z < 0) at = times(-1, at);
    found = fmin(fmin(at.x, at.y), at.z) >= 0 && at.x + at.y + at.z > 0x1p-60f;
    ROLLED
    for (uint k = 0; k < 6 && found; ++k) {
      const Point line = half_plane(own, t, k);
      found = dot_product(line, at) <= 0x1p-21f * dot_product(as_point(fabs(as_vector(line))), at);
    }
  }
  return found;
}

INLINE bool is_sought(global const Candidate* own, const Triangle t, const uint sought) {
  if (!is_finite_point(t.a) || !is_finite_point(t.b) || !is_finite_point(t.c)) return false;
  uint corners_outside = 0;
  bool apart = false;
  ROLLED
  for (uint k = 0; k < 6; ++k) {
    const float4 plane = own->planes[k];
    const uint outside = (value_at(plane, t.a) > 0 ? 1 : 0) | (value_at(plane, t.b) > 0 ? 2 : 0) |
                         (value_at(plane, t.c) > 0 ? 4 : 0);
    corners_outside |= outside;
    apart |= outside == 7;
  }
  if (sought != MEETS) return (corners_outside == 0) == (sought == WITHIN);
  return !apart && (corners_outside != 7 || has_point_within(own, t));
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  global const Candidate* own = candidates + query->candidate;
  const Triangle t = triangle_of_part(triangles, vertices, own->place, slot);
  if (!is_sought(own, t, sought)) return true;
  const uint bit = own->first_bit + (each ? t.number : 0);
  atomic_or(bits + bit / 32, 1u << bit % 32);
  return each != 0;
}

INLINE void finish_query(QUERY_PARAMETERS, const Query* query) {}

#include "tree/traversal.h"

kernel void select_triangles(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }
