// Morton codes of six dimensions: the middle of a triangle's longest edge, and that edge as a
// vector. Slivers then share a subtree only if they also run the same way (after Vinkler et al.
// 2017).
#include "tree/corners.h"

// What an edge's length counts for, beside a position. Chosen by the steps of rays among pipes.
#define EDGE_WEIGHT 0.375f

// An edge is taken to point this way rather than the opposite. Few parts lie square to it.
#define FORWARDS (float3)(0.8183f, 0.4733f, 0.3251f)

// Whether a triangle is under an eighth as wide as long. Any other has no direction worth a cut.
INLINE bool is_sliver(const float3 a, const float3 b, const float3 c, const float squared_length) {
  const float3 u = b - a, v = c - a;
  const float3 normal = fma(u.yzx, v.zxy, -u.zxy * v.yzx);
  return 64 * dot_of(normal, normal) < squared_length * squared_length;
}

// The five lowest bits of each coordinate, in turn with three spare ones.
INLINE uint interleave(const uint3 cell) {
  const uint3 spread =
      (cell & 1) | (cell & 2) << 5 | (cell & 4) << 10 | (cell & 8) << 15 | (cell & 16) << 20;
  return spread.x << 2 | spread.y << 1 | spread.z;
}

// Two rounds of codes for each triangle of a fitted tree, stored by its number in `order`. `root`
// is the tree's box.
kernel void code_spans(RANGE, global const uint4* restrict triangles,
                       global const float4* restrict vertices, global const float4* restrict root,
                       global const uint* restrict order, global uint* restrict coarse,
                       global uint* restrict fine) {
  const float3 sides = (root[1] - root[0]).xyz;
  const float scale = 1024 / fmax(fmax(sides.x, sides.y), sides.z);
  FOR_EACH_ITEM (i) {
    const Corners p = corners_of(triangles, vertices, i);
    const float3 a = (p.a - root[0].xyz) * scale;
    const float3 b = (p.b - root[0].xyz) * scale;
    const float3 c = (p.c - root[0].xyz) * scale;
    const float ab = dot_of(b - a, b - a), bc = dot_of(c - b, c - b), ca = dot_of(a - c, a - c);
    const float3 start = ab >= fmax(bc, ca) ? a : c;
    const float3 edge = (ca > fmax(ab, bc) ? a : b) - start;
    const uint3 place = min(convert_uint3_sat(start + 0.5f * edge), (uint3)1023);
    // A third is far from the cuts of every level, so short edges stay together.
    const float weight = is_sliver(a, b, c, fmax(fmax(ab, bc), ca)) ? EDGE_WEIGHT : 0;
    const uint3 way = as_uint3(
        convert_int3_sat_rtn(edge * copysign(weight, dot_of(edge, FORWARDS)) + 1024.0f / 3));
    const bool finite = all_finite(p.a, p.b, p.c);
    coarse[order[i]] = finite ? interleave(way >> 5) << 5 | interleave(place >> 5) << 2 : MISS;
    fine[order[i]] = finite ? interleave(way) << 5 | interleave(place) << 2 : MISS;
  }
}
