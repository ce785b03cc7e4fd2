// The exact winding number of a closed mesh: the signed crossings of the ray up from a point.
#include "mesh/view.h"

#include "geometry/orientation.h"

#define WINDING_KERNEL count_crossings
#define MORE_PARAMETERS
#define MORE_ARGUMENTS
typedef int Turns;

INLINE int4 open_winding(MESH_PARAMETERS, const Point p, const uint index, Turns* turns) {
  const Node node = nodes[index];
  if (node.low.x > node.high.x) return 0;
  const NodeGaps gaps = gaps_of(VERTEX_ARGUMENTS, node, p);
  return fmax(fmax(gap_of(gaps.x), gap_of(gaps.y)), gaps.z.below) == 0;
}

INLINE bool add_triangle(const Point p, const Triangle t, Turns* turns) {
  const int crossing = crossing_above(p, t.a, t.b, t.c);
  *turns += crossing;
  return crossing == ON_TRIANGLE;
}

#include "distances/winding.h"
