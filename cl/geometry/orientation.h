// Exact signs for a point and a triangle, all finite. Each is taken from rounded arithmetic where
// that exceeds a bound on its error (Shewchuk 1997), and otherwise from integers.
#pragma once

#include "geometry/vector.h"

INLINE int sign_of(const real number) { return (number > 0) - (number < 0); }

// Seen from above, 1 if the edge from a to b passes `p` anticlockwise, -1 if clockwise, else 0.
INLINE int turn_around(const Point p, const Point a, const Point b) {
  const real left = (a.x - p.x) * (b.y - p.y);
  const real right = (a.y - p.y) * (b.x - p.x);
  if (fabs(left - right) > fma(fabs(left) + fabs(right), 4 * ROUNDOFF, REAL_MIN)) {
    return sign_of(left - right);
  }
  return sign_of(exact_determinant(point_of(0, 0, 1), a, p, b, p).mantissa);
}

// det[a - p, b - p, c - p] is det[a, b, c] less the three with p in the place of one corner.
OUT_OF_LINE int exact_side(const Point p, const Point a, const Point b, const Point c) {
  const real numbers[12] = {a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z, p.x, p.y, p.z};
  Limb limbs[LIMBS];
  for (int k = 0; k < LIMBS; ++k) limbs[k] = 0;
  ROLLED
  for (int term = 0; term < 24; ++term) {
    const int replaced = term / 6;
    const int i = term / 2 % 3;
    const int odd = term % 2;
    const real first = numbers[(replaced == 0 ? 9 : 0) + i];
    add_product(limbs, AS_REAL_BITS(odd != (replaced < 3) ? -first : first),
                AS_REAL_BITS(numbers[(replaced == 1 ? 9 : 3) + (i + 1 + odd) % 3]),
                AS_REAL_BITS(numbers[(replaced == 2 ? 9 : 6) + (i + 2 - odd) % 3]));
  }
  return sign_of(round_limbs(limbs, 0, LIMBS - 1).mantissa);
}

// A triangle as seen from a point, scaled by a power of two so that no product overflows.
typedef struct {
  Point a, b, c;
  real volume;  // det[a, b, c].
  int side;     // Its exact sign: 1 if the point is behind the triangle.
} Sight;

INLINE Sight sight_from(const Point p, const Point a, const Point b, const Point c) {
  const real scale = inverse_power(power_below(
      sum_of_sizes(minus(a, p)) + sum_of_sizes(minus(b, p)) + sum_of_sizes(minus(c, p))));
  const Point u = times(scale, minus(a, p));
  const Point v = times(scale, minus(b, p));
  const Point w = times(scale, minus(c, p));
  const real volume = dot_product(u, cross_product(v, w));
  const real terms = fabs(u.x) * (fabs(v.y * w.z) + fabs(v.z * w.y)) +
                     fabs(u.y) * (fabs(v.z * w.x) + fabs(v.x * w.z)) +
                     fabs(u.z) * (fabs(v.x * w.y) + fabs(v.y * w.x));
  const bool sure = fabs(volume) > fma(terms, 10 * ROUNDOFF, REAL_MIN);
  const Sight sight = {u, v, w, volume, sure ? sign_of(volume) : exact_side(p, a, b, c)};
  return sight;
}

INLINE bool signs_clash(const int i, const int j, const int k) {
  return max(max(i, j), k) > 0 && min(min(i, j), k) < 0;
}

// Whether a point in the triangle's plane is on the triangle, which holds if it does in the
// projection along every axis. For a triangle with no area, that test accepts its whole line, so
// the point must also be in the triangle's box.
OUT_OF_LINE bool lies_within(const Point p, const Point a, const Point b, const Point c) {
  bool within = same_point(into_box(p, a, b, c), p);
  ROLLED
  for (int axis = 0; axis < 3 && within; ++axis) {
    const Point o = rotate_axes(p, axis);
    const Point u = rotate_axes(a, axis);
    const Point v = rotate_axes(b, axis);
    const Point w = rotate_axes(c, axis);
    within = !signs_clash(turn_around(o, u, v), turn_around(o, v, w), turn_around(o, w, u));
  }
  return within;
}

// Resolves a zero turn_around() by moving the point by e along x and e^2 along y, for a vanishing e
// (Edelsbrunner and Muecke 1990). The vertical line through it then meets no edge and no vertex.
INLINE int break_tie(const int turn, const Point a, const Point b) {
  return turn != 0 ? turn : a.y != b.y ? (a.y > b.y ? 1 : -1) : (b.x > a.x) - (b.x < a.x);
}

#define ON_TRIANGLE 2

// 1 if the ray up from `p` crosses the triangle from behind, -1 if from the front, 0 if not at all;
// or ON_TRIANGLE.
INLINE int crossing_above(const Point p, const Point a, const Point b, const Point c) {
  const Point boxed = into_box(p, a, b, c);
  if (boxed.x != p.x || boxed.y != p.y || boxed.z < p.z) return 0;
  const int ab = turn_around(p, a, b);
  const int bc = turn_around(p, b, c);
  const int ca = turn_around(p, c, a);
  if (signs_clash(ab, bc, ca)) return 0;
  const int turn = break_tie(ab, a, b);
  const int crossing = break_tie(bc, b, c) == turn && break_tie(ca, c, a) == turn ? turn : 0;
  if (boxed.z > p.z) return crossing;
  const int side = sight_from(p, a, b, c).side;
  if (side == 0) return lies_within(p, a, b, c) ? ON_TRIANGLE : 0;
  return side == crossing ? crossing : 0;
}
