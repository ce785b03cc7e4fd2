// The triangles of the pairs of leaves that collisions/front.cl has found.
//
// Quick tests sift them first, with a work-item for each triangle of the second leaf. The pairs
// that are left become candidates: the couple, and the two slots. Only those get the full test.
#include "collisions/couple.h"
#include "geometry/parting.h"
#include "geometry/triangle_distance.h"

// Only the leaves of a mesh that is built for updates hold more triangles than this.
#define ITEMS_TO_A_LEAF 4

#define SIFT_PARAMETERS                                                     \
  COUPLE_PARAMETERS, global const uint4 *restrict leaves, const uint first, \
      LIST_PARAMETERS(uint4, candidates), COUNT_PARAMETERS

#define TEST_PARAMETERS                                                         \
  COUPLE_PARAMETERS, global const uint4 *restrict candidates, const uint first, \
      LIST_PARAMETERS(Found, found), COUNT_PARAMETERS

INLINE void append_candidate(LIST_PARAMETERS(uint4, candidates), COUNT_PARAMETERS,
                             const uint couple, const uint a_slot, const uint b_slot) {
  const uint at = atomic_inc(counters + counter);
  if (at < candidates_room) candidates[at] = (uint4)(couple, a_slot, b_slot, 0);
}
#define APPEND_CANDIDATE(a_slot) \
  append_candidate(candidates, candidates_room, counters, counter, item.x, a_slot, b_slot)

INLINE void append_found(LIST_PARAMETERS(Found, found), COUNT_PARAMETERS, const uint4 item,
                         const uint a, const uint b, const ulong rank) {
  const uint at = atomic_inc(counters + counter);
  const Found pair = {item.x, a, b, item.y, item.z, {(uint)rank, (uint)(rank >> 32)}, 0};
  if (at < found_room) found[at] = pair;
}

// The slots of a leaf that fall to work-item `i`.
#define FOR_EACH_OWN_SLOT(slot, link, i)                         \
  ROLLED for (uint slot = leaf_slot(link) + i % ITEMS_TO_A_LEAF; \
              slot < leaf_slot(link) + LEAF_SIZE(link); slot += ITEMS_TO_A_LEAF)

kernel void sift_meeting_triangles(RANGE, SIFT_PARAMETERS) {
  FOR_EACH_ITEM (i) {
    const uint4 item = leaves[first + i / ITEMS_TO_A_LEAF];
    FOR_EACH_OWN_SLOT(b_slot, item.z, i) {
      const Triangle u = second_triangle(COUPLE_ARGUMENTS, item.x, b_slot);
      if (!takes_part(b_masks, b_mask, u)) continue;
      FOR_EACH_SLOT(a_slot, item.y) {
        const Triangle t = first_triangle(COUPLE_ARGUMENTS, item.x, a_slot);
        if (!surely_apart(t, u) && takes_part(a_masks, a_mask, t)) APPEND_CANDIDATE(a_slot);
      }
    }
  }
}

// For the triangles of one mesh, or of two pieces of it. Unless they are `pieces`, a leaf may be
// paired with itself.
kernel void sift_own_triangles(RANGE, SIFT_PARAMETERS, const uint pieces) {
  FOR_EACH_ITEM (i) {
    const uint4 item = leaves[first + i / ITEMS_TO_A_LEAF];
    FOR_EACH_OWN_SLOT(b_slot, item.z, i) {
      const Triangle u = triangle_of_member(b_triangles, b_vertices, couples[item.x].b, b_slot);
      if (!takes_part(b_masks, b_mask, u) || !is_seen(b_masks, a_mask, u.number)) continue;
      FOR_EACH_SLOT(a_slot, item.y) {
        if (a_slot == b_slot && !pieces) break;
        const Triangle t = first_triangle(COUPLE_ARGUMENTS, item.x, a_slot);
        if (!surely_sound(t, u) && takes_part(a_masks, a_mask, t) &&
            is_seen(a_masks, b_mask, t.number))
          APPEND_CANDIDATE(a_slot);
      }
    }
  }
}

// With `lowest`, which holds the lowest rank of each couple's pairs that are known to meet, later
// ones are left out. A pair's rank is its place, or else the number of its first triangle.
kernel void find_meeting_triangles(RANGE, TEST_PARAMETERS, const uint within, global uint* lowest,
                                   const uint by_place) {
  FOR_EACH_ITEM (i) {
    const uint4 item = candidates[first + i];
    const Triangle t = first_triangle(COUPLE_ARGUMENTS, item.x, item.y);
    const Triangle u = second_triangle(COUPLE_ARGUMENTS, item.x, item.z);
    const uint rank = by_place ? place_of(t, u) : t.number;
    if (lowest && rank > atomic_or(lowest + item.x, 0)) continue;
    if (!surely_meet(t, u) && !triangles_meet(t, u, within)) continue;
    if (lowest && rank > atomic_min(lowest + item.x, rank)) continue;
    append_found(found, found_room, counters, counter, item, t.number, u.number,
                 by_place ? rank : 0);
  }
}

