// Fits the treelets of tree/treelet.h, each in the local memory of one group.
//
// Besides what tree/fit.h needs, the including file defines marked_box() and leaf_repeats().
#pragma once

#include "tree/fit.h"
#include "tree/treelet.h"

// A treelet in local memory, with an entry for each primitive. A node, once fitted, overwrites the
// entry of its first primitive.
typedef struct {
  float boxes[6 * TREELET_SIZE];
  float marks[TREELET_SIZE];
  uchar repeats[TREELET_SIZE];
} Places;

#define AT(row, place) places->boxes[(row)*TREELET_SIZE + (place)]

// The primitives that a work-item loads at once.
#ifndef ABREAST
#define ABREAST (DEVICE_CPU ? 1 : 6)
#endif

INLINE void put_box(local Places* places, const uint place, const float3 low, const float3 high) {
  AT(0, place) = low.x;
  AT(1, place) = low.y;
  AT(2, place) = low.z;
  AT(3, place) = high.x;
  AT(4, place) = high.y;
  AT(5, place) = high.z;
}

INLINE Extent get_box(local const Places* places, const uint place) {
  Extent extent = empty_extent();
  extent.low = (float3)(AT(0, place), AT(1, place), AT(2, place));
  extent.high = (float3)(AT(3, place), AT(4, place), AT(5, place));
  return extent;
}

// The extent of a child. For a leaf, the areas and the non-finite count go to `total` instead. For
// a node only the count is set, and complete_child() does the rest once that node is fitted.
INLINE Extent child_in_treelet(LEAF_PARAMETERS, local const Places* places, const uint start,
                               const uint leaf_size, const uint first, const uint end,
                               Extent* total) {
  Extent child = empty_extent();
  child.count = end - first;
  if (first == end || end - first > leaf_size) return child;
  uint non_finite = 0;
  ROLLED
  for (uint place = first; place < end; ++place) {
    const Extent one = get_box(places, place);
    child.low = fmin(child.low, one.low);
    child.high = fmax(child.high, one.high);
    const float3 size = one.high - one.low;
    if (size.x >= 0) {
      total->primitive_area += fma(size.x, size.y + size.z, size.y * size.z);
    } else {
      ++non_finite;
    }
  }
  const bool alike = first == 0 || places->marks[first - 1] == places->marks[end - 1];
  child.repeats = non_finite == end - first ||
                  (alike && leaf_repeats(LEAF_ARGUMENTS, start + first, end - first));
  total->node_area += box_area(child.low, child.high);
  total->non_finite += non_finite;
  return child;
}

INLINE void complete_child(local const Places* places, const uint leaf_size, const uint first,
                           const uint end, Extent* child) {
  if (end - first <= leaf_size) return;
  const Extent fitted = get_box(places, first);
  child->low = fitted.low;
  child->high = fitted.high;
  child->repeats = places->repeats[first];
}

// The node that a work-item fits in one round, and the range of levels of that round's nodes.
typedef struct {
  uint index;  // MISS for none.
  uint first;
  uint4 ends;
  uint4 links;
  uint level;
  bool is_root;
  uint lowest;
  uint highest;
} Turn;

// Loads this work-item's node for the round that fits the last GROUP_SIZE nodes before `end`.
INLINE Turn take_turn(global const Node* nodes, global const TreeletNode* listed, const uint end) {
  Turn turn = {MISS};
  const uint first = sub_sat(end, (uint)GROUP_SIZE);
  if (end != 0) {
    turn.lowest = listed[end - 1].level;
    turn.highest = listed[first].level;
  }
  if (first + get_local_id(0) >= end) return turn;
  const TreeletNode node = listed[first + get_local_id(0)];
  turn.index = node.index;
  turn.first = node.first;
  turn.ends = convert_uint4(node.ends);
  turn.links = nodes[node.index].children;
  turn.level = node.level;
  turn.is_root = node.is_root;
  return turn;
}

