// A triangle's normal, to four degrees of accuracy. None has unit length.
#pragma once

#include "geometry/vector.h"

// The power of two that scales `p` to a size near 1, so that products stay in range.
INLINE real scale_to_one(const Point p) { return inverse_power(power_below(sum_of_sizes(p))); }

INLINE Point near_one(const Point p) { return times(scale_to_one(p), p); }

// The normal of a triangle that is within a rounding of this one, also for a sliver. Its size is
// about the sine of the angle at a.
INLINE Point rough_normal(const Point a, const Point b, const Point c) {
  return fine_cross_product(near_one(minus(b, a)), near_one(minus(c, a)));
}

// What minus(p, q) loses by rounding, scaled as near_one() scales that difference.
INLINE Point lost_from_edge(const Point p, const Point q) {
  return times(scale_to_one(minus(p, q)),
               point_of(lost_from_difference(p.x, q.x), lost_from_difference(p.y, q.y),
                        lost_from_difference(p.z, q.z)));
}

// rough_normal() with the rounding of the edges made up for. It is wrong by a few roundings of its
// own size and a few squares of ROUNDOFF, so it holds for a needle that is one float step wide.
INLINE Point fine_normal(const Point a, const Point b, const Point c) {
  const Point lost = minus(cross_product(near_one(minus(b, a)), lost_from_edge(c, a)),
                           cross_product(near_one(minus(c, a)), lost_from_edge(b, a)));
  return plus_times(rough_normal(a, b, c), 1, lost);
}

// A normal from exact arithmetic, so zero only if the triangle has no area. The corners are finite.
OUT_OF_LINE Point exact_normal(const Point a, const Point b, const Point c) {
  const Wide x = exact_determinant(point_of(1, 0, 0), b, a, c, a);
  const Wide y = exact_determinant(point_of(0, 1, 0), b, a, c, a);
  const Wide z = exact_determinant(point_of(0, 0, 1), b, a, c, a);
  const int top = larger_exponent(larger_exponent(larger_exponent(0, x), y), z);
  return point_of(narrow(x, top), narrow(y, top), narrow(z, top));
}

// A normal of a size near 1 whose direction is right to five digits, for any finite triangle.
INLINE Point sure_normal(const Point a, const Point b, const Point c) {
  const Point fine = fine_normal(a, b, c);
  return near_one(sum_of_sizes(fine) > 0x1p20f * ROUNDOFF * ROUNDOFF ? fine
                                                                     : exact_normal(a, b, c));
}
