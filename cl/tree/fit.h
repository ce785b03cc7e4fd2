// Fits the boxes of a linked tree from the leaves up, a level to a launch: no group waits for
// another. The same kernels refit it when the primitives have moved.
//
// The including file defines LEAF_PARAMETERS, the same as LEAF_ARGUMENTS, and
//   Extent leaf_extent(LEAF_PARAMETERS, uint first, uint size)
#pragma once

#include "tree/extent.h"

// `sums` has, for each node, its two areas and its `repeats` and `non_finite`.
#define FIT_PARAMETERS \
  global Node *nodes, global float4 *sums, global Status *status, LEAF_PARAMETERS
#define FIT_ARGUMENTS nodes, sums, status, LEAF_ARGUMENTS

INLINE Extent child_extent(FIT_PARAMETERS, const uint link) {
  if (link == NO_CHILD) return empty_extent();
  const uint target = LINK_TARGET(link);
  if (LEAF_SIZE(link) != 0) {
    Extent extent = leaf_extent(LEAF_ARGUMENTS, target, LEAF_SIZE(link));
    extent.node_area = box_area(extent.low, extent.high);
    return extent;
  }
  const float4 sum = sums[target];
  const Extent extent = {
      nodes[target].low.xyz, nodes[target].high.xyz, sum.x, sum.y, as_uint(sum.w), sum.z != 0};
  return extent;
}

// The children's planes along one axis, rounded outwards to 255ths of the node.
INLINE uint2 quantise(const float4 lows, const float4 highs, const float low, const float high) {
  const float size = high - low;
  // Where the scale would not be a normal number, each child takes the whole node.
  if (!(size > 0x1p-100f && size < 0x1p100f)) return (uint2)(0, 0xFFFFFFFFu);
  const float scale = 255 / size;
  const uint4 below = convert_uint4(clamp(floor((lows - low) * scale), 0.0f, 255.0f));
  const uint4 above = convert_uint4(clamp(ceil((highs - low) * scale), 0.0f, 255.0f));
  return (uint2)(below.x | below.y << 8 | below.z << 16 | below.w << 24,
                 above.x | above.y << 8 | above.z << 16 | above.w << 24);
}

INLINE uint relink(const uint link, const bool repeats) {
  return repeats ? link | REPEAT_BIT : link & ~REPEAT_BIT;
}

INLINE void fit_node(FIT_PARAMETERS, const uint index) {
  const uint4 links = nodes[index].children;
  const Extent a = child_extent(FIT_ARGUMENTS, links.x);
  const Extent b = child_extent(FIT_ARGUMENTS, links.y);
  const Extent c = child_extent(FIT_ARGUMENTS, links.z);
  const Extent d = child_extent(FIT_ARGUMENTS, links.w);
  const float3 low = fmin(fmin(a.low, b.low), fmin(c.low, d.low));
  const float3 high = fmax(fmax(a.high, b.high), fmax(c.high, d.high));
#define QUANTISE(k)                                      \
  quantise((float4)(a.low.k, b.low.k, c.low.k, d.low.k), \
           (float4)(a.high.k, b.high.k, c.high.k, d.high.k), low.k, high.k)
  const uint2 x = QUANTISE(x);
  const Node node = {(float4)(low, as_float(x.x)), (float4)(high, as_float(x.y)),
                     (uint4)(QUANTISE(y), QUANTISE(z)),
                     (uint4)(relink(links.x, a.repeats), relink(links.y, b.repeats),
                             relink(links.z, c.repeats), relink(links.w, d.repeats))};
  nodes[index] = node;

  const float node_area =
      a.node_area + b.node_area + c.node_area + d.node_area + box_area(low, high);
  const float primitive_area =
      a.primitive_area + b.primitive_area + c.primitive_area + d.primitive_area;
  const uint non_finite = a.non_finite + b.non_finite + c.non_finite + d.non_finite;
  const bool repeats = a.repeats && b.repeats && c.repeats && d.repeats;
  sums[index] = (float4)(node_area, primitive_area, repeats ? 1 : 0, as_float(non_finite));
  if (index == 0) {
    status->non_finite = non_finite;
    status->decay = node_area / primitive_area;
  }
}

// The host may not know the level's size, so its `items` stride over it.
kernel void fit_level(RANGE, const uint level, const uint items, FIT_PARAMETERS) {
  const uint size = status->level_size[level];
  FOR_EACH_ITEM (i) {
    for (uint k = i; k < size; k += items) fit_node(FIT_ARGUMENTS, level_start(status, level) + k);
  }
}

// One group fits the first `top_levels`, none of which has more nodes than it has work-items.
TILE_KERNEL void fit_top(RANGE, const uint top_levels, FIT_PARAMETERS) {
  uint start = level_start(status, top_levels);
  for (uint level = top_levels; level-- != 0;) {
    const uint size = status->level_size[level];
    start -= size;
    if (get_local_id(0) < size) fit_node(FIT_ARGUMENTS, start + get_local_id(0));
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
