// The nearest points of a face and a triangle that lies wholly behind it, in the face's frame. In
// most walls the path between them is within both cones, and wall_path.h need search no further.
//
// Unlike geometry/triangle_distance.h this gives the points, and has no branch to part the lanes.
#pragma once

#include "thickness/wall_face.h"

typedef struct {
  Point a, b, c;  // ab is the longest edge.
  Point normal;   // The unit normal that points out of the material.
  real doubt;     // A path must go deeper than this. Any other only shows that the two touch.
} Target;

typedef struct {
  real square;
  Point from, step;
} NearestPair;

INLINE void next_corner(Point* first, Point* second, Point* third) {
  const Point was_first = *first;
  *first = *second;
  *second = *third;
  *third = was_first;
}

// Whether a point in a triangle's plane is on it. The sides of a sliver meet at so small an angle
// that they do not say where it ends, so the point must also be beside its longest edge ab.
INLINE bool is_on(const Point p, const Point a, const Point b, const Point c, const Point normal) {
  const Point ab = minus(b, a);
  const real first = dot_product(cross_product(ab, minus(p, a)), normal);
  const real second = dot_product(cross_product(minus(c, b), minus(p, b)), normal);
  const real third = dot_product(cross_product(minus(a, c), minus(p, c)), normal);
  return (fmin(fmin(first, second), third) >= 0 || fmax(fmax(first, second), third) <= 0) &&
         dot_product(minus(p, a), ab) >= 0 && dot_product(minus(p, b), ab) <= 0;
}

INLINE void offer_pair(NearestPair* best, const bool valid, const Point from, const Point step) {
  const real square = dot_product(step, step);
  const bool nearer = valid && square < best->square;
  best->square = nearer ? square : best->square;
  best->from = either(nearer, from, best->from);
  best->step = either(nearer, step, best->step);
}

// 1 over the square of a vector's length, kept finite.
INLINE real inverse_square(const Point v) { return 1 / fmax(dot_product(v, v), (real)0x1p-100f); }

INLINE real share_of(const real part, const real inverse_whole) {
  return fmin(fmax(part * inverse_whole, (real)0), (real)1);
}

// The edges from `own` along `u` and from `other` along `v`.
INLINE void offer_edges(NearestPair* best, const Point own, const Point u, const Point other,
                        const Point v) {
  const Point between = minus(other, own);
  const Point normal = fine_cross_product(u, v);
  real s = share_of(dot_product(cross_product(between, v), normal), inverse_square(normal));
  const real t = share_of(-dot_product(plus_times(between, -s, u), v), inverse_square(v));
  const Point to = plus_times(between, t, v);
  s = share_of(dot_product(to, u), inverse_square(u));
  offer_pair(best, true, plus_times(own, s, u), plus_times(to, -s, u));
}

INLINE NearestPair nearest_pair(const Face face, const Target target) {
  const Point zero = point_of(0, 0, 0);
  const Point end = point_of(face.length, 0, 0);
  const Point apex = point_of(face.apex, face.width, 0);
  NearestPair best = {INFINITY, zero, zero};
  Point own = zero, own_next = end, own_last = apex;
  Point other = target.a, other_next = target.b, other_last = target.c;
  ROLLED
  for (uint k = 0; k < 3; ++k) {
    const Point foot = point_of(other.x, other.y, 0);
    offer_pair(&best, is_on(foot, zero, end, apex, point_of(0, 0, 1)), foot,
               point_of(0, 0, other.z));
    const Point step = times(dot_product(target.normal, minus(target.a, own)), target.normal);
    offer_pair(&best, is_on(plus_times(own, 1, step), target.a, target.b, target.c, target.normal),
               own, step);
    const Point edge = minus(own_next, own);
    offer_edges(&best, own, edge, target.a, minus(target.b, target.a));
    offer_edges(&best, own, edge, target.b, minus(target.c, target.b));
    offer_edges(&best, own, edge, target.c, minus(target.a, target.c));
    next_corner(&own, &own_next, &own_last);
    next_corner(&other, &other_next, &other_last);
  }
  return best;
}
