// Quick proofs that two finite triangles meet, or do not. Each sign is taken only where it exceeds
// a bound on its rounding (Shewchuk 1997), so false means that geometry/meeting.h must decide.
#pragma once

#include "geometry/meeting.h"

INLINE Point sizes_of(const Point p) { return point_of(fabs(p.x), fabs(p.y), fabs(p.z)); }

// The sign of `number`, or 0 if `error` or an overflow may have changed it.
INLINE int sure_sign(const real number, const real error) {
  return isinf(number) ? 0 : (number > error) - (number < -error);
}

typedef struct {
  Point corner;
  Point normal;
  Point doubt;  // The error of a height, for each unit of distance from the corner along an axis.
} Plane;

INLINE Plane plane_of(const Triangle t) {
  const Point u = minus(t.b, t.a);
  const Point v = minus(t.c, t.a);
  const Point terms = point_of(fabs(u.y * v.z) + fabs(u.z * v.y), fabs(u.z * v.x) + fabs(u.x * v.z),
                               fabs(u.x * v.y) + fabs(u.y * v.x));
  const Plane plane = {
      t.a, cross_product(u, v),
      plus_times(point_of(2 * REAL_MIN, 2 * REAL_MIN, 2 * REAL_MIN), 10 * ROUNDOFF, terms)};
  return plane;
}

INLINE int sure_side(const Plane plane, const Point p) {
  const Point to = minus(p, plane.corner);
  return sure_sign(dot_product(plane.normal, to),
                   dot_product(plane.doubt, sizes_of(to)) + 4 * REAL_MIN);
}

// Whether `u` lies on one side of the plane, but for the corners whose bits are set in `common`.
INLINE bool plane_parts(const Plane plane, const Triangle u, const uint common) {
  const int sum = (common & 1 ? 0 : sure_side(plane, u.a)) +
                  (common & 2 ? 0 : sure_side(plane, u.b)) +
                  (common & 4 ? 0 : sure_side(plane, u.c));
  return sum != 0 && abs(sum) == 3 - popcount(common);
}

INLINE bool surely_apart(const Triangle t, const Triangle u) {
  return !boxes_meet(t, u) || plane_parts(plane_of(t), u, 0) || plane_parts(plane_of(u), t, 0);
}

// Whether an edge of `t` surely passes through `u`, away from its own ends and the border of `u`.
INLINE bool surely_pierces(Triangle t, Triangle u) {
  const Plane plane = plane_of(u);
  ROLLED
  for (int k = 0; k < 3; ++k, t = rolled(t)) {
    if (sure_side(plane, t.a) * sure_side(plane, t.b) != -1) continue;
    int sum = 0;
    ROLLED
    for (int edge = 0; edge < 3; ++edge, u = rolled(u)) {
      sum += sure_side(plane_of(triangle_from(t.a, t.b, u.a)), u.b);
    }
    if (abs(sum) == 3) return true;
  }
  return false;
}

// They then share a point that is on no common edge or corner.
INLINE bool surely_meet(const Triangle t, const Triangle u) {
  return surely_pierces(t, u) || surely_pierces(u, t);
}

// Seen from above, as turn_around().
INLINE int sure_turn(const Point p, const Point a, const Point b) {
  const real left = (a.x - p.x) * (b.y - p.y);
  const real right = (a.y - p.y) * (b.x - p.x);
  return sure_sign(left - right, fma(fabs(left) + fabs(right), 4 * ROUNDOFF, 4 * REAL_MIN));
}

INLINE bool is_past_edge(const Point p, const Triangle t, const int inward) {
  return sure_turn(t.a, t.b, p) == -inward || same_point(p, t.a) || same_point(p, t.b);
}

// Whether, seen from above, `u` lies beyond an edge of `t`, but for that edge's ends.
INLINE bool edge_parts(Triangle t, const Triangle u) {
  const int inward = sure_turn(t.a, t.b, t.c);
  for (int k = 0; k < 3 && inward != 0; ++k, t = rolled(t)) {
    if (is_past_edge(u.a, t, inward) && is_past_edge(u.b, t, inward) &&
        is_past_edge(u.c, t, inward)) {
      return true;
    }
  }
  return false;
}

INLINE Triangle seen_along(const int axis, const Triangle t) {
  return triangle_from(rotate_axes(t.a, axis), rotate_axes(t.b, axis), rotate_axes(t.c, axis));
}

// The same triangle with the corner first whose bit is set in `common`.
INLINE Triangle from_common(const Triangle t, const uint common) {
  return triangle_from(either(common & 1, t.a, either(common & 2, t.b, t.c)),
                       either(common & 1, t.b, either(common & 2, t.c, t.a)),
                       either(common & 1, t.c, either(common & 2, t.a, t.b)));
}

INLINE Point roughly_unit(const Point p) {
  return times(native_rsqrt((float)dot_product(p, p)), p);
}

INLINE int sure_way(const Point way, const Point edge) {
  return sure_sign(dot_product(way, edge),
                   fma(dot_product(sizes_of(way), sizes_of(edge)), 6 * ROUNDOFF, 4 * REAL_MIN));
}

// For triangles whose first corner is common: whether the plane between their bisectors parts them.
// Its normal need not be accurate. It serves where their edges are in line, as in a regular grid.
INLINE bool bisector_parts(const Triangle t, const Triangle u) {
  const Point tb = minus(t.b, t.a);
  const Point tc = minus(t.c, t.a);
  const Point ub = minus(u.b, t.a);
  const Point uc = minus(u.c, t.a);
  const Point way = minus(plus_times(roughly_unit(tb), 1, roughly_unit(tc)),
                          plus_times(roughly_unit(ub), 1, roughly_unit(uc)));
  return sure_way(way, tb) + sure_way(way, tc) - sure_way(way, ub) - sure_way(way, uc) == 4;
}

// A bit for each corner of `t` that `u` has too.
INLINE uint common_corners(const Triangle t, const Triangle u) {
  return is_corner(t.a, u) | is_corner(t.b, u) << 1 | is_corner(t.c, u) << 2;
}

// For two triangles of one mesh: whether they surely share no more than a common edge or vertex.
INLINE bool surely_sound(const Triangle t, const Triangle u) {
  if (!boxes_meet(t, u)) return true;
  const uint of_t = common_corners(t, u);
  const uint of_u = common_corners(u, t);
  const Plane plane = plane_of(t);
  if (plane_parts(plane, u, of_u)) return true;
  if (popcount(of_t) == 1 && popcount(of_u) == 1 &&
      bisector_parts(from_common(t, of_t), from_common(u, of_u))) {
    return true;
  }
  const Point size = sizes_of(plane.normal);
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  const Triangle flat_t = seen_along(axis, t);
  const Triangle flat_u = seen_along(axis, u);
  return edge_parts(flat_t, flat_u) || edge_parts(flat_u, flat_t) ||
         plane_parts(plane_of(u), t, of_t);
}
