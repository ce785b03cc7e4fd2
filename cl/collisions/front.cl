// Steps down two trees at once.
//
// A search for the nearest triangles shares one shrinking bound within each couple (after Fan et
// al. 2024). Its answer does not depend on when the bound shrinks.
#include "collisions/front.h"
#include "geometry/triangle_distance.h"

// Keeps the boxes that meet. `within` says that each couple is one mesh, whose pairs count once.
kernel void advance_meeting_boxes(RANGE, FRONT_PARAMETERS, const uint within,
                                  const uint only_first) {
  const Level level = level_of(FRONT_ARGUMENTS);
  FOR_EACH_ITEM (i) {
    if (i >= level.count) return;
    const uint4 item = item_at(front, first + i);
    Opened a;
    Opened b;
    open_item(COUPLE_ARGUMENTS, item, &a, &b);
    uint pairs = pairs_with_triangles(COUPLE_ARGUMENTS, &a, &b, only_first) &
                 ~pairs_apart(&a.boxes, &b.boxes, within && !couples[item.x].a.oriented);
    if (within && item.y == item.z) pairs &= 0x8CEF;
    append_pairs(FRONT_ARGUMENTS, level, item.x, &a, &b, pairs, 0, 0);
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
  const Level level = level_of(FRONT_ARGUMENTS);
  FOR_EACH_ITEM (i) {
    if (i >= level.count) return;
    const uint4 item = item_at(front, first + i);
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
    append_pairs(FRONT_ARGUMENTS, level, item.x, &a, &b, pairs, &gaps, padding);
  }
}
