// Whether a point is on a triangle's plane, as far as rounded coordinates can say.
//
// Where two bodies touch, the face of one lies on the back of the other's, and a ray into either
// meets it from behind at once. Unless the faces are at right angles to an axis, rounding has moved
// each off the common plane by its own amount, so that hit is near t = 0 and not at it.
#pragma once

#include "common.h"

INLINE float largest_component(const float3 v) {
  return fmax(fmax(fabs(v.x), fabs(v.y)), fabs(v.z));
}

INLINE float sum_of_products(const float3 p, const float3 q) {
  return fma(p.x, q.x, fma(p.y, q.y, p.z * q.z));
}

// How far rounding may have moved a triangle along `normal`, in units of that. A coordinate that
// all corners share is rounded once; the others also round in the centre and in starts_on(). The
// floor is for the zeros that exporters write as 1e-17.
INLINE float plane_doubt(const float3 normal, const float3 a, const float3 b, const float3 c) {
  const float3 size = fmax(fmax(fabs(a), fabs(b)), fabs(c));
  const float3 share = select((float3)0x1p-20f, (float3)0x1p-23f, (a == b) & (a == c));
  return sum_of_products(fabs(normal), fmax(size * share, largest_component(size) * 0x1p-46f));
}

// Times a power of two that brings its largest number near 1, so that products stay in range.
INLINE float3 near_one(const float3 v) {
  const int exponent = clamp((int)(as_uint(largest_component(v)) >> 23), 1, 253);
  return v * as_float((254 - exponent) << 23);
}

// The edges' products are compensated (Kahan), so the plane is that of a triangle within a rounding
// of the given one, also for a sliver.
INLINE bool starts_on(const float3 origin, const float3 a, const float3 b, const float3 c) {
  const float3 p = near_one(b - a);
  const float3 q = near_one(c - a);
  const float3 product = p.zxy * q.yzx;
  const float3 normal = near_one(fma(p.yzx, q.zxy, -product) + fma(-p.zxy, q.yzx, product));
  return largest_component(normal) > 0 &&
         fabs(sum_of_products(normal, origin - a)) <= plane_doubt(normal, a, b, c);
}
