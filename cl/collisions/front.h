// The front: a list of pairs of boxes that may matter, of any number of couples. A step replaces
// each with the pairs of its children that may.
#pragma once

#include "collisions/boxes.h"
#include "collisions/couple.h"

// An item of the front is the couple, the two boxes, and the bits of their least distance or
// place. A box is a node's number or, for a leaf, LEAF_BOX plus 4 times its parent's plus its place
// there. An item of `leaves` has two links instead.
#define LEAF_BOX 0x80000000u

#define FRONT_PARAMETERS                                                                      \
  COUPLE_PARAMETERS, global const uint4 *restrict front, const uint first, const uint ahead,  \
      LIST_PARAMETERS(uint4, next), LIST_PARAMETERS(uint4, leaves), const uint leaves_before, \
      COUNT_PARAMETERS
#define FRONT_ARGUMENTS                                                                       \
  COUPLE_ARGUMENTS, front, first, ahead, next, next_room, leaves, leaves_room, leaves_before, \
      counters, counter

typedef struct {
  uint count;   // No item from this one on is in the front.
  uint leaves;  // Where this launch's start.
} Level;

// A launch may be `ahead` of the host by some others, whose counts come before its own. It does
// nothing if the last of those has overflowed a list, so that one's front is kept.
INLINE Level level_of(FRONT_PARAMETERS) {
  Level level = {MISS, leaves_before};
  for (uint at = counter - 2 * ahead; at < counter; at += 2) {
    level.count = counters[at];
    level.leaves += counters[at + 1];
  }
  if (ahead != 0 && (level.count > next_room || level.leaves > leaves_room)) level.count = 0;
  return level;
}

// One tree's half of an item.
typedef struct {
  Boxes boxes;
  uint node;
} Opened;

// Without a front, each couple starts at its roots.
INLINE uint4 item_at(global const uint4* restrict front, const uint i) {
  return front ? front[i] : (uint4)(i, 0, 0, 0);
}

INLINE Opened open_box(global const uint4* nodes, const Member member, const uint box,
                       const bool whole) {
  const uint node = box >= LEAF_BOX ? (box - LEAF_BOX) / 4 : box;
  Opened opened = {boxes_of(nodes + member.nodes, member.oriented, node, whole), node};
  if (box >= LEAF_BOX) {
    opened.boxes.links = (uint4)(0, 1, 2, 3) == box % 4 ? opened.boxes.links : NO_CHILD;
  }
  return opened;
}

INLINE float3 lengths_of(const Boxes* boxes) {
  return boxes->sides *
         (float3)(sum_of(fabs(boxes->x)), sum_of(fabs(boxes->y)), sum_of(fabs(boxes->z)));
}

INLINE float3 longest_axis(const Boxes* boxes) {
  const float3 l = lengths_of(boxes);
  return l.x >= l.y && l.x >= l.z ? boxes->x : l.y >= l.z ? boxes->y : boxes->z;
}

INLINE Opened open_second(COUPLE_PARAMETERS, const uint4 item, const bool whole) {
  global const Couple* couple = couples + item.x;
  Opened b = open_box(b_nodes, couple->b, item.z, whole);
  map_boxes(&b.boxes, vload3(0, couple->box_map[0]), vload3(0, couple->box_map[1]),
            vload3(0, couple->box_map[2]), vload3(0, couple->box_map[3]));
  return b;
}

// Opens both boxes of an item, but for a node that is much smaller than the other.
INLINE void open_item(COUPLE_PARAMETERS, const uint4 item, Opened* a, Opened* b) {
  *a = open_box(a_nodes, couples[item.x].a, item.y, false);
  *b = open_second(COUPLE_ARGUMENTS, item, false);
  if ((item.y | item.z) >= LEAF_BOX) return;
  const float a_size = sum_of(lengths_of(&a->boxes));
  const float b_size = sum_of(lengths_of(&b->boxes));
  if (3 * a_size < b_size) {
    *a = open_box(a_nodes, couples[item.x].a, item.y, true);
  } else if (3 * b_size < a_size) {
    *b = open_second(COUPLE_ARGUMENTS, item, true);
  }
}

// For each child of the first, its gaps to the children of the second.
typedef struct {
  float4 x, y, z, w;
} PairGaps;

INLINE void widen_along(PairGaps* gaps, const Boxes* a, const Boxes* b, const float3 axis) {
  const float3 way = direction_of(axis);
  const Shadows first = shadows_along(a, way);
  const Shadows second = shadows_along(b, way);
#define WIDEN(k) gaps->k = fmax(gaps->k, gaps_to(second, first.middle.k, first.radius.k))
  WIDEN(x);
  WIDEN(y);
  WIDEN(z);
  WIDEN(w);
#undef WIDEN
}

