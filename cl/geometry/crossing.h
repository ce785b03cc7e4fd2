// Where a line crosses a triangle.
//
// The vertices are sheared so that the line becomes the z axis (Woop, Benthin and Wald 2013), where
// three edge functions give the barycentric weights. These decide only if they exceed a bound on
// all their rounding, the shear's included. Otherwise a finer shear is tried, and then exact
// arithmetic on the inputs decides.
#pragma once

#include "geometry/exact.h"

// A line, with the axes rotated so that z is the largest component of its direction.
typedef struct {
  Point origin;
  Point direction;
  real slope_x;
  real slope_y;
  int axis;  // The original axis that became z.
} Line;

typedef struct {
  real t;
  real u;
  real v;
  int side;              // 1 for the front, -1 for the back, 0 for a miss.
  int barycentric_mask;  // A bit per nonzero weight of a, b, c. One set: vertex; two: edge.
} Crossing;

#define INTERIOR 7

// A cyclic change of axes, which keeps the sign of every determinant.
INLINE Point rotate_axes(const Point p, const int axis) {
  const Point rotated = {axis == 0   ? p.y
                         : axis == 1 ? p.z
                                     : p.x,
                         axis == 0   ? p.z
                         : axis == 1 ? p.x
                                     : p.y,
                         axis == 0   ? p.x
                         : axis == 1 ? p.y
                                     : p.z};
  return rotated;
}

INLINE bool is_finite_point(const Point p) {
  return fabs(p.x) <= REAL_MAX && fabs(p.y) <= REAL_MAX && fabs(p.z) <= REAL_MAX;
}

INLINE bool same_point(const Point p, const Point q) {
  return p.x == q.x && p.y == q.y && p.z == q.z;
}

INLINE bool point_before(const Point p, const Point q) {
  return p.x != q.x ? p.x < q.x : p.y != q.y ? p.y < q.y : p.z < q.z;
}

// Both points are finite, and the direction is not zero.
INLINE Line line_through(const Point origin, const Point direction) {
  const real x = fabs(direction.x);
  const real y = fabs(direction.y);
  const real z = fabs(direction.z);
  Line line;
  line.axis = x > y && x > z ? 0 : y > z ? 1 : 2;
  line.origin = rotate_axes(origin, line.axis);
  line.direction = rotate_axes(direction, line.axis);
  line.slope_x = line.direction.x / line.direction.z;
  line.slope_y = line.direction.y / line.direction.z;
  return line;
}

// The t of the point with barycentric coordinates u and v, given the vertices' depths. It is
// measured from the first, so equal depths give exactly that depth. Adding zero turns -0 into 0.
INLINE real t_between(const real a, const real b, const real c, const real u, const real v,
                      const real dz) {
  const real depth = fma(v, c - a, fma(u, b - a, a));
  return fmin(fmax(depth, fmin(fmin(a, b), c)), fmax(fmax(a, b), c)) / dz + 0.0f;
}

INLINE real t_of_vertex(const Point o, const Point d, const Point p) {
  return (p.z - o.z) / d.z + 0.0f;
}

// The t at which the line crosses the segment pq, given the ends' signed offsets from the line.
INLINE real t_between_offsets(const Point o, const Point d, const Point p, const Point q,
                              const Wide offset_p, const Wide offset_q) {
  const int exponent = max(offset_p.exponent, offset_q.exponent);
  const real share =
      narrow(offset_p, exponent) / (narrow(offset_p, exponent) - narrow(offset_q, exponent));
  return t_between(p.z - o.z, q.z - o.z, p.z - o.z, share, 0, d.z);
}

// The t of a line that passes exactly through the edge between p and q, from that edge alone and in
// a fixed order: every triangle that has the edge gets the same bits.
INLINE real t_on_edge(const Point o, const Point d, const Point one, const Point other) {
  const bool in_order = point_before(one, other);
  const Point p = in_order ? one : other;
  const Point q = in_order ? other : one;
  // The ends' offsets from the line are opposite, and any component gives their ratio.
  const Point zero = {0, 0, 0};
  Point across = {1, 0, 0};
  Wide offset_p = {0, 0};
  Wide offset_q = {0, 0};
  ROLLED
  for (int turn = 0; turn < 3; ++turn) {
    if (turn == 1) {
      if (offset_p.mantissa != 0) continue;
      across.x = 0;
      across.y = 1;
    }
    offset_q = exact_determinant(d, turn == 2 ? q : p, o, across, zero);
    if (turn != 2) offset_p = offset_q;
  }
  return t_between_offsets(o, d, p, q, offset_p, offset_q);
}

// Whether the line and the edge between p and q plainly lie in one plane, as is usual for a line
// that is lined up with a grid: both keep to one x or one y, or the line is along z and meets an
// end.
INLINE bool lined_up(const Point o, const Point d, const Point p, const Point q) {
  const int planes = (d.x == 0 ? 1 : 0) | (d.y == 0 ? 2 : 0);
  const int of_p = planes & ((p.x == o.x ? 1 : 0) | (p.y == o.y ? 2 : 0));
  const int of_q = planes & ((q.x == o.x ? 1 : 0) | (q.y == o.y ? 2 : 0));
  return (of_p & of_q) != 0 || of_p == 3 || of_q == 3;
}