#define EACH_CHILD(DO)           \
  DO(a, turn.first, turn.ends.x) \
  DO(b, turn.ends.x, turn.ends.y) DO(c, turn.ends.y, turn.ends.z) DO(d, turn.ends.z, turn.ends.w)

INLINE void fit_in_turn(FIT_PARAMETERS, const Turn turn, const uint start, const uint leaf_size,
                        local Places* places, Extent* total) {
#define BEGIN_CHILD(child, first, end) \
  Extent child = child_in_treelet(LEAF_ARGUMENTS, places, start, leaf_size, first, end, total);
  EACH_CHILD(BEGIN_CHILD)
  uint level = turn.lowest;
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (turn.index != MISS && turn.level == level) {
#define COMPLETE_CHILD(child, first, end) complete_child(places, leaf_size, first, end, &child);
      EACH_CHILD(COMPLETE_CHILD)
      const Extent whole = join_extents(join_extents(a, b), join_extents(c, d));
      put_box(places, turn.first, whole.low, whole.high);
      places->repeats[turn.first] = whole.repeats;
    }
  } while (level-- != turn.highest);
  if (turn.index == MISS) return;
  Extent whole = fit_node(nodes + turn.index, turn.links, a, b, c, d);
  total->node_area += whole.node_area;
  total->overlap += whole.overlap;
  whole.node_area = whole.overlap = 0;
  if (turn.is_root) sums[turn.index] = sums_of(whole);
}

// Only the whole tree's areas and overlap are used, so a treelet's sums all go to its first node.
TILE_KERNEL void fit_treelets(RANGE, const uint leaf_size, global const Treelet* restrict treelets,
                              global const TreeletNode* restrict treelet_nodes, FIT_PARAMETERS) {
  local Places places;
  const uint me = get_local_id(0);
  const Treelet treelet = treelets[TILE];
  const uint start = TILE * TREELET_STEP;
  global const TreeletNode* listed = treelet_nodes + TILE * TREELET_NODES;
  uint end = treelet.node_count;
  Turn turn = take_turn(nodes, listed, end);
  // Loading starts one primitive early, to see whether the treelet's first repeats the one before.
  for (uint place = sub_sat(TREELET_SIZE - treelet.skipped, 1u) + me;
#if PROBE
       leaf_size < 512 &&
#endif
       place < treelet.end;
       place += ABREAST * GROUP_SIZE) {
    float8 loaded[ABREAST];
#pragma unroll
    for (uint k = 0; k < ABREAST; ++k) {
      loaded[k] = marked_box(LEAF_ARGUMENTS, start + min(place + k * GROUP_SIZE, treelet.end - 1));
    }
#pragma unroll
    for (uint k = 0; k < ABREAST; ++k) {
      if (place + k * GROUP_SIZE >= treelet.end) break;
      put_box(&places, place + k * GROUP_SIZE, loaded[k].s012, loaded[k].s345);
      places.marks[place + k * GROUP_SIZE] = loaded[k].s6;
    }
  }

#if PROBE
  if (leaf_size & 256) return;
#define leaf_size (leaf_size & 255)
#endif
  Extent total = empty_extent();
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    fit_in_turn(FIT_ARGUMENTS, turn, start, leaf_size, &places, &total);
    end = sub_sat(end, (uint)GROUP_SIZE);
    if (end != 0) turn = take_turn(nodes, listed, end);
  } while (end != 0);

  barrier(CLK_LOCAL_MEM_FENCE);
  local float* totals = places.boxes;
  vstore4((float4)(total.node_area, total.primitive_area, total.non_finite, total.overlap), me,
          totals);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (me != 0 || treelet.node_count == 0) return;
  float4 sum = 0;
  for (uint k = 0; k < min(treelet.node_count, (uint)GROUP_SIZE); ++k) sum += vload4(k, totals);
  global float* first = (global float*)(sums + turn.index);
  vstore3((float3)(sum.xy, as_float((uint)sum.z)), 0, first);
  first[5] = sum.w;
}
