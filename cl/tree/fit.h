// Fits the boxes of a linked tree from the leaves up, a level to a launch: no group waits for
// another. The same kernels refit it when the primitives have moved.
//
// The including file defines LEAF_PARAMETERS, the same as LEAF_ARGUMENTS, and
//   Extent leaf_extent(LEAF_PARAMETERS, uint first, uint size)
#pragma once

#include "tree/extent.h"

// `sums` has the rest of each node's Extent.
#define FIT_PARAMETERS \
  global Node *nodes, global float8 *sums, global Status *status, LEAF_PARAMETERS
#define FIT_ARGUMENTS nodes, sums, status, LEAF_ARGUMENTS

INLINE Extent child_extent(FIT_PARAMETERS, const uint link) {
  if (link == NO_CHILD) return empty_extent();
  const uint target = LINK_TARGET(link);
  if (LEAF_SIZE(link) != 0) {
    Extent extent = leaf_extent(LEAF_ARGUMENTS, target, LEAF_SIZE(link));
    extent.node_area = box_area(extent.low, extent.high);
    extent.count = LEAF_SIZE(link);
    return extent;
  }
  const float8 sum = sums[target];
  const Extent extent = {nodes[target].low.xyz,
                         nodes[target].high.xyz,
                         sum.s0,
                         sum.s1,
                         as_uint(sum.s2),
                         sum.s3 != 0,
                         sum.s4,
                         sum.s5};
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

INLINE void fit_node(global Node* nodes, global float8* sums, global Status* status,
                     const uint index, const Extent a, const Extent b, const Extent c,
                     const Extent d) {
  const uint4 links = nodes[index].children;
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
  const float count = a.count + b.count + c.count + d.count;
  const float cover = (box_area(a.low, a.high) + box_area(b.low, b.high) + box_area(c.low, c.high) +
                       box_area(d.low, d.high)) /
                      box_area(low, high);
  const float overlap =
      a.overlap + b.overlap + c.overlap + d.overlap + (isfinite(cover) ? count * cover : 0);
  sums[index] = (float8)(node_area, primitive_area, as_float(non_finite), repeats ? 1 : 0, count,
                         overlap, 0, 0);
  if (index == 0) {
    status->non_finite = non_finite;
    status->decay = node_area / primitive_area;
    status->overlap = overlap;
  }
}

// An Extent in local memory: a row for each member, so that no two work-items want one bank.
#define EXTENT_ROWS 12

INLINE void put_extent(local float* at, const Extent extent) {
  const float numbers[EXTENT_ROWS] = {
      extent.low.x,           extent.low.y,          extent.low.z,
      extent.high.x,          extent.high.y,         extent.high.z,
      extent.node_area,       extent.primitive_area, as_float(extent.non_finite),
      extent.repeats ? 1 : 0, extent.count,          extent.overlap};
#pragma unroll
  for (uint k = 0; k < EXTENT_ROWS; ++k) at[k * GROUP_SIZE] = numbers[k];
}

INLINE Extent get_extent(local const float* at) {
#define ROW(k) at[k * GROUP_SIZE]
  const Extent extent = {(float3)(ROW(0), ROW(1), ROW(2)),
                         (float3)(ROW(3), ROW(4), ROW(5)),
                         ROW(6),
                         ROW(7),
                         as_uint(ROW(8)),
                         ROW(9) != 0,
                         ROW(10),
                         ROW(11)};
#undef ROW
  return extent;
}

// The nodes that a group fits at once. On a GPU each child has a work-item, which keeps more loads
// in flight; in a group too small for that, each node has one. As in lib/tree/tree.cpp.
#define ROW_NODES (GROUP_SIZE >= 4 ? GROUP_SIZE / 4 : GROUP_SIZE)

// Fits nodes `first` and up, short of `end`.
INLINE void fit_row(FIT_PARAMETERS, const uint first, const uint end, local float* extents) {
  const uint me = get_local_id(0);
#if GROUP_SIZE >= 4
  if (first + me / 4 < end) {
    const uint link = ((global const uint*)&nodes[first + me / 4].children)[me % 4];
    put_extent(extents + me % 4 * ROW_NODES + me / 4, child_extent(FIT_ARGUMENTS, link));
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#define CHILD(k) get_extent(extents + k * ROW_NODES + me)
#else
#define CHILD(k) child_extent(FIT_ARGUMENTS, nodes[first + me].children.s##k)
#endif
  if (me < ROW_NODES && first + me < end) {
    fit_node(nodes, sums, status, first + me, CHILD(0), CHILD(1), CHILD(2), CHILD(3));
  }
#undef CHILD
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Fits levels `lowest` up to `highest`: several only where one tile does them all. The host may not
// know a level's size, so the `tiles` stride over it.
TILE_KERNEL void fit_levels(RANGE, const uint lowest, const uint highest, const uint tiles,
                            FIT_PARAMETERS) {
  local float extents[EXTENT_ROWS * GROUP_SIZE];
  uint end = level_start(status, lowest + 1);
  uint level = lowest;
  do {
    const uint start = end - status->level_size[level];
    uint first = start + TILE * ROW_NODES;
    do {
      fit_row(FIT_ARGUMENTS, first, end, extents);
      first += tiles * ROW_NODES;
    } while (first < end);
    end = start;
  } while (level-- != highest);
}
