// A mesh, behind the interface through which the ray kernels read a surface.
#pragma once

#include "rays/node_depths.h"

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

// A team shares out the triangles of a long leaf. split_leaf() says which of the parts hold any.
INLINE bool is_long_leaf(const Link link) { return LEAF_SIZE(link) > 1; }

INLINE int4 split_leaf(const Link link, Links* parts) {
  const uint4 ends = (LEAF_SIZE(link) * (uint4)(1, 2, 3, 4)) / 4;
  const uint4 firsts = (uint4)(0, ends.xyz);
  *parts = (ends - firsts) << LINK_BITS | (LINK_TARGET(link) + firsts);
  return ends != firsts;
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
  const MeshNode node = nodes[SKIPS_REPEATS ? link : LINK_TARGET(link)];
  const Depths depths = depths_in_children(VERTEX_ARGUMENTS, ray, node);
  *children = node.children;
  const uint end = SKIPS_REPEATS ? REPEAT_BIT : end_of_links(node);
#if DEVICE_CPU
  fetch_early(SURFACE_ARGUMENTS, node.children.x);
  fetch_early(SURFACE_ARGUMENTS, node.children.y);
  fetch_early(SURFACE_ARGUMENTS, node.children.z);
  fetch_early(SURFACE_ARGUMENTS, node.children.w);
#endif
  return entries(depths, links_below(node.children, end));
}