// Whether `u` lies further than `limit` from `t` along a direction, or against it. Squares that
// overflow or underflow part nothing.
INLINE bool is_further_along(const Point way, const Triangle t, const Triangle u,
                             const real limit) {
  const real t_b = dot_product(way, minus(t.b, t.a));
  const real t_c = dot_product(way, minus(t.c, t.a));
  const real u_a = dot_product(way, minus(u.a, t.a));
  const real u_b = dot_product(way, minus(u.b, t.a));
  const real u_c = dot_product(way, minus(u.c, t.a));
  const real gap = fmax(fmin(fmin(u_a, u_b), u_c) - fmax(fmax(t_b, t_c), (real)0),
                        fmin(fmin(t_b, t_c), (real)0) - fmax(fmax(u_a, u_b), u_c));
  return gap * fabs(gap) >
         fma(limit, limit, REAL_MIN) * (dot_product(way, way) + REAL_MIN) + REAL_MIN;
}

INLINE Point corner_sum(const Triangle t) { return plus_times(plus_times(t.a, 1, t.b), 1, t.c); }

INLINE Point normal_of(const Triangle t) { return cross_product(minus(t.b, t.a), minus(t.c, t.a)); }

// The margin is far above the error of triangle_distance().
INLINE bool surely_further(const Triangle t, const Triangle u, const real bound) {
  const real size = sum_of_sizes(minus(t.b, t.a)) + sum_of_sizes(minus(t.c, t.a)) +
                    sum_of_sizes(minus(u.a, t.a)) + sum_of_sizes(minus(u.b, t.a)) +
                    sum_of_sizes(minus(u.c, t.a));
  const real limit = fma(size, 64 * ROUNDOFF, bound);
  return is_further_along(minus(corner_sum(u), corner_sum(t)), t, u, limit) ||
         is_further_along(normal_of(t), t, u, limit) || is_further_along(normal_of(u), t, u, limit);
}

kernel void sift_nearest_triangles(RANGE, SIFT_PARAMETERS, global const uint* restrict bounds) {
  FOR_EACH_ITEM (i) {
    const uint4 item = leaves[first + i / ITEMS_TO_A_LEAF];
    if (item.w > bounds[item.x]) continue;
    FOR_EACH_OWN_SLOT(b_slot, item.z, i) {
      const Stretch stretch = couples[item.x].stretch;
      const Triangle u =
          stretched_triangle(stretch, second_triangle(COUPLE_ARGUMENTS, item.x, b_slot));
      if (!takes_part(b_masks, b_mask, u)) continue;
      FOR_EACH_SLOT(a_slot, item.y) {
        const Triangle t =
            stretched_triangle(stretch, first_triangle(COUPLE_ARGUMENTS, item.x, a_slot));
        if (!surely_further(t, u, as_float(bounds[item.x])) && takes_part(a_masks, a_mask, t)) {
          APPEND_CANDIDATE(a_slot);
        }
      }
    }
  }
}

// Lists each pair that is no further apart than any before it.
kernel void find_nearest_triangles(RANGE, TEST_PARAMETERS, global uint* bounds) {
  FOR_EACH_ITEM (i) {
    const uint4 item = candidates[first + i];
    const Stretch stretch = couples[item.x].stretch;
    const Triangle t =
        stretched_triangle(stretch, first_triangle(COUPLE_ARGUMENTS, item.x, item.y));
    const Triangle u =
        stretched_triangle(stretch, second_triangle(COUPLE_ARGUMENTS, item.x, item.z));
    const real distance = triangle_distance(t, u);
    if (bits_above(distance) <= atomic_min(bounds + item.x, bits_above(distance))) {
      append_found(found, found_room, counters, counter, item, t.number, u.number,
                   AS_REAL_BITS(distance));
    }
  }
}

// The corners of both triangles of each pair, in the frame of the first.
kernel void fetch_found_corners(RANGE, COUPLE_PARAMETERS, SPAN(const uint, pairs),
                                SPAN(real, corners)) {
  FOR_EACH_ITEM (i) {
    const uint3 item = vload3(0, ITEM(pairs, i));
    const Triangle t = first_triangle(COUPLE_ARGUMENTS, item.x, item.y);
    const Triangle u = second_triangle(COUPLE_ARGUMENTS, item.x, item.z);
    global Point* to = (global Point*)ITEM(corners, i);
    to[0] = t.a;
    to[1] = t.b;
    to[2] = t.c;
    to[3] = u.a;
    to[4] = u.b;
    to[5] = u.c;
  }
}
