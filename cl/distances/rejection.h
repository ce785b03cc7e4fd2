// Rules a triangle out before its closest point is computed.
#pragma once

#include "geometry/triangle.h"
#include "geometry/vector.h"

// A quick rejection test: along the direction to the triangle's centre, some corner must be within
// `distance` of `p`. It rejects most triangles close to the nearest one. The margin is far above
// closest_on_triangle()'s error, and an overflow or a NaN passes.
INLINE bool may_be_within(const Point p, const Triangle t, const real distance) {
  const Point a = minus(t.a, p);
  const Point b = minus(t.b, p);
  const Point c = minus(t.c, p);
  const Point way = plus_times(plus_times(a, 1, b), 1, c);
  const real least = fmin(fmin(dot_product(a, way), dot_product(b, way)), dot_product(c, way));
  const real most =
      fma(sum_of_sizes(a) + sum_of_sizes(b) + sum_of_sizes(c), 64 * ROUNDOFF, distance);
  const real square = fma(most, most, REAL_MIN) * (dot_product(way, way) + REAL_MIN) + REAL_MIN;
  return !(least * fabs(least) > square);
}
