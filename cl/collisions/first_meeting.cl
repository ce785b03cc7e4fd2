// Seeks the triangles of a couple that meet at the least place: see place_of(). A group dives from
// one item of the front, depth first and into the boxes that start first. What it finds prunes the
// boxes of all the couple's items. It leaves the last word to collisions/leaves.cl, and what it has
// not reached to the next front.
#include "collisions/front.h"
#include "geometry/parting.h"

#define MOST_PENDING (128 + 16 * GROUP_SIZE)

// The lowest bit of a pending pair's start says that it is two leaves.
typedef struct {
  uint a, b;
  uint start;
} Pending;

INLINE bool starts_after(const uint start, const uint place) { return (start & ~1u) > place; }

// No triangle in a box has a lower place.
INLINE uint4 starts_of(const Boxes* boxes, const float padding) {
  const Shadows shadows = shadows_along(boxes, (float3)(1, 0, 0));
  const float4 x = fmax(shadows.middle - shadows.radius - padding, -INFINITY);
  return (uint4)(ordered_bits(x.x), ordered_bits(x.y), ordered_bits(x.z), ordered_bits(x.w));
}

// Puts the `pairs` of children in order, with the one that starts first at the end.
INLINE void push_children(const Opened* a, const Opened* b, uint pairs, local Pending* to) {
  const float padding = padding_for(a->boxes.reach + b->boxes.reach);
  const uint4 a_starts = starts_of(&a->boxes, padding);
  const uint4 b_starts = starts_of(&b->boxes, padding);
  const uint of_leaves = pairs_of_leaves(a, b);
  for (uint count = 0; pairs != 0; ++count) {
    const uint bit = 31 - clz(pairs);
    pairs ^= 1u << bit;
    const uint2 boxes = children_at(a, b, bit);
    const uint start = max(LANE(a_starts, bit / 4), LANE(b_starts, bit % 4));
    const Pending own = {boxes.x, boxes.y, (start & ~1u) | (of_leaves >> bit & 1)};
    uint at = count;
    for (; at != 0 && to[at - 1].start < start; --at) to[at] = to[at - 1];
    to[at] = own;
  }
}

INLINE uint pairs_before(COUPLE_PARAMETERS, const Opened* a, const Opened* b, const uint place) {
  const float padding = padding_for(a->boxes.reach + b->boxes.reach);
  return pairs_with_triangles(COUPLE_ARGUMENTS, a, b, true) &
         pairs_of(starts_of(&a->boxes, padding) <= place, starts_of(&b->boxes, padding) <= place) &
         ~pairs_apart(&a->boxes, &b->boxes, false);
}

// Whether two leaves may have triangles that meet, and not after `place`, which it lowers.
INLINE bool leaves_may_meet(COUPLE_PARAMETERS, const uint4 item, uint* place) {
  bool may = false;
  FOR_EACH_SLOT(b_slot, item.z) {
    const Triangle u = second_triangle(COUPLE_ARGUMENTS, item.x, b_slot);
    if (!takes_part(b_masks, b_mask, u)) continue;
    FOR_EACH_SLOT(a_slot, item.y) {
      const Triangle t = first_triangle(COUPLE_ARGUMENTS, item.x, a_slot);
      if (!boxes_meet(t, u) || place_of(t, u) > *place || surely_apart(t, u) ||
          !takes_part(a_masks, a_mask, t)) {
        continue;
      }
      may = true;
      if (surely_meet(t, u)) *place = place_of(t, u);
    }
  }
  return may;
}

INLINE void hand_on(FRONT_PARAMETERS, const Level level, const uint4 item) {
  uint2 to = take_room(FRONT_ARGUMENTS, level, ~item.w & 1, item.w & 1);
  put_item(FRONT_ARGUMENTS, &to, item.w & 1, item);
}

// In each of up to `steps` steps, each work-item takes one pending pair.
TILE_KERNEL void dive_to_first_meeting(RANGE, FRONT_PARAMETERS, global uint* places,
                                       const uint steps) {
  local Pending pending[MOST_PENDING];
  local uint counts[GROUP_SIZE];
  local uint least;
  const uint lane = get_local_id(0);
  const Level level = level_of(FRONT_ARGUMENTS);
  const uint4 root = item_at(front, first + TILE);
  if (lane == 0) {
    const Pending start = {root.y, root.z, root.w};
    pending[0] = start;
    least = atomic_or(places + root.x, 0);
  }
  uint top = 1;
  uint step = 0;
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    const Pending own = pending[top - 1 - min(lane, top - 1)];
    const uint4 item = (uint4)(root.x, own.a, own.b, own.start);
    uint place = least;
    const bool counts_still = lane < top && !starts_after(own.start, place);
    const bool listed =
        counts_still && (own.start & 1) != 0 && leaves_may_meet(COUPLE_ARGUMENTS, item, &place);
    Opened a;
    Opened b;
    uint pairs = 0;
    if (counts_still && (own.start & 1) == 0) {
      open_item(COUPLE_ARGUMENTS, item, &a, &b);
      pairs = pairs_before(COUPLE_ARGUMENTS, &a, &b, place);
    }
    counts[lane] = popcount(pairs);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (listed) {
      atomic_min(&least, min(place, atomic_min(places + root.x, place)));
      hand_on(FRONT_ARGUMENTS, level, item);
    }
    top -= min(top, (uint)GROUP_SIZE);
    uint below = top;
    uint all = top;
    for (uint k = 0; k < GROUP_SIZE; ++k) {
      below += k > lane ? counts[k] : 0;
      all += counts[k];
    }
    if (all <= MOST_PENDING) {
      if (pairs != 0) push_children(&a, &b, pairs, pending + below);
      top = all;
    } else if (pairs != 0) {
      append_pairs(FRONT_ARGUMENTS, level, root.x, &a, &b, pairs, 0, 0);
    }
  } while ((++step < steps) & (top != 0));
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint k = lane; k < top; k += GROUP_SIZE) {
    const Pending own = pending[k];
    if (starts_after(own.start, least)) continue;
    hand_on(FRONT_ARGUMENTS, level, (uint4)(root.x, own.a, own.b, own.start));
  }
}