INLINE Wide exact_weight(const Point o, const Point d, const Point p, const Point q) {
  const Wide zero = {0, 0};
  return lined_up(o, d, p, q) ? zero : exact_determinant(d, p, o, q, o);
}

// Decides a crossing in exact arithmetic. All five arguments are in the line's rotated axes.
OUT_OF_LINE Crossing cross_exactly(const Point o, const Point d, const Point a, const Point b,
                                   const Point c) {
  Crossing crossing = {0, 0, 0, 0, 0};
  if (!is_finite_point(a) || !is_finite_point(b) || !is_finite_point(c) || same_point(a, b) ||
      same_point(b, c) || same_point(c, a)) {
    return crossing;
  }
  // Loops, here and in t_on_edge(), since Mesa inlines every call.
  Wide wa = {0, 0};
  Wide wb = {0, 0};
  Wide wc = {0, 0};
  ROLLED
  for (int k = 0; k < 3; ++k) {
    wa = wb;
    wb = wc;
    wc = exact_weight(o, d, k == 0 ? b : k == 1 ? c : a, k == 0 ? c : k == 1 ? a : b);
    if (wb.mantissa * wc.mantissa < 0) return crossing;
  }
  const bool positive = wa.mantissa > 0 || wb.mantissa > 0 || wc.mantissa > 0;
  const bool negative = wa.mantissa < 0 || wb.mantissa < 0 || wc.mantissa < 0;
  // With neither, the line is in the triangle's plane or the triangle has no area.
  if (positive == negative) return crossing;

  const int exponent = larger_exponent(larger_exponent(larger_exponent(0, wa), wb), wc);
  const real sum = fabs(narrow(wa, exponent) + narrow(wb, exponent) + narrow(wc, exponent));
  crossing.u = fabs(narrow(wb, exponent)) / sum;
  crossing.v = fabs(narrow(wc, exponent)) / sum;
  crossing.side = negative ? 1 : -1;
  crossing.barycentric_mask =
      (wa.mantissa != 0 ? 1 : 0) | (wb.mantissa != 0 ? 2 : 0) | (wc.mantissa != 0 ? 4 : 0);
  const Point first = wa.mantissa != 0 ? a : wb.mantissa != 0 ? b : c;
  const Point last = wc.mantissa != 0 ? c : wb.mantissa != 0 ? b : a;
  if (crossing.barycentric_mask == INTERIOR) {
    crossing.t = t_between(a.z - o.z, b.z - o.z, c.z - o.z, crossing.u, crossing.v, d.z);
  } else if (same_point(first, last)) {
    crossing.t = t_of_vertex(o, d, first);
  } else {
    crossing.t = t_on_edge(o, d, first, last);
  }
  return crossing;
}

INLINE Point shear(const Line* line, const Point p) {
  const real z = p.z - line->origin.z;
  const Point sheared = {fma(-line->slope_x, z, p.x - line->origin.x),
                         fma(-line->slope_y, z, p.y - line->origin.y), z};
  return sheared;
}

INLINE real edge_function(const Point p, const Point q) { return fma(p.x, q.y, -(p.y * q.x)); }

// Makes up for the rounding of the one product in edge_function() (Kahan's method).
INLINE real refine_edge_function(const real value, const Point p, const Point q) {
  return value - fma(p.y, q.x, -(p.y * q.x));
}

INLINE real largest_size(const real a, const real b, const real c) {
  return fmax(fmax(fabs(a), fabs(b)), fabs(c));
}

// A floor for error bounds. Even ROUNDOFF times this is more than any underflow loses.
#define ERROR_FLOOR BY_PRECISION(0x1p-100f, 0x1p-960)

// The most that an edge function of these sheared vertices is wrong by. In ROUNDOFFs, each x is
// wrong by at most 2 |x| + `drift_x` |z|; the 3.25 also covers the edge function's own roundings.
// The bound overflows before any weight does, and its floor is far above underflow.
INLINE real weight_bound(const Point a, const Point b, const Point c, const real drift_x,
                         const real drift_y) {
  const real x = largest_size(a.x, b.x, c.x);
  const real y = largest_size(a.y, b.y, c.y);
  const real z = largest_size(a.z, b.z, c.z);
  const real error_x = fma(drift_x, z, fma(x, (real)3.25f, ERROR_FLOOR));
  const real error_y = fma(drift_y, z, fma(y, (real)3.25f, ERROR_FLOOR));
  return fma(fma(error_x, fma(error_y, ROUNDOFF, y), error_y * x), 2 * ROUNDOFF, ERROR_FLOOR);
}

