// Conservative tests of a ray against all lanes of a wide node or a pack.
#pragma once

#include "rays/ray.h"
#include "tree/wide_node.h"

// Twice what the triangle test and this box test can err by together, relative to the distances
// between the ray's origin and a triangle's corners: see PADDING. The ray is widened by this share
// of its origin's coordinates, and a box by that of its own, so a node needs no work for it.
#define WIDE_PADDING 0x1p-17f

// A plane of an aligned box is at the depth fma(plane, inverse, offset).
typedef struct {
  float3 near_offsets;
  float3 far_offsets;
  uint4 near_planes;  // Among those of AlignedRows.
  uint4 turn;         // The coordinates that are the line's x, y and z.
} Aim;

INLINE Aim aim_at_tree(const Ray* ray, const WideRoot root) {
  const float3 origin = ray->origin - (float3)(root.x, root.y, root.z);
  const float3 sizes = fabs(origin);
  const float reach = sizes.x + sizes.y + sizes.z;
  const float3 padding =
      fma(sizes, WIDE_PADDING, fma(reach, 4 * LEAST_SLOPE, 0x1p-70f)) * fabs(ray->inverse);
  const float3 offsets = -origin * ray->inverse;
  // From further away the offsets may overflow, and every box is entered.
  const bool safe = reach < 0x1p60f;
  // The digits are those of rotate_axes(), from the right.
  const Aim aim = {safe ? offsets - padding : -INFINITY, safe ? offsets + padding : INFINITY,
                   (uint4)(0, 2, 4, 0) + (as_uint4(ray->inverse.xyzz) >> 31),
                   (uint4)0x21021 >> 4 * ray->line.axis >> (uint4)(0, 4, 8, 0) & 3};
  return aim;
}

typedef struct {
  Floats near;
  Floats far;
} WideDepths;

INLINE void clip_lanes(WideDepths* depths, const Floats near, const Floats far) {
  depths->near = GREATER(near, depths->near);
  depths->far = LESSER(far, depths->far);
}

INLINE WideDepths aligned_depths(const Ray* ray, const Aim* aim, global const AlignedRows* node) {
  WideDepths depths = {(Floats)ray->near, (Floats)ray->far};
#define CLIP_ALONG(k)                                                                             \
  clip_lanes(                                                                                     \
      &depths,                                                                                    \
      fma(node->planes[aim->near_planes.k], (Floats)ray->inverse.k, (Floats)aim->near_offsets.k), \
      fma(node->planes[aim->near_planes.k ^ 1], (Floats)ray->inverse.k,                           \
          (Floats)aim->far_offsets.k))
  CLIP_ALONG(x);
  CLIP_ALONG(y);
  CLIP_ALONG(z);
  return depths;
}

typedef struct {
  Floats x, y, z;
} Points;

INLINE Floats along_lanes(const Points axis, const float3 p, const Floats start) {
  return fma(axis.z, (Floats)p.z, fma(axis.y, (Floats)p.y, fma(axis.x, (Floats)p.x, start)));
}

// A slope of zero gives infinite depths, or NaNs on the very side of the padded box.
INLINE void clip_slabs(WideDepths* depths, const Floats middle, const Floats half_side,
                       const Floats slope) {
  const Floats inverse = 1 / slope;
  const Floats ahead = AS_FLOATS(AS_INTS(half_side) | (AS_INTS(slope) & INT_MIN));
  clip_lanes(depths, (middle - ahead) * inverse, (middle + ahead) * inverse);
}

// As clip_to_children(), with the padding of rays/node_depths.h.
INLINE WideDepths oriented_depths(const Ray* ray, global const OrientedRows* node) {
  const Points x = {node->axes[0][0], node->axes[0][1], node->axes[0][2]};
  const Points y = {node->axes[1][0], node->axes[1][1], node->axes[1][2]};
  const Points z = {fma(x.y, y.z, -x.z * y.y), fma(x.z, y.x, -x.x * y.z),
                    fma(x.x, y.y, -x.y * y.x)};
  const Points middle = {along_lanes(x, -ray->origin, node->middle[0]),
                         along_lanes(y, -ray->origin, node->middle[1]),
                         along_lanes(z, -ray->origin, node->middle[2])};
  const Floats padding = (fabs(middle.x) + fabs(middle.y) + fabs(middle.z)) * (5 * PADDING);
  WideDepths depths = {(Floats)ray->near, (Floats)ray->far};
  clip_slabs(&depths, middle.x, node->half_sides[0] + padding, along_lanes(x, ray->slopes, 0));
  clip_slabs(&depths, middle.y, node->half_sides[1] + padding, along_lanes(y, ray->slopes, 0));
  clip_slabs(&depths, middle.z, node->half_sides[2] + padding, along_lanes(z, ray->slopes, 0));
  return depths;
}

INLINE Points shear_lanes(const Line* line, const Aim* aim, global const Floats* corner) {
  const Floats z = corner[aim->turn.z] - line->origin.z;
  const Points sheared = {fma((Floats)-line->slope_x, z, corner[aim->turn.x] - line->origin.x),
                          fma((Floats)-line->slope_y, z, corner[aim->turn.y] - line->origin.y), z};
  return sheared;
}

INLINE Floats greatest_of(const Floats a, const Floats b, const Floats c) {
  const Floats ab = GREATER(a, b);
  return GREATER(ab, c);
}

// A bit for each triangle that the first test of decide_crossing() does not rule out. A NaN comes
// only with an infinite bound, or from a triangle that is not finite and so is missed anyway.
INLINE uint sift_pack(const Line* line, const Aim* aim, global const Pack* pack) {
  const Points a = shear_lanes(line, aim, pack->corners[0]);
  const Points b = shear_lanes(line, aim, pack->corners[1]);
  const Points c = shear_lanes(line, aim, pack->corners[2]);
#define WEIGHT(p, q) fma(p.x, q.y, -(p.y * q.x))
#define LARGEST(k) greatest_of(fabs(a.k), fabs(b.k), fabs(c.k))
  const Floats wa = WEIGHT(b, c), wb = WEIGHT(c, a), wc = WEIGHT(a, b);
  const Floats x = LARGEST(x), y = LARGEST(y), z = LARGEST(z);
  const Floats error_x = fma((Floats)DRIFT(line->slope_x), z, fma(x, 3.25f, ERROR_FLOOR));
  const Floats error_y = fma((Floats)DRIFT(line->slope_y), z, fma(y, 3.25f, ERROR_FLOOR));
  const Floats bound =
      fma(fma(error_x, fma(error_y, ROUNDOFF, y), error_y * x), 2 * ROUNDOFF, ERROR_FLOOR);
  const Ints missed = (greatest_of(wa, wb, wc) > bound) & (greatest_of(-wa, -wb, -wc) > bound);
  return lane_bits(~missed & (pack->slots != MISS));
}
