// Whether a point is on a triangle's plane, as far as rounded coordinates can say.
//
// Where two bodies touch, the face of one lies on the back of the other's, and a ray into either
// meets it from behind at once. Unless the faces are at right angles to an axis, rounding has moved
// each off the common plane by its own amount, so that hit is near t = 0 and not at it.
#pragma once

#include "common.h"
#include "geometry/vector.h"

// A bound on the rounding error of one coordinate of a triangle. If all corners share it, it is
// rounded once; otherwise computing the centre and starts_on() round it further.
INLINE real coordinate_doubt(const real a, const real b, const real c, const real least) {
  return fmax(largest_size(a, b, c) * ((a == b && a == c ? 2 : 16) * ROUNDOFF), least);
}

// How far rounding may have moved a triangle along `normal`, times the length of `normal`. The
// lower limit allows for exporters that write zero as 1e-17.
INLINE real plane_doubt(const Point normal, const Point a, const Point b, const Point c) {
  const real least = largest_size(sum_of_sizes(a), sum_of_sizes(b), sum_of_sizes(c)) * 0x1p-49f;
  return dot_product(
      point_of(fabs(normal.x), fabs(normal.y), fabs(normal.z)),
      point_of(coordinate_doubt(a.x, b.x, c.x, least), coordinate_doubt(a.y, b.y, c.y, least),
               coordinate_doubt(a.z, b.z, c.z, least)));
}

// Scales `p` by a power of two to a size near 1, so that products stay in range.
INLINE Point near_one(const Point p) {
  return times(inverse_power(power_below(sum_of_sizes(p))), p);
}

// The normal of a triangle that is within a rounding of this one, also for a sliver. Its size is
// about the sine of the angle at a.
INLINE Point rough_normal(const Point a, const Point b, const Point c) {
  return fine_cross_product(near_one(minus(b, a)), near_one(minus(c, a)));
}

INLINE bool starts_on(const Point origin, const Point a, const Point b, const Point c) {
  const Point normal = near_one(rough_normal(a, b, c));
  return sum_of_sizes(normal) > 0 &&
         fabs(dot_product(normal, minus(origin, a))) <= plane_doubt(normal, a, b, c);
}
