// A mesh, behind the interface through which the ray kernels read a surface.
#pragma once

#include "mesh/links.h"
#include "mesh/vertices.h"
#include "primitives/bytes.h"
#include "rays/ray.h"

#define SURFACE_PARAMETERS \
  global const Node *restrict nodes, global const uint4 *restrict triangles, VERTEX_PARAMETERS
#define SURFACE_ARGUMENTS nodes, triangles, VERTEX_ARGUMENTS

// Whether children with REPEAT_BIT are skipped. A child with no finite triangle has the bit too.
#define SKIPS_REPEATS (PURPOSE != LIST && !FILTERED && !DOUBLES)

#define SURFACE_EMPTY (!nodes)
#define SURFACE_ROOT 0

INLINE uint triangle_number(SURFACE_PARAMETERS, const uint slot) { return triangles[slot].w; }

INLINE Triangle load_triangle(SURFACE_PARAMETERS, const uint slot) {
  return triangle_of(VERTEX_ARGUMENTS, triangles[slot]);
}

// `low` and `high` are the depths of the node's planes along one axis.
INLINE void clip_children(Depths* depths, const float low, const float high, const float padding,
                          const float inverse, const uint lows, const uint highs) {
  const float4 step = (high - low) * (1.0f / 255);
  clip(depths, fma(unpack_bytes(inverse < 0 ? highs : lows), step, (float4)(low - padding)),
       fma(unpack_bytes(inverse < 0 ? lows : highs), step, (float4)(low + padding)));
}

// Prefetches a child on a CPU, which has no other rays to work on while it waits for memory.
// Prefetching an invalid address is harmless.
INLINE void fetch_early(SURFACE_PARAMETERS, const Link link) {
#if DEVICE_CPU && (defined(__x86_64__) || defined(__aarch64__))
  __builtin_prefetch((const void*)(is_node(link) ? (size_t)(nodes + LINK_TARGET(link))
                                                 : (size_t)(triangles + LINK_TARGET(link))));
#endif
}

// The depth at which the ray enters each child, or infinity.
INLINE float4 open_node(SURFACE_PARAMETERS, const Ray* ray, const Link link, Links* children) {
  const Node node = nodes[SKIPS_REPEATS ? link : LINK_TARGET(link)];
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
  const uint end = SKIPS_REPEATS ? REPEAT_BIT : node.low.x <= node.high.x ? NO_CHILD : 0;
#if DEVICE_CPU
  fetch_early(SURFACE_ARGUMENTS, node.children.x);
  fetch_early(SURFACE_ARGUMENTS, node.children.y);
  fetch_early(SURFACE_ARGUMENTS, node.children.z);
  fetch_early(SURFACE_ARGUMENTS, node.children.w);
  return entries(depths, node.children < end);
#else
  return entries(depths, (int4)(node.children.x < end, node.children.y < end, node.children.z < end,
                                node.children.w < end));
#endif
}
