// The children that a winding number depends on.
#pragma once

#include "distances/points.h"

// Depths for the traversal: 0 for the `wanted` children, infinity for those to skip. Repeated
// triangles count like any other.
INLINE float4 visiting(const Links children, const int4 wanted) {
  return (wanted & (children != NO_CHILD)) ? (float4)0 : (float4)INFINITY;
}

// Those that the ray up from `p` may meet.
INLINE float4 children_above(VERTEX_PARAMETERS, const MeshNode node, const Point p) {
#if ORIENTED
  Depths depths = {(float4)0, (float4)INFINITY};
  const real3 at = (real3)(p.x, p.y, p.z);
  clip_to_children(&depths, node, point_in_tree(VERTEX_ARGUMENTS, at), (float3)(0, 0, 1), 0x1p-19f);
  return visiting(node.children, depths.near <= depths.far);
#else
  if (node.low.x > node.high.x) return INFINITY;
  const NodeGaps gaps = gaps_of(VERTEX_ARGUMENTS, node, p);
  return visiting(node.children, fmax(fmax(gap_of(gaps.x), gap_of(gaps.y)), gaps.z.below) == 0);
#endif
}
