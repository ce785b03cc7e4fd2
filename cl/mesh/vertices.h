// The vertices that a query of a mesh computes with: TriangleTree::add_vertices() passes them.
//
// Floats are the tree's own, relative to the local origin. Doubles are the caller's, unmoved, and
// so are the query's points; the tree is then over a copy that was moved to `tree_origin` and
// rounded. So with DOUBLES a search must widen every box by box_slack().
#pragma once

#include "common.h"
#include "geometry/triangle.h"

#if DOUBLES

#define VERTEX_PARAMETERS global const Point *restrict vertices, const double4 tree_origin
#define VERTEX_ARGUMENTS vertices, tree_origin

INLINE Point load_vertex(VERTEX_PARAMETERS, const uint i) { return vertices[i]; }

// The offset from a query point to a corner of a BVH box.
INLINE float3 corner_from(VERTEX_PARAMETERS, const float3 corner, const real3 point) {
  return convert_float3(convert_double3(corner) - (point - tree_origin.xyz));
}

// A query point in the tree's coordinates.
INLINE float3 point_in_tree(VERTEX_PARAMETERS, const real3 point) {
  return convert_float3(point - tree_origin.xyz);
}

// Twice the furthest that a vertex may lie outside a node's or child's box, ignoring underflow.
INLINE float3 box_slack(const float3 low, const float3 high) {
  return fmax(fabs(low), fabs(high)) * 0x1p-23f;
}

#else

#define VERTEX_PARAMETERS global const float4* restrict vertices
#define VERTEX_ARGUMENTS vertices

INLINE Point load_vertex(VERTEX_PARAMETERS, const uint i) {
  const float3 vertex = vertices[i].xyz;
  const Point point = {vertex.x, vertex.y, vertex.z};
  return point;
}

INLINE float3 corner_from(VERTEX_PARAMETERS, const float3 corner, const real3 point) {
  return corner - point;
}

INLINE float3 point_in_tree(VERTEX_PARAMETERS, const real3 point) { return point; }

#endif

// `numbers` is one slot of the BVH: three vertex indices, and then the triangle's number.
INLINE Triangle triangle_of(VERTEX_PARAMETERS, const uint4 numbers) {
  const Triangle triangle = {load_vertex(VERTEX_ARGUMENTS, numbers.x),
                             load_vertex(VERTEX_ARGUMENTS, numbers.y),
                             load_vertex(VERTEX_ARGUMENTS, numbers.z), numbers.w};
  return triangle;
}
