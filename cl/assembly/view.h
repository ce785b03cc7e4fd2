// An assembly on the device, as the host's AssemblyState::launch() passes it.
//
// The parts' nodes, triangles and vertices lie in three shared buffers, and each part keeps its own
// numbering. The tree over the instances has nodes like a mesh's, about `tree_origin`. With
// ORIENTED, any of the trees may have oriented nodes.
#pragma once

#include "geometry/twofold.h"
#include "mesh/links.h"
#include "mesh/vertices.h"

// Where a part is stored. As in lib/assembly/part_store.hpp.
typedef struct {
  uint nodes;  // In units of 16 bytes.
  uint triangles;
  uint vertices;
  uint oriented;
} __attribute__((aligned(16))) PartPlace;

// As in lib/assembly/instance_table.hpp. The origin is where the part's local origin is placed.
typedef struct {
  float4 inverse[3];       // The columns of the pose's inverse. w: a coordinate of the origin.
  float4 inverse_rest[3];  // What rounding those to floats has lost.
  PartPlace place;
  uint mask;
  uint part;
  float reach;       // The largest size of a coordinate of the part.
  uint number;       // The caller's. Kernels go by an instance's index, which is in the same order.
  float4 linear[3];  // The columns of the pose.
  float4 weights;    // See gap_weights().
} Instance;

// `top` is null if there is nothing to find.
#define ASSEMBLY_PARAMETERS                                                            \
  global const uint4 *restrict top, const uint top_oriented, const float4 tree_origin, \
      global const Instance *restrict instances, global const uint4 *restrict nodes,   \
      global const uint4 *restrict triangles, global const float4 *restrict vertices,  \
      const uint mask
#define ASSEMBLY_ARGUMENTS \
  top, top_oriented, tree_origin, instances, nodes, triangles, vertices, mask

// Rays or points, of which the caller has given either floats or doubles.
#define GIVEN_PARAMETERS SPAN(const float, floats), SPAN(const ulong, doubles)
#define GIVEN_ARGUMENTS PASS_SPAN(floats), PASS_SPAN(doubles)

// Three numbers of item `i`, from number `first` on.
INLINE Twofold3 load_given(GIVEN_PARAMETERS, const uint i, const uint first) {
  return load_twofold(
      floats, doubles,
      first + (floats ? floats_at + (ulong)i * floats_step : doubles_at + (ulong)i * doubles_step));
}

INLINE uint number_of(global const Instance* instances, const uint instance) {
  return instance != MISS ? instances[instance].number : MISS;
}

INLINE Point as_point(const float3 p) { return point_of(p.x, p.y, p.z); }
INLINE float3 as_vector(const Point p) { return (float3)(p.x, p.y, p.z); }

// A point of the world, as the tree over the instances takes it.
INLINE float3 in_top_tree(const float4 tree_origin, const Twofold3 p) {
  return (p.main - tree_origin.xyz) + p.rest;
}

INLINE Twofold3 origin_of(global const Instance* instance) {
  const Twofold3 origin = {
      (float3)(instance->inverse[0].w, instance->inverse[1].w, instance->inverse[2].w),
      (float3)(instance->inverse_rest[0].w, instance->inverse_rest[1].w,
               instance->inverse_rest[2].w)};
  return origin;
}

INLINE Twofold3 inverse_column(global const Instance* instance, const uint k) {
  const Twofold3 column = {instance->inverse[k].xyz, instance->inverse_rest[k].xyz};
  return column;
}

INLINE Twofold3 vector_in_part(global const Instance* instance, const Twofold3 v) {
  return twofold_plus(twofold_plus(twofold_times(inverse_column(instance, 0), v.main.x, v.rest.x),
                                   twofold_times(inverse_column(instance, 1), v.main.y, v.rest.y)),
                      twofold_times(inverse_column(instance, 2), v.main.z, v.rest.z));
}

INLINE Twofold3 point_in_part(global const Instance* instance, const Twofold3 p) {
  return vector_in_part(instance, twofold_minus(p, origin_of(instance)));
}

// A point of the part, along the world's axes but from the instance's origin.
INLINE Point posed(global const Instance* instance, const Point p) {
  return as_point(fma(instance->linear[2].xyz, (float3)p.z,
                      fma(instance->linear[1].xyz, (float3)p.y, instance->linear[0].xyz * p.x)));
}

INLINE Triangle posed_triangle(global const Instance* instance, const Triangle t) {
  const Triangle placed = {posed(instance, t.a), posed(instance, t.b), posed(instance, t.c),
                           t.number};
  return placed;
}

// Writes such a point as three doubles of the world.
INLINE void store_in_world(global const Instance* instance, const Point p, global ulong* to) {
  const Twofold3 offset = {as_vector(p), (float3)0};
  const Twofold3 sum = twofold_plus(origin_of(instance), offset);
  to[0] = double_bits_of_sum(sum.main.x, sum.rest.x);
  to[1] = double_bits_of_sum(sum.main.y, sum.rest.y);
  to[2] = double_bits_of_sum(sum.main.z, sum.rest.z);
}

INLINE void store_no_point(global ulong* to) { to[0] = to[1] = to[2] = double_bits(REAL_NAN); }

INLINE Triangle triangle_of_part(global const uint4* restrict triangles,
                                 global const float4* restrict vertices, const PartPlace place,
                                 const uint slot) {
  return triangle_of(vertices + place.vertices, triangles[place.triangles + slot]);
}

#if ORIENTED

// The same boxes along the coordinate axes. The slack is as in tree/oriented_tree.cl.
INLINE OrientedNode as_oriented(const Node node) {
  const float3 far = fabs(node.low.xyz) + (node.high.xyz - node.low.xyz);
  const float slack = fma(far.x + far.y + far.z, 0x1p-20f, 0x1p-70f);
  const bool safe = slack < 0x1p40f;
  const float3 start = safe ? node.low.xyz : 0;
  const float3 sides = safe ? node.high.xyz - node.low.xyz : 0;
  const OrientedNode same = {(float4)(1, 0, 0, start.x),
                             (float4)(0, 1, 0, start.y),
                             (float4)(sides * (1.0f / 255), start.z),
                             (uint4)(as_uint(node.low.w), as_uint(node.high.w), node.planes.xy),
                             node.planes.zw,
                             sides.x + sides.y + sides.z,
                             safe ? slack : INFINITY,
                             node.low.x <= node.high.x ? node.children : NO_CHILD};
  return same;
}

#endif

// A node of the tree whose root is at `root`. Both kinds become one, so that lanes which are in
// different trees test them together.
INLINE MeshNode load_node(global const uint4* root, const bool oriented, const Link link) {
#if ORIENTED
  if (oriented) return ((global const OrientedNode*)root)[LINK_TARGET(link)];
  return as_oriented(((global const Node*)root)[LINK_TARGET(link)]);
#else
  return ((global const Node*)root)[LINK_TARGET(link)];
#endif
}