INLINE void widen_along_faces(PairGaps* gaps, const Boxes* a, const Boxes* b, const Boxes* of) {
  widen_along(gaps, a, b, cross3(of->x, of->y));
  widen_along(gaps, a, b, cross3(of->y, of->z));
  widen_along(gaps, a, b, cross3(of->z, of->x));
}

// Of the nine axes across two edges, only that across the longest ones is worth its cost.
INLINE PairGaps gaps_between(const Boxes* a, const Boxes* b, const bool same_axes) {
  PairGaps gaps = {(float4)0, (float4)0, (float4)0, (float4)0};
  widen_along_faces(&gaps, a, b, a);
  if (same_axes) return gaps;
  widen_along_faces(&gaps, a, b, b);
  widen_along(&gaps, a, b, cross3(longest_axis(a), longest_axis(b)));
  return gaps;
}

INLINE uint bits_of_lanes(const int4 flags) {
  const int4 bits = flags & (int4)(1, 2, 4, 8);
  return bits.x | bits.y | bits.z | bits.w;
}

// Bit 4 i + j stands for child i of the first and child j of the second.
INLINE uint pairs_of(const int4 first, const int4 second) {
  const int4 rows = first & (int4)(1, 0x10, 0x100, 0x1000);
  return (rows.x | rows.y | rows.z | rows.w) * bits_of_lanes(second);
}

INLINE uint pairs_beyond(const PairGaps* gaps, const float limit) {
  return bits_of_lanes(gaps->x > limit) | bits_of_lanes(gaps->y > limit) << 4 |
         bits_of_lanes(gaps->z > limit) << 8 | bits_of_lanes(gaps->w > limit) << 12;
}

INLINE uint pairs_apart(const Boxes* a, const Boxes* b, const bool same_axes) {
  const PairGaps gaps = gaps_between(a, b, same_axes);
  return pairs_beyond(&gaps, padding_for(a->reach + b->reach));
}

#define LANE(v, k) ((k) < 2 ? ((k) == 0 ? (v).x : (v).y) : (k) == 2 ? (v).z : (v).w)

INLINE int4 are_leaves(const uint4 links) { return LEAF_SIZE(links) != 0; }

INLINE uint pairs_of_leaves(const Opened* a, const Opened* b) {
  return pairs_of(are_leaves(a->boxes.links), are_leaves(b->boxes.links));
}

// The middle of the item for one pair of children.
INLINE uint2 children_at(const Opened* a, const Opened* b, const uint bit) {
  const uint2 links = (uint2)(LANE(a->boxes.links, bit / 4), LANE(b->boxes.links, bit % 4));
  if (!is_node(links.x) && !is_node(links.y)) return links;
  return (uint2)(is_node(links.x) ? LINK_TARGET(links.x) : LEAF_BOX + 4 * a->node + bit / 4,
                 is_node(links.y) ? LINK_TARGET(links.y) : LEAF_BOX + 4 * b->node + bit % 4);
}

// Takes room for items in the next front and in the leaves, and returns where they go.
INLINE uint2 take_room(FRONT_PARAMETERS, const Level level, const uint boxes, const uint links) {
  return (uint2)(boxes != 0 ? atomic_add(counters + counter, boxes) : 0,
                 links != 0 ? level.leaves + atomic_add(counters + counter + 1, links) : 0);
}

INLINE void put_item(FRONT_PARAMETERS, uint2* to, const bool of_leaves, const uint4 item) {
  if (of_leaves) {
    if (to->y < leaves_room) leaves[to->y] = item;
    ++to->y;
  } else {
    if (to->x < next_room) next[to->x] = item;
    ++to->x;
  }
}

// Appends the `pairs` of children to the next front, or to the leaves. `gaps` may be null.
INLINE void append_pairs(FRONT_PARAMETERS, const Level level, const uint couple, const Opened* a,
                         const Opened* b, uint pairs, const PairGaps* gaps, const float padding) {
  const uint of_leaves = pairs & pairs_of_leaves(a, b);
  uint2 to = take_room(FRONT_ARGUMENTS, level, popcount(pairs ^ of_leaves), popcount(of_leaves));
  while (pairs != 0) {
    const uint bit = 31 - clz(pairs);
    pairs ^= 1u << bit;
    const float4 row = gaps ? LANE(*gaps, bit / 4) : 0;
    const uint least = as_uint(fmax(LANE(row, bit % 4) - padding, 0.0f));
    put_item(FRONT_ARGUMENTS, &to, of_leaves >> bit & 1,
             (uint4)(couple, children_at(a, b, bit), least));
  }
}

// Where only the first of equal answers counts, triangles that repeat an earlier one are skipped,
// unless that one may be hidden.
INLINE uint pairs_with_triangles(COUPLE_PARAMETERS, const Opened* a, const Opened* b,
                                 const bool only_first) {
  return pairs_of(a->boxes.links < (only_first && !a_masks ? REPEAT_BIT : NO_CHILD),
                  b->boxes.links < (only_first && !b_masks ? REPEAT_BIT : NO_CHILD));
}
