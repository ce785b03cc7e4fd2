// A mesh, behind the interface through which the ray kernels read a surface.
#pragma once

#include "mesh/links.h"
#include "mesh/vertices.h"
#include "primitives/bytes.h"
#include "rays/ray.h"

#define SURFACE_PARAMETERS \
  global const MeshNode *restrict nodes, global const uint4 *restrict triangles, VERTEX_PARAMETERS
#define SURFACE_ARGUMENTS nodes, triangles, VERTEX_ARGUMENTS

// Whether children with REPEAT_BIT are skipped. A child with no finite triangle has the bit too.
#define SKIPS_REPEATS (PURPOSE != LIST && !FILTERED)

#define SURFACE_EMPTY (!nodes)
#define SURFACE_ROOT 0

INLINE uint triangle_number(SURFACE_PARAMETERS, const uint slot) { return triangles[slot].w; }

INLINE Triangle load_triangle(SURFACE_PARAMETERS, const uint slot) {
  return triangle_of(VERTEX_ARGUMENTS, triangles[slot]);
}

#if ORIENTED

// The point at a hit's rounded t is within 108 units of 2^-24 of the reach from its triangle: see
// PADDING, whose errors along each coordinate axis add up along a tilted one.
INLINE Depths depths_in_children(VERTEX_PARAMETERS, const Ray* ray, const OrientedNode node) {
  Depths depths = whole_ray(ray);
  clip_to_children(&depths, node, point_in_tree(VERTEX_ARGUMENTS, ray->origin), ray->slopes,
                   5 * PADDING);
  return depths;
}

#else

// `low` and `high` are the depths of the node's planes along one axis.
INLINE void clip_children(Depths* depths, const float low, const float high, const float padding,
                          const float inverse, const uint lows, const uint highs) {
  const float4 step = (high - low) * (1.0f / 255);
  clip(depths, plane_fma(unpack_bytes(inverse < 0 ? highs : lows), step, (float4)(low - padding)),
       plane_fma(unpack_bytes(inverse < 0 ? lows : highs), step, (float4)(low + padding)));
}

INLINE Depths depths_in_children(VERTEX_PARAMETERS, const Ray* ray, const Node node) {
  const float3 low = corner_from(VERTEX_ARGUMENTS, node.low.xyz, ray->origin) * ray->inverse;
  const float3 high = corner_from(VERTEX_ARGUMENTS, node.high.xyz, ray->origin) * ray->inverse;
  float3 size = PLANE_SLACK * (fabs(low) + fabs(high));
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
  return depths;
}

#endif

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
  const MeshNode node = nodes[SKIPS_REPEATS ? link : LINK_TARGET(link)];
  const Depths depths = depths_in_children(VERTEX_ARGUMENTS, ray, node);
  *children = node.children;
  const uint end = SKIPS_REPEATS ? REPEAT_BIT : end_of_links(node);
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
