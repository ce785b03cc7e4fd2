// Whether two finite triangles have a point in common, exactly. Triangles are closed sets, and one
// with no area is its segment or point.
//
// Two convex sets that meet do so on the border of one of them, so it is enough to test each edge
// against the other triangle. That takes only signs of orientations (as in Guigue and Devillers
// 2003). This is the rare path, written for little code: see geometry/parting.h for the quick one.
#pragma once

#include "geometry/orientation.h"
#include "geometry/triangle.h"

INLINE bool all_equal(const real p, const real a, const real b, const real c) {
  return p == a && p == b && p == c;
}

// The sign of det[a - p, b - p, c - p]. The zeros that parts in contact give all the time are seen
// without arithmetic.
OUT_OF_LINE int side_of(const Point p, const Point a, const Point b, const Point c) {
  if (all_equal(p.x, a.x, b.x, c.x) || all_equal(p.y, a.y, b.y, c.y) ||
      all_equal(p.z, a.z, b.z, c.z) || same_point(p, a) || same_point(p, b) || same_point(p, c) ||
      same_point(a, b) || same_point(b, c) || same_point(c, a)) {
    return 0;
  }
  return sight_from(p, a, b, c).side;
}

// turn_around(), in the projection along an axis.
OUT_OF_LINE int turn_along(const int axis, const Point p, const Point a, const Point b) {
  const Point o = rotate_axes(p, axis);
  const Point u = rotate_axes(a, axis);
  const Point v = rotate_axes(b, axis);
  if ((u.x == o.x || v.y == o.y) && (u.y == o.y || v.x == o.x)) return 0;
  return turn_around(o, u, v);
}

INLINE bool boxes_meet(const Triangle t, const Triangle u) {
  const Point t_low = lowest_of(t.a, t.b, t.c);
  const Point t_high = highest_of(t.a, t.b, t.c);
  const Point u_low = lowest_of(u.a, u.b, u.c);
  const Point u_high = highest_of(u.a, u.b, u.c);
  return (t_low.x <= u_high.x) & (u_low.x <= t_high.x) & (t_low.y <= u_high.y) &
         (u_low.y <= t_high.y) & (t_low.z <= u_high.z) & (u_low.z <= t_high.z);
}

INLINE Triangle triangle_from(const Point a, const Point b, const Point c) {
  const Triangle t = {a, b, c, 0};
  return t;
}

// The same triangle, from its next corner on.
INLINE Triangle rolled(const Triangle t) {
  const Triangle next = {t.b, t.c, t.a, t.number};
  return next;
}

// Whether, in the projection along an axis, the line of the segment pq or of an edge parts the two.
INLINE bool line_parts(const int axis, const Point p, const Point q, Triangle t) {
  int beside = 0;
  ROLLED
  for (int k = 0; k < 3; ++k, t = rolled(t)) {
    const int turn = turn_along(axis, t.a, t.b, p);
    if (turn != 0 && turn_along(axis, t.a, t.b, q) == turn &&
        turn_along(axis, t.a, t.b, t.c) != turn) {
      return true;
    }
    beside += turn_along(axis, p, q, t.a);
  }
  return abs(beside) == 3;
}

// `p` and `q` may be one point.
INLINE bool segment_meets(const Point p, const Point q, Triangle t) {
  if (!boxes_meet(triangle_from(p, q, q), t)) return false;
  const int p_side = side_of(p, t.a, t.b, t.c);
  const int q_side = side_of(q, t.a, t.b, t.c);
  if (p_side == q_side && p_side != 0) return false;
  int least = 0;
  int most = 0;
  ROLLED
  for (int k = 0; k < 3; ++k, t = rolled(t)) {
    const int side = side_of(p, q, t.a, t.b);
    least = min(least, side);
    most = max(most, side);
  }
  if (p_side != q_side) return least == 0 || most == 0;
  if (least != most) return false;
  // All five points lie in one plane, which at least one projection leaves a plane.
  ROLLED
  for (int axis = 0; axis < 3; ++axis) {
    if (line_parts(axis, p, q, t)) return false;
  }
  return true;
}

INLINE bool is_corner(const Point p, const Triangle t) {
  return same_point(p, t.a) || same_point(p, t.b) || same_point(p, t.c);
}

// Whether an edge of `t` meets `u`. With `beyond`, it must do so beyond their common corners and
// the edge between two of them.
//
// With one common corner, a line from it within both triangles ends on the far border of one. With
// two, the third corner may lie in `u`; a fold where it does not is left to is_folded().
INLINE bool border_meets(Triangle t, const Triangle u, const bool beyond) {
  ROLLED
  for (int k = 0; k < 3; ++k, t = rolled(t)) {
    Point p = t.a;
    Point q = t.b;
    if (beyond && is_corner(t.a, u)) continue;
    const bool b_common = beyond && is_corner(t.b, u);
    const bool c_common = beyond && is_corner(t.c, u);
    // An edge that runs through a common corner counts only with its own end.
    ROLLED
    for (int step = b_common || c_common ? 0 : 1; step < 2; ++step) {
      const bool two = b_common && c_common;
      const Triangle against = step == 1 ? u
                               : two     ? triangle_from(t.b, t.c, t.c)
                                         : triangle_from(t.c, t.c, t.c);
      if (b_common) q = p;
      const bool meets = segment_meets(p, q, against);
      if (step == 1 && meets) return true;
      if (meets && two) break;
      if (meets) q = p;
    }
  }
  return false;
}

// Whether two triangles with a common edge lie in one plane, and on one side of that edge.
INLINE bool is_folded(Triangle t, const Triangle u) {
  ROLLED
  for (int k = 0; k < 2 && is_corner(t.c, u); ++k) t = rolled(t);
  const Point apex = either(!is_corner(u.a, t), u.a, either(!is_corner(u.b, t), u.b, u.c));
  if (!is_corner(t.a, u) || !is_corner(t.b, u) || side_of(apex, t.a, t.b, t.c) != 0) return false;
  ROLLED
  for (int axis = 0; axis < 3; ++axis) {
    const int turn = turn_along(axis, t.a, t.b, t.c);
    if (turn != 0) return turn_along(axis, t.a, t.b, apex) == turn;
  }
  return false;
}

// With `beyond`, for two triangles of one mesh: whether they share more than a common edge or
// vertex. A copy does, unless it has fewer than three corners.
INLINE bool triangles_meet(const Triangle t, const Triangle u, const bool beyond) {
  if (beyond && is_corner(t.a, u) && is_corner(t.b, u) && is_corner(t.c, u) &&
      !same_point(t.a, t.b) && !same_point(t.b, t.c) && !same_point(t.c, t.a)) {
    return true;
  }
  ROLLED
  for (int k = 0; k < 2; ++k) {
    if (border_meets(k == 0 ? t : u, k == 0 ? u : t, beyond)) return true;
  }
  return beyond && is_folded(t, u);
}
