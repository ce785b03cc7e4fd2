// One step down two trees at once. The front is a list of pairs of boxes that may matter, of any
// number of couples, and a step replaces each with the pairs of its children that may.
//
// A search for the nearest triangles shares one shrinking bound within each couple (after Fan et
// al. 2024). Its answer does not depend on when the bound shrinks.
#include "collisions/boxes.h"
#include "collisions/couple.h"
#include "geometry/triangle_distance.h"
#include "primitives/ordered.h"

// An item of the front is the couple, the two boxes, and the bits of their least distance. A box is
// a node's number or, for a leaf, LEAF_BOX plus 4 times its parent's plus its place there. An item
// of `leaves` has two links instead.
#define LEAF_BOX 0x80000000u

#define FRONT_PARAMETERS                                                                      \
  COUPLE_PARAMETERS, global const uint4 *restrict front, const uint first, const uint stride, \
      LIST_PARAMETERS(uint4, next), LIST_PARAMETERS(uint4, leaves), const uint leaves_before, \
      COUNT_PARAMETERS
#define FRONT_ARGUMENTS                                                                        \
  COUPLE_ARGUMENTS, front, first, stride, next, next_room, leaves, leaves_room, leaves_before, \
      counters, counter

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

#define LANE(v, k) ((k) < 2 ? ((k) == 0 ? (v).x : (v).y) : (k) == 2 ? (v).z : (v).w)

INLINE int4 are_leaves(const uint4 links) { return LEAF_SIZE(links) != 0; }

// Appends the `pairs` of children to the next front, or to the leaves. `gaps` may be null.
INLINE void append_pairs(FRONT_PARAMETERS, const uint couple, const Opened* a, const Opened* b,
                         uint pairs, const PairGaps* gaps, const float padding) {
  const uint of_leaves = pairs & pairs_of(are_leaves(a->boxes.links), are_leaves(b->boxes.links));
  uint to_next =
      pairs != of_leaves ? atomic_add(counters + counter, popcount(pairs ^ of_leaves)) : 0;
  uint to_leaves =
      of_leaves != 0 ? leaves_before + atomic_add(counters + counter + 1, popcount(of_leaves)) : 0;
  while (pairs != 0) {
    const uint bit = 31 - clz(pairs);
    const uint i = bit / 4;
    const uint j = bit % 4;
    pairs ^= 1u << bit;
    const uint a_link = LANE(a->boxes.links, i);
    const uint b_link = LANE(b->boxes.links, j);
    const float4 row = gaps ? LANE(*gaps, i) : 0;
    const uint least = as_uint(fmax(LANE(row, j) - padding, 0.0f));
    if ((of_leaves >> bit & 1) != 0) {
      if (to_leaves < leaves_room) leaves[to_leaves] = (uint4)(couple, a_link, b_link, least);
      ++to_leaves;
    } else {
      const uint a_box = is_node(a_link) ? LINK_TARGET(a_link) : LEAF_BOX + 4 * a->node + i;
      const uint b_box = is_node(b_link) ? LINK_TARGET(b_link) : LEAF_BOX + 4 * b->node + j;
      if (to_next < next_room) next[to_next] = (uint4)(couple, a_box, b_box, least);
      ++to_next;
    }
  }
}

// Where only the first of equal answers counts, triangles that repeat an earlier one are skipped,
// unless that one may be hidden.
INLINE uint pairs_with_triangles(COUPLE_PARAMETERS, const Opened* a, const Opened* b,
                                 const bool only_first) {
  return pairs_of(a->boxes.links < (only_first && !a_masks ? REPEAT_BIT : NO_CHILD),
                  b->boxes.links < (only_first && !b_masks ? REPEAT_BIT : NO_CHILD));
}

INLINE int4 start_before(const Boxes* boxes, const float x) {
  const Shadows shadows = shadows_along(boxes, (float3)(1, 0, 0));
  return !(shadows.middle - shadows.radius > x);
}

// Keeps the boxes that meet. `within` says that each couple is one mesh, whose pairs count once.
// With `places`, boxes that start beyond their couple's are dropped: see place_of() in leaves.cl.
kernel void advance_meeting_boxes(RANGE, FRONT_PARAMETERS, const uint within, const uint only_first,
                                  global const uint* restrict places) {
  FOR_EACH_ITEM (i) {
    const uint4 item = item_at(front, first + i * stride);
    Opened a;
    Opened b;
    open_item(COUPLE_ARGUMENTS, item, &a, &b);
    const PairGaps gaps = gaps_between(&a.boxes, &b.boxes, within && !couples[item.x].a.oriented);
    const float padding = padding_for(a.boxes.reach + b.boxes.reach);
    uint pairs =
        pairs_with_triangles(COUPLE_ARGUMENTS, &a, &b, only_first) & ~pairs_beyond(&gaps, padding);
    if (places && places[item.x] != MISS) {
      const float x = ordered_value(places[item.x]) + padding;
      pairs &= pairs_of(start_before(&a.boxes, x), start_before(&b.boxes, x));
    }
    if (within && item.y == item.z) pairs &= 0x8CEF;
    append_pairs(FRONT_ARGUMENTS, item.x, &a, &b, pairs, 0, 0);
  }
}

INLINE void stretch_boxes(Boxes* boxes, const Stretch s) {
  map_boxes(boxes, (float3)(s.xx, 0, 0), (float3)(s.xy, s.yy, 0), (float3)(s.xz, s.yz, s.zz), 0);
}

