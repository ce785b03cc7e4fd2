// Couples: two meshes or parts, of which the second is taken into the frame of the first. A launch
// works on any number of them. See lib/collisions/couple.hpp.
#pragma once

#include "collisions/stretch.h"
#include "mesh/links.h"
#include "mesh/mask.h"
#include "primitives/ordered.h"

#if !DOUBLES
#include "geometry/twofold.h"
#endif

// Where one of the two is in its buffers, in units of 16 bytes.
typedef struct {
  uint nodes;
  uint triangles;
  uint vertices;
  ushort oriented;
  ushort doubles;  // A program with DOUBLES also takes a mesh of floats.
} __attribute__((aligned(16))) Member;

typedef struct {
  Member a, b;
#if DOUBLES
  double map[4][3];  // The columns of the map of the second's vertices, and its shift.
#else
  float map[4][3];
  float map_rest[4][3];  // What rounding those to floats has lost.
#endif
  float box_map[4][3];  // The same between the coordinates of the two trees.
  Stretch stretch;      // Of the first.
  uint unused[2];
} Couple;

#define STORE_PARAMETERS(s)                                                             \
  global const uint4 *restrict s##_nodes, global const uint4 *restrict s##_triangles,   \
      global const uint4 *restrict s##_vertices, global const uint *restrict s##_masks, \
      const uint s##_mask
#define STORE_ARGUMENTS(s) s##_nodes, s##_triangles, s##_vertices, s##_masks, s##_mask

#define COUPLE_PARAMETERS \
  STORE_PARAMETERS(a), STORE_PARAMETERS(b), global const Couple* restrict couples
#define COUPLE_ARGUMENTS STORE_ARGUMENTS(a), STORE_ARGUMENTS(b), couples

// What a kernel appends to: the items, how many fit, and where it counts them. The count goes on
// beyond what fits.
#define LIST_PARAMETERS(type, name) global type *restrict name, const uint name##_room
#define COUNT_PARAMETERS global uint *counters, const uint counter

// A pair of triangles for the host. As in lib/collisions/front.hpp.
typedef struct {
  uint couple;
  uint a, b;
  uint a_slot, b_slot;
  uint rank[2];  // The bits of a distance or a place, from the lowest word up.
  uint unused;
} __attribute__((aligned(16))) Found;

INLINE Point vertex_of(global const uint4* restrict vertices, const Member member, const uint i) {
#if DOUBLES
  if (member.doubles) return ((global const Point*)vertices)[i];
#endif
  const float4 vertex = as_float4(vertices[member.vertices + i]);
  return point_of(vertex.x, vertex.y, vertex.z);
}

INLINE Triangle triangle_of_member(global const uint4* restrict triangles,
                                   global const uint4* restrict vertices, const Member member,
                                   const uint slot) {
  const uint4 numbers = triangles[member.triangles + slot];
  const Triangle t = {vertex_of(vertices, member, numbers.x),
                      vertex_of(vertices, member, numbers.y),
                      vertex_of(vertices, member, numbers.z), numbers.w};
  return t;
}

// A vertex of the second, in the frame of the first.
INLINE Point mapped(global const Couple* couple, const Point p) {
#if DOUBLES
#define MAP_COLUMN(k) vload3(0, couple->map[k])
  const double3 q =
      fma(MAP_COLUMN(2), (double3)p.z,
          fma(MAP_COLUMN(1), (double3)p.y, fma(MAP_COLUMN(0), (double3)p.x, MAP_COLUMN(3))));
#else
#define MAP_COLUMN(k) ((Twofold3){vload3(0, couple->map[k]), vload3(0, couple->map_rest[k])})
  const float3 q = rounded(twofold_plus(
      twofold_plus(twofold_times(MAP_COLUMN(0), p.x, 0), twofold_times(MAP_COLUMN(1), p.y, 0)),
      twofold_plus(twofold_times(MAP_COLUMN(2), p.z, 0), MAP_COLUMN(3))));
#endif
#undef MAP_COLUMN
  return point_of(q.x, q.y, q.z);
}

INLINE Triangle first_triangle(COUPLE_PARAMETERS, const uint couple, const uint slot) {
  return triangle_of_member(a_triangles, a_vertices, couples[couple].a, slot);
}

INLINE Triangle second_triangle(COUPLE_PARAMETERS, const uint couple, const uint slot) {
  global const Couple* own = couples + couple;
  const Triangle t = triangle_of_member(b_triangles, b_vertices, own->b, slot);
  const Triangle there = {mapped(own, t.a), mapped(own, t.b), mapped(own, t.c), t.number};
  return there;
}

INLINE bool takes_part(MASK_PARAMETERS, const Triangle t) {
  return is_finite_point(t.a) && is_finite_point(t.b) && is_finite_point(t.c) &&
         is_seen(MASK_ARGUMENTS, t.number);
}

#define FOR_EACH_SLOT(slot, link) \
  ROLLED for (uint slot = leaf_slot(link); slot < leaf_slot(link) + LEAF_SIZE(link); ++slot)

// The least x that both triangles reach, as ordered_bits(). Adding 0 leaves one kind of zero.
INLINE uint place_of(const Triangle t, const Triangle u) {
  return ordered_bits((float)fmax(lowest_of(t.a, t.b, t.c).x, lowest_of(u.a, u.b, u.c).x) + 0.0f);
}

// For a couple's bound on its distance, which is kept as the bits of a float.
INLINE uint bits_above(const real distance) {
  return as_uint(BY_PRECISION(distance, convert_float_rtp(distance)));
}
