// Whether a point is on a triangle's plane, as far as rounded coordinates can say.
//
// Where two bodies touch, the face of one lies on the back of the other's, and a ray into either
// meets it from behind at once. Unless the faces are at right angles to an axis, rounding has moved
// each off the common plane by its own amount, so that hit is near t = 0 and not at it.
#pragma once

#include "common.h"
#include "geometry/normal.h"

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

// The members of EarlierRounding in lib/arrays/rounding.hpp.
typedef BY_PRECISION(float4, double4) Earlier;

// How far one coordinate of a triangle was rounded before kerf took `origin` from it. If all
// corners share it, it was rounded alike in a face that touches this one.
INLINE real earlier_rounding(const Earlier earlier, const real a, const real b, const real c,
                             const real origin) {
  const real size = largest_size(a + origin, b + origin, c + origin);
  return a == b && a == c ? 0
                          : size * earlier.x + fmin(fmax(size * earlier.z, earlier.y), earlier.w);
}

// How far that may have parted two faces in contact along the unit `normal`, with half to spare.
INLINE real earlier_doubt(const Earlier earlier, const Point normal, const Point a, const Point b,
                          const Point c, const Point origin) {
  return 3 * dot_product(point_of(fabs(normal.x), fabs(normal.y), fabs(normal.z)),
                         point_of(earlier_rounding(earlier, a.x, b.x, c.x, origin.x),
                                  earlier_rounding(earlier, a.y, b.y, c.y, origin.y),
                                  earlier_rounding(earlier, a.z, b.z, c.z, origin.z)));
}

INLINE bool starts_on(const Point origin, const Point a, const Point b, const Point c) {
  const Point normal = near_one(fine_normal(a, b, c));
  return sum_of_sizes(normal) > 0 &&
         fabs(dot_product(normal, minus(origin, a))) <= plane_doubt(normal, a, b, c);
}