// Coordinate k of the four centres, and what each axis contributes to the four radii along `way`.
#define CENTRES(boxes, k)                      \
  fma((float4)boxes->z.k, boxes->middle_z,     \
      fma((float4)boxes->y.k, boxes->middle_y, \
          fma((float4)boxes->x.k, boxes->middle_x, (float4)boxes->origin.k)))
#define ALONG(axis) fabs(fma((float4)axis.z, z, fma((float4)axis.y, y, x* axis.x)))

// The gaps of one child of the first along the lines between its centre and each of the second's.
// For small boxes that are far apart, no other axis is as good.
INLINE float4 central_gaps(const Boxes* a, const float3 centre, const float3 halves,
                           const Boxes* b) {
  const float4 x = CENTRES(b, x) - centre.x;
  const float4 y = CENTRES(b, y) - centre.y;
  const float4 z = CENTRES(b, z) - centre.z;
  const float4 square = fma(z, z, fma(y, y, x * x));
  const float4 radii = ALONG(a->x) * halves.x + ALONG(a->y) * halves.y + ALONG(a->z) * halves.z +
                       ALONG(b->x) * b->half_x + ALONG(b->y) * b->half_y + ALONG(b->z) * b->half_z;
  return square > 0x1p-100f ? (square - radii) * rsqrt(square) : 0;
}

INLINE void widen_between_centres(PairGaps* gaps, const Boxes* a, const Boxes* b) {
  const float4 x = CENTRES(a, x);
  const float4 y = CENTRES(a, y);
  const float4 z = CENTRES(a, z);
#define WIDEN(k)                                                   \
  gaps->k = fmax(gaps->k, central_gaps(a, (float3)(x.k, y.k, z.k), \
                                       (float3)(a->half_x.k, a->half_y.k, a->half_z.k), b))
  WIDEN(x);
  WIDEN(y);
  WIDEN(z);
  WIDEN(w);
#undef WIDEN
  // Long boxes side by side are parted at right angles to their length.
  const float3 length = direction_of(longest_axis(a));
  const float3 between =
      (float3)(CENTRES(b, x).x - x.x, CENTRES(b, y).x - y.x, CENTRES(b, z).x - z.x);
  widen_along(gaps, a, b, between - dot3(between, length) * length);
}

// The slot of some triangle below a link.
INLINE uint some_slot(global const uint4* nodes, const Member member, uint link) {
  while (is_node(link)) {
    link = nodes[member.nodes + (LINK_TARGET(link) + 1) * (member.oriented ? 6ul : 4ul) - 1].x;
  }
  return link != NO_CHILD ? leaf_slot(link) : MISS;
}

// A distance that two triangles below the nearest of the `pairs` do not exceed.
INLINE real some_distance(COUPLE_PARAMETERS, const uint couple, const Opened* a, const Opened* b,
                          const uint pairs, const PairGaps* gaps) {
  uint nearest = 31 - clz(pairs);
  float least = INFINITY;
#pragma unroll
  for (uint bit = 0; bit < 16; ++bit) {
    const float4 row = LANE(*gaps, bit / 4);
    if ((pairs >> bit & 1) != 0 && LANE(row, bit % 4) < least) {
      least = LANE(row, bit % 4);
      nearest = bit;
    }
  }
  const uint a_slot = some_slot(a_nodes, couples[couple].a, LANE(a->boxes.links, nearest / 4));
  const uint b_slot = some_slot(b_nodes, couples[couple].b, LANE(b->boxes.links, nearest % 4));
  if (a_slot == MISS || b_slot == MISS) return INFINITY;
  const Stretch stretch = couples[couple].stretch;
  const Triangle t = stretched_triangle(stretch, first_triangle(COUPLE_ARGUMENTS, couple, a_slot));
  const Triangle u = stretched_triangle(stretch, second_triangle(COUPLE_ARGUMENTS, couple, b_slot));
  if (!takes_part(a_masks, a_mask, t) || !takes_part(b_masks, b_mask, u)) return INFINITY;
  return fmin(corner_distance(t.a, u), corner_distance(u.a, t));
}

// Keeps the boxes that are within their couple's bound, which it lowers.
kernel void advance_nearest_boxes(RANGE, FRONT_PARAMETERS, global uint* bounds) {
  FOR_EACH_ITEM (i) {
    const uint4 item = item_at(front, first + i * stride);
    uint bound = atomic_or(bounds + item.x, 0);
    if (item.w > bound) continue;
    Opened a;
    Opened b;
    open_item(COUPLE_ARGUMENTS, item, &a, &b);
    stretch_boxes(&a.boxes, couples[item.x].stretch);
    stretch_boxes(&b.boxes, couples[item.x].stretch);
    PairGaps gaps = gaps_between(&a.boxes, &b.boxes, false);
    widen_between_centres(&gaps, &a.boxes, &b.boxes);
    const float padding = padding_for(a.boxes.reach + b.boxes.reach);
    uint pairs = pairs_with_triangles(COUPLE_ARGUMENTS, &a, &b, true) &
                 ~pairs_beyond(&gaps, as_float(bound) + padding);
    if (pairs == 0) continue;
    const uint own = bits_above(some_distance(COUPLE_ARGUMENTS, item.x, &a, &b, pairs, &gaps));
    if (own < bound) bound = min(own, atomic_min(bounds + item.x, own));
    pairs &= ~pairs_beyond(&gaps, as_float(bound) + padding);
    append_pairs(FRONT_ARGUMENTS, item.x, &a, &b, pairs, &gaps, padding);
  }
}
