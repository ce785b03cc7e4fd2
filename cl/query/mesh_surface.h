// A mesh, as the ray kernels see a surface. A slot is a triangle's place in the tree's order.
#pragma once

#define REPEATS 1
#include "query/mesh_vertices.h"
#include "query/ray.h"
#include "tree/node.h"

#define SURFACE_PARAMETERS \
  global const Node *restrict nodes, global const uint4 *restrict triangles, VERTEX_PARAMETERS
#define SURFACE_ARGUMENTS nodes, triangles, VERTEX_ARGUMENTS

typedef uint Link;
typedef uint4 Links;

#define SURFACE_EMPTY (!nodes)
#define SURFACE_ROOT 0

INLINE bool is_node(const Link link) { return LEAF_SIZE(link) == 0; }
INLINE uint leaf_slot(const Link link) { return LINK_TARGET(link); }

// Drops a leaf's first triangle. Returns whether any is left.
INLINE bool advance_in_leaf(Link* link) {
  *link += 1 - (1u << LINK_BITS);
  return LEAF_SIZE(*link) != 0;
}

INLINE uint triangle_number(SURFACE_PARAMETERS, const uint slot) { return triangles[slot].w; }

INLINE Triangle load_triangle(SURFACE_PARAMETERS, const uint slot) {
  const uint4 numbers = triangles[slot];
  const Triangle triangle = {load_vertex(VERTEX_ARGUMENTS, numbers.x),
                             load_vertex(VERTEX_ARGUMENTS, numbers.y),
                             load_vertex(VERTEX_ARGUMENTS, numbers.z), numbers.w};
  return triangle;
}

INLINE float4 unpack_planes(const uint bytes) {
  return convert_float4((uint4)(bytes, bytes >> 8, bytes >> 16, bytes >> 24) & 0xFFu);
}

// `low` and `high` are the depths of the node's planes along one axis.
INLINE void clip_children(Depths* depths, const float low, const float high, const float padding,
                          const float inverse, const uint lows, const uint highs) {
  const float4 step = (high - low) * (1.0f / 255);
  clip(depths, fma(unpack_planes(inverse < 0 ? highs : lows), step, (float4)(low - padding)),
       fma(unpack_planes(inverse < 0 ? lows : highs), step, (float4)(low + padding)));
}

// The depth at which the ray enters each child, or infinity.
INLINE float4 open_node(SURFACE_PARAMETERS, const Ray* ray, const Link link, Links* children) {
  const Node node = nodes[LINK_TARGET(link)];
  const float3 low = corner_from(VERTEX_ARGUMENTS, node.low.xyz, ray->origin) * ray->inverse;
  const float3 high = corner_from(VERTEX_ARGUMENTS, node.high.xyz, ray->origin) * ray->inverse;
  float3 size = fabs(low) + fabs(high);
#if DOUBLES
  const float3 slack = box_slack(node.low.xyz, node.high.xyz) * fabs(ray->inverse);
  size += 2 * slack;
#endif
  float3 padding = SLAB_PADDING(float3, size, ALONG_RAY(ray, size.x, size.y, size.z), ray->inverse);
#if DOUBLES
  padding += slack;
#endif
  Depths depths = whole_ray(ray);
  clip_children(&depths, low.x, high.x, padding.x, ray->inverse.x, as_uint(node.low.w),
                as_uint(node.high.w));
  clip_children(&depths, low.y, high.y, padding.y, ray->inverse.y, node.planes.x, node.planes.y);
  clip_children(&depths, low.z, high.z, padding.z, ray->inverse.z, node.planes.z, node.planes.w);
  *children = node.children;
#if PURPOSE == LIST || FILTERED || DOUBLES
  const int4 exists = node.low.x <= node.high.x ? node.children != NO_CHILD : (int4)0;
#else
  // A child with nothing finite counts as repeats too.
  const int4 exists = node.children < REPEAT_BIT;
#endif
  return entries(depths, exists);
}
