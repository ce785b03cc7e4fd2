// Arithmetic on points that rounds alike on every device. This file also compiles as C++.
#pragma once

#include "geometry/crossing.h"

// The greatest power of two that is at most `size`, or else REAL_MIN.
INLINE real power_below(const real size) {
  return AS_REAL(AS_REAL_BITS(fmax(size, REAL_MIN)) >> FRACTION_BITS << FRACTION_BITS);
}

// 1 / power, for a power of two below REAL_MAX / 2.
INLINE real inverse_power(const real power) {
  return AS_REAL(((RealBits)(2 * EXPONENT_BIAS) << FRACTION_BITS) - AS_REAL_BITS(power));
}

INLINE Point point_of(const real x, const real y, const real z) {
  const Point point = {x, y, z};
  return point;
}

INLINE Point either(const bool first, const Point p, const Point q) {
  return point_of(first ? p.x : q.x, first ? p.y : q.y, first ? p.z : q.z);
}

INLINE Point minus(const Point p, const Point q) {
  return point_of(p.x - q.x, p.y - q.y, p.z - q.z);
}

INLINE Point times(const real factor, const Point p) {
  return point_of(factor * p.x, factor * p.y, factor * p.z);
}

// p + factor q.
INLINE Point plus_times(const Point p, const real factor, const Point q) {
  return point_of(fma(factor, q.x, p.x), fma(factor, q.y, p.y), fma(factor, q.z, p.z));
}

INLINE real dot_product(const Point p, const Point q) {
  return fma(p.z, q.z, fma(p.y, q.y, p.x * q.x));
}

INLINE Point cross_product(const Point p, const Point q) {
  return point_of(fma(p.y, q.z, -(p.z * q.y)), fma(p.z, q.x, -(p.x * q.z)),
                  fma(p.x, q.y, -(p.y * q.x)));
}

// Each component is right to two roundings, however much cancels (Kahan's method).
INLINE Point fine_cross_product(const Point p, const Point q) {
  return minus(cross_product(p, q),
               point_of(fma(p.z, q.y, -(p.z * q.y)), fma(p.x, q.z, -(p.x * q.z)),
                        fma(p.y, q.x, -(p.y * q.x))));
}

// The 1-norm. It is not finite if any coordinate is not.
INLINE real sum_of_sizes(const Point p) { return fabs(p.x) + fabs(p.y) + fabs(p.z); }

// The Euclidean length, computed at a scale where no square overflows or underflows.
INLINE real length_of(const Point p) {
  const real unit = power_below(sum_of_sizes(p));
  const Point scaled = times(inverse_power(unit), p);
  return sqrt(dot_product(scaled, scaled)) * unit;
}

INLINE Point lowest_of(const Point a, const Point b, const Point c) {
  return point_of(fmin(fmin(a.x, b.x), c.x), fmin(fmin(a.y, b.y), c.y), fmin(fmin(a.z, b.z), c.z));
}

INLINE Point highest_of(const Point a, const Point b, const Point c) {
  return point_of(fmax(fmax(a.x, b.x), c.x), fmax(fmax(a.y, b.y), c.y), fmax(fmax(a.z, b.z), c.z));
}

// The point nearest to `p` in the box of the other three.
INLINE Point into_box(const Point p, const Point a, const Point b, const Point c) {
  const Point low = lowest_of(a, b, c);
  const Point high = highest_of(a, b, c);
  return point_of(fmin(fmax(p.x, low.x), high.x), fmin(fmax(p.y, low.y), high.y),
                  fmin(fmax(p.z, low.z), high.z));
}
