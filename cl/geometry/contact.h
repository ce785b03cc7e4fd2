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

// How far two faces in contact may lie apart along the unit `normal`, if their coordinates were
// rounded to about a float's digits before `origin` was taken from them. A coordinate that all
// corners share was rounded alike in both.
INLINE real earlier_doubt(const Point normal, const Point a, const Point b, const Point c,
                          const Point origin) {
  const Point low = lowest_of(a, b, c);
  const Point high = highest_of(a, b, c);
  const Point sizes =
      point_of(low.x == high.x ? 0 : fmax(fabs(low.x + origin.x), fabs(high.x + origin.x)),
               low.y == high.y ? 0 : fmax(fabs(low.y + origin.y), fabs(high.y + origin.y)),
               low.z == high.z ? 0 : fmax(fabs(low.z + origin.z), fabs(high.z + origin.z)));
  return dot_product(point_of(fabs(normal.x), fabs(normal.y), fabs(normal.z)), sizes) * 0x1p-19f;
}

INLINE bool starts_on(const Point origin, const Point a, const Point b, const Point c) {
  const Point normal = near_one(fine_normal(a, b, c));
  return sum_of_sizes(normal) > 0 &&
         fabs(dot_product(normal, minus(origin, a))) <= plane_doubt(normal, a, b, c);
}
