// Fits the treelets of tree/treelet.h, each in the local memory of one group.
//
// Besides what tree/fit.h needs, the including file defines marked_box() and leaf_repeats().
#pragma once

#include "tree/fit.h"
#include "tree/treelet.h"

// A treelet in local memory, with the two halves of marked_box() for each primitive. A node, once
// fitted, overwrites the entry of its first primitive, with whether it repeats in place of the
// area.
typedef struct {
  float4 lows[TREELET_SIZE];
  float4 highs[TREELET_SIZE];
} Places;

// The primitives that a work-item loads at once, before it knows where its treelet starts and ends.
#define ABREAST (DEVICE_CPU ? 0 : 7)

INLINE void put_box(local Places* places, const uint place, const float8 box) {
  places->lows[place] = box.lo;
  places->highs[place] = box.hi;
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
  local const float4* entry = places->lows + first;
  float4 low;
  do {
    low = entry[0];
    const float4 high = entry[TREELET_SIZE];
    child.low = fmin(child.low, low.xyz);
    child.high = fmax(child.high, high.xyz);
    total->primitive_area += high.w;
    non_finite += low.x == INFINITY;
  } while (++entry != places->lows + end);
  const bool alike = first == 0 || places->lows[first - 1].w == low.w;
  child.repeats = non_finite == end - first ||
                  (alike && leaf_repeats(LEAF_ARGUMENTS, start + first, end - first));
  total->node_area += box_area(child.low, child.high);
  total->non_finite += non_finite;
  return child;
}

INLINE void complete_child(local const Places* places, const uint leaf_size, const uint first,
                           const uint end, Extent* child) {
  if (end - first <= leaf_size) return;
  const float4 high = places->highs[first];
  child->low = places->lows[first].xyz;
  child->high = high.xyz;
  child->repeats = high.w != 0;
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
// `early` is its node in the last round, which is mostly the only one.
INLINE Turn take_turn(global const Node* nodes, global const TreeletNode* listed,
                      const TreeletNode early, const uint end) {
  const uint me = get_local_id(0);
  Turn turn = {MISS};
  const uint first = sub_sat(end, (uint)GROUP_SIZE);
  if (end != 0) {
    turn.lowest = listed[end - 1].level;
    turn.highest = listed[first].level;
  }
  if (first + me >= end) return turn;
  const TreeletNode node = first == 0 ? early : listed[first + me];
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
      vstore3(whole.low, 0, (local float*)(places->lows + turn.first));
      places->highs[turn.first] = (float4)(whole.high, whole.repeats ? 1 : 0);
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
TILE_KERNEL void fit_treelets(RANGE, const uint count, const uint leaf_size,
                              global const Treelet* restrict treelets,
                              global const TreeletNode* restrict treelet_nodes, FIT_PARAMETERS) {
  local Places places;
  const uint me = get_local_id(0);
  const Treelet treelet = treelets[TILE];
  const uint start = TILE * TREELET_STEP;
  global const TreeletNode* listed = treelet_nodes + TILE * TREELET_NODES;
  const TreeletNode early = listed[me];
#if ABREAST
  float8 loaded[ABREAST];
#pragma unroll
  for (uint k = 0; k < ABREAST; ++k)
    loaded[k] = marked_box(LEAF_ARGUMENTS, min(start + k * GROUP_SIZE + me, count - 1));
#pragma unroll
  for (uint k = 0; k < ABREAST; ++k) put_box(&places, k * GROUP_SIZE + me, loaded[k]);
#endif
  uint end = treelet.node_count;
  Turn turn = take_turn(nodes, listed, early, end);
  // A CPU starts one primitive early, which shows whether the treelet's first repeats the one
  // before.
  const uint rest = ABREAST ? ABREAST * GROUP_SIZE : sub_sat(TREELET_SIZE - treelet.skipped, 1u);
  for (uint place = rest + me; place < treelet.end; place += GROUP_SIZE) {
    put_box(&places, place, marked_box(LEAF_ARGUMENTS, start + place));
  }

  Extent total = empty_extent();
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    fit_in_turn(FIT_ARGUMENTS, turn, start, leaf_size, &places, &total);
    end = sub_sat(end, (uint)GROUP_SIZE);
    if (end != 0) turn = take_turn(nodes, listed, early, end);
  } while (end != 0);

  barrier(CLK_LOCAL_MEM_FENCE);
  local float4* totals = places.lows;
  float4 sum = (float4)(total.node_area, total.primitive_area, total.non_finite, total.overlap);
  totals[me] = sum;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (me < 8) {
#pragma unroll
    for (uint k = 8; k < GROUP_SIZE; k += 8) sum += totals[me + k];
    totals[me] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me != 0 || treelet.node_count == 0) return;
  for (uint k = 1; k < min(8, GROUP_SIZE); ++k) sum += totals[k];
  global float* first = (global float*)(sums + turn.index);
  vstore3((float3)(sum.xy, as_float((uint)sum.z)), 0, first);
  first[5] = sum.w;
}
