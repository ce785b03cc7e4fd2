// Fits the boxes of a linked tree from the leaves up, a wide level to a launch: no group waits for
// another. The same kernels refit it when the primitives have moved.
//
// The including file defines LEAF_PARAMETERS, the same as LEAF_ARGUMENTS, and
//   Extent leaf_extent(LEAF_PARAMETERS, uint first, uint size)
#pragma once

#include "tree/extent.h"
#include "tree/quantise.h"

// `sums` holds the members of each node's Extent other than its box.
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

INLINE uint relink(const uint link, const bool repeats) {
  return repeats ? link | REPEAT_BIT : link & ~REPEAT_BIT;
}

// Writes a node, and returns its extent.
INLINE Extent fit_node(global Node* node, const uint4 links, const Extent a, const Extent b,
                       const Extent c, const Extent d) {
  Extent whole = join_extents(join_extents(a, b), join_extents(c, d));
#define QUANTISE(k)                                      \
  quantise((float4)(a.low.k, b.low.k, c.low.k, d.low.k), \
           (float4)(a.high.k, b.high.k, c.high.k, d.high.k), whole.low.k, whole.high.k)
  const uint2 x = QUANTISE(x);
  const Node fitted = {(float4)(whole.low, as_float(x.x)), (float4)(whole.high, as_float(x.y)),
                       (uint4)(QUANTISE(y), QUANTISE(z)),
                       (uint4)(relink(links.x, a.repeats), relink(links.y, b.repeats),
                               relink(links.z, c.repeats), relink(links.w, d.repeats))};
  *node = fitted;

  const float area = box_area(whole.low, whole.high);
  const float cover = (box_area(a.low, a.high) + box_area(b.low, b.high) + box_area(c.low, c.high) +
                       box_area(d.low, d.high)) /
                      area;
  whole.node_area += area;
  whole.overlap += isfinite(cover) ? whole.count * cover : 0;
  return whole;
}

INLINE float8 sums_of(const Extent extent) {
  return (float8)(extent.node_area, extent.primitive_area, as_float(extent.non_finite),
                  extent.repeats ? 1 : 0, extent.count, extent.overlap, 0, 0);
}

// An Extent in local memory has a row for each member, which avoids bank conflicts.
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

// The node at `place` in level order: among all nodes, or with `tops` among those above the
// treelets.
#define LISTED(place) (tops ? tops[place] : (place))

// Fits up to ROW_NODES nodes, at the places from `first` to before `end`.
INLINE void fit_row(FIT_PARAMETERS, global const uint* tops, const uint first, const uint end,
                    local float* extents) {
  const uint me = get_local_id(0);
#if GROUP_SIZE >= 4
  if (first + me / 4 < end) {
    const uint link = ((global const uint*)&nodes[LISTED(first + me / 4)].children)[me % 4];
    put_extent(extents + me % 4 * ROW_NODES + me / 4, child_extent(FIT_ARGUMENTS, link));
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#define CHILD(k) get_extent(extents + k * ROW_NODES + me)
#else
#define CHILD(k) child_extent(FIT_ARGUMENTS, nodes[index].children.s##k)
#endif
  if (me < ROW_NODES && first + me < end) {
    const uint index = LISTED(first + me);
    const Extent whole =
        fit_node(nodes + index, nodes[index].children, CHILD(0), CHILD(1), CHILD(2), CHILD(3));
    sums[index] = sums_of(whole);
    if (index == 0) {
      status->non_finite = whole.non_finite;
      status->decay = whole.node_area / whole.primitive_area;
      status->overlap = whole.overlap;
      vstore3(whole.low, 0, status->root);
      vstore3(whole.high, 1, status->root);
    }
  }
#undef CHILD
#if GROUP_SIZE > 1
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

// Fits levels `lowest` up to `highest`. These may differ only if there is one tile, since
// work-groups cannot wait for each other. The host may not know a level's size, so the `tiles`
// stride over it.
TILE_KERNEL void fit_levels(RANGE, const uint lowest, const uint highest, const uint tiles,
                            global const uint* tops, FIT_PARAMETERS) {
  local float extents[EXTENT_ROWS * GROUP_SIZE];
  global const uint* sizes = tops ? status->top_size : status->level_size;
  uint end = level_start(sizes, lowest + 1);
  uint level = lowest;
  do {
    const uint start = end - sizes[level];
    uint first = start + TILE * ROW_NODES;
    do {
      fit_row(FIT_ARGUMENTS, tops, first, end, extents);
      first += tiles * ROW_NODES;
    } while (first < end);
    end = start;
  } while (level-- != highest);
}
