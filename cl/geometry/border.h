// A short cut through the exact test, for lines that are aligned with a grid. These often meet
// edges and vertices, and simple comparisons then prove which barycentric weights are zero. It
// calls no out-of-line function, so the fast path can use it.
#pragma once

#include "geometry/crossing.h"

// The cooperative kernels have few rays, and are quicker without this code.
#if defined(FIXED_POINT) && !COOPERATIVE

// Whether p.x q.y and p.y q.x are exactly equal, with no underflow or overflow to hide it.
INLINE bool same_products(const Point p, const Point q) {
  const float product = p.x * q.y;
  return product == p.y * q.x && fabs(product) > ERROR_FLOOR && isfinite(product) &&
         fma(p.x, q.y, -product) == fma(p.y, q.x, -product);
}

INLINE bool shears_exactly(const Point o, const Point p) {
  return lost_from_difference(p.x, o.x) == 0 && lost_from_difference(p.y, o.y) == 0;
}

// As t_on_edge(), but returns NaN where that would need the multi-limb arithmetic of exact.h.
INLINE float t_on_edge_in_registers(const Point o, const Point d, const Point one,
                                    const Point other) {
  const bool in_order = point_before(one, other);
  const Point p = in_order ? one : other;
  const Point q = in_order ? other : one;
  bool along_x = d.y == 0 && p.y == o.y;
  Wide offset_p = {0, 0};
  Wide offset_q = {0, 0};
  ROLLED
  for (int turn = 0; turn < 3 && offset_q.mantissa == 0; ++turn) {
    const bool of_p = offset_p.mantissa == 0;
    const Point zero = {0, 0, 0};
    const Point direction = {0, along_x ? d.x : d.y, d.z};
    const Point origin = {0, along_x ? o.x : o.y, o.z};
    const Point end = {0, of_p ? (along_x ? p.x : p.y) : (along_x ? q.x : q.y), of_p ? p.z : q.z};
    const FixedVector along = fixed_difference(direction, zero);
    const FixedVector step = fixed_difference(end, origin);
    const FixedVector across = {1, 0, 0, 0, true};
    if (!along.exact || !step.exact) return NAN;
    const Wide offset = fixed_determinant(along, step, across);
    if (of_p) {
      offset_p = offset;
      along_x |= offset.mantissa == 0;
    } else {
      offset_q = offset;
    }
  }
  return t_between_offsets(o, d, p, q, offset_p, offset_q);
}

// Tries to decide a crossing that cross_quickly() could not, and returns whether it did. If so, all
// of `crossing` but u and v is as cross_slowly() would set it.
INLINE bool cross_border(const Line* line, const Point vertex_a, const Point vertex_b,
                         const Point vertex_c, Crossing* crossing) {
  const Point o = line->origin;
  const Point d = line->direction;
  if (d.x != 0 && d.y != 0) return false;
  const Point a = rotate_axes(vertex_a, line->axis);
  const Point b = rotate_axes(vertex_b, line->axis);
  const Point c = rotate_axes(vertex_c, line->axis);
  const Point sa = shear(line, a);
  const Point sb = shear(line, b);
  const Point sc = shear(line, c);
  const float wa = edge_function(sb, sc);
  const float wb = edge_function(sc, sa);
  const float wc = edge_function(sa, sb);
  const float bound = weight_bound(sa, sb, sc, DRIFT(line->slope_x), DRIFT(line->slope_y));
  const int sure =
      (fabs(wa) > bound ? 1 : 0) | (fabs(wb) > bound ? 2 : 0) | (fabs(wc) > bound ? 4 : 0);
  int known = sure | (lined_up(o, d, b, c) ? 1 : 0) | (lined_up(o, d, c, a) ? 2 : 0) |
              (lined_up(o, d, a, b) ? 4 : 0);
  if (known != INTERIOR && d.x == 0 && d.y == 0 && shears_exactly(o, a) && shears_exactly(o, b) &&
      shears_exactly(o, c)) {
    known |= (same_products(sb, sc) ? 1 : 0) | (same_products(sc, sa) ? 2 : 0) |
             (same_products(sa, sb) ? 4 : 0);
  }
  if (known != INTERIOR) return false;
  if (sure == 0) return true;

  // The weights that are certain share one sign, or cross_quickly() would have reported a miss.
  const Point first = sure & 1 ? a : sure & 2 ? b : c;
  const Point last = sure & 4 ? c : sure & 2 ? b : a;
  crossing->side = ((sure & 1 ? wa : sure & 2 ? wb : wc) > 0) == (d.z > 0) ? -1 : 1;
  crossing->barycentric_mask = sure;
  crossing->t =
      popcount(sure) == 1 ? t_of_vertex(o, d, first) : t_on_edge_in_registers(o, d, first, last);
  return !isnan(crossing->t);
}

#else

INLINE bool cross_border(const Line* line, const Point a, const Point b, const Point c,
                         Crossing* crossing) {
  return false;
}

#endif