// Decides a hit or a miss from sheared vertices. Returns false if rounding leaves that uncertain,
// or after any NaN.
INLINE bool decide_crossing(const Point a, const Point b, const Point c, const real drift_x,
                            const real drift_y, const real dz, Crossing* crossing) {
  const real wa = edge_function(b, c);
  const real wb = edge_function(c, a);
  const real wc = edge_function(a, b);
  const real bound = weight_bound(a, b, c, drift_x, drift_y);
  if (fmax(fmax(wa, wb), wc) > bound && fmin(fmin(wa, wb), wc) < -bound) return true;
  if (!(fabs(wa) > bound && fabs(wb) > bound && fabs(wc) > bound)) return false;

  const real weight_b = refine_edge_function(wb, c, a);
  const real weight_c = refine_edge_function(wc, a, b);
  const real sum = refine_edge_function(wa, b, c) + weight_b + weight_c;
  crossing->u = weight_b / sum;
  crossing->v = weight_c / sum;
  crossing->t = t_between(a.z, b.z, c.z, crossing->u, crossing->v, dz);
  crossing->side = (sum > 0) == (dz > 0) ? -1 : 1;
  crossing->barycentric_mask = INTERIOR;
  return true;
}

// The exact rounding error of a - b (Knuth's two-sum).
INLINE real lost_from_difference(const real a, const real b) {
  const real difference = a - b;
  const real b_part = a - difference;
  return (a - (difference + b_part)) + (b_part - b);
}

// One coordinate of shear(), with the roundings of both differences and of the slope made up for.
INLINE real shear_finely(const real p, const real o, const real d, const Point vertex,
                         const Point origin, const real dz) {
  const real slope = d / dz;
  const real z = vertex.z - origin.z;
  const real lost =
      fma(-slope, lost_from_difference(vertex.z, origin.z), lost_from_difference(p, o));
  return fma(-slope, z, p - o) + fma(fma(slope, dz, -d) / dz, z, lost);
}

INLINE Point shear_point_finely(const Point o, const Point d, const Point p) {
  const Point sheared = {shear_finely(p.x, o.x, d.x, p, o, d.z),
                         shear_finely(p.y, o.y, d.y, p, o, d.z), p.z - o.z};
  return sheared;
}

// The second stage, which falls back on the exact test. Unlike the plain shear's, its error hardly
// grows with the triangle's distance. It decides all but a few in a thousand of the cases that the
// first stage leaves, unless the line really is on an edge.
OUT_OF_LINE Crossing cross_finely(const Point o, const Point d, const Point a, const Point b,
                                  const Point c) {
  Crossing crossing = {0, 0, 0, 0, 0};
  // The slopes' remainders lose at most 2^-86 to underflow, or 2^-622 in doubles, unless the
  // direction is tiny.
  const real underflow = BY_PRECISION(0x1p-60f, 0x1p-560);
  if (fabs(d.z) > BY_PRECISION(0x1p-40f, 0x1p-400) && !lined_up(o, d, a, b) &&
      !lined_up(o, d, b, c) && !lined_up(o, d, c, a) &&
      decide_crossing(shear_point_finely(o, d, a), shear_point_finely(o, d, b),
                      shear_point_finely(o, d, c), fma(fabs(d.x / d.z), 128 * ROUNDOFF, underflow),
                      fma(fabs(d.y / d.z), 128 * ROUNDOFF, underflow), d.z, &crossing)) {
    return crossing;
  }
  return cross_exactly(o, d, a, b, c);
}

// The plain shear's error per unit of depth, in ROUNDOFFs: 3 |slope|, or 7 |slope| where division
// is not correctly rounded.
#define DRIFT(slope) fma(fabs(slope), (real)(DIVIDES_CORRECTLY ? 3.25f : 7.25f), ERROR_FLOOR)

// The first stage of the test: the plain shear. Returns false if it cannot decide.
INLINE bool cross_quickly(const Line* line, const Point a, const Point b, const Point c,
                          Crossing* crossing) {
  return decide_crossing(shear(line, rotate_axes(a, line->axis)),
                         shear(line, rotate_axes(b, line->axis)),
                         shear(line, rotate_axes(c, line->axis)), DRIFT(line->slope_x),
                         DRIFT(line->slope_y), line->direction.z, crossing);
}

// The second and third stages of the test: the finer shear, and then exact arithmetic.
INLINE Crossing cross_slowly(const Line* line, const Point a, const Point b, const Point c) {
  // The members are copied, since passing one directly would move the whole line out of registers.
  const Point o = {line->origin.x, line->origin.y, line->origin.z};
  const Point d = {line->direction.x, line->direction.y, line->direction.z};
  return cross_finely(o, d, rotate_axes(a, line->axis), rotate_axes(b, line->axis),
                      rotate_axes(c, line->axis));
}

INLINE Crossing cross_triangle(const Line* line, const Point a, const Point b, const Point c) {
  Crossing crossing = {0, 0, 0, 0, 0};
  return cross_quickly(line, a, b, c, &crossing) ? crossing : cross_slowly(line, a, b, c);
}
