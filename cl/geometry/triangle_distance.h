// The distance between two finite triangles that do not meet: the least over each corner against
// the other triangle, and each pair of edges.
//
// Each of those is measured between two real points, so none is too small by more than a rounding,
// however nearly parallel the edges are. Triangles that share the nearest edge or vertex tie.
#pragma once

#include "geometry/closest_point.h"
#include "geometry/meeting.h"

INLINE real corner_distance(const Point p, const Triangle t) {
  const Closest closest = closest_on_triangle(p, t.a, t.b, t.c);
  return closest.exists ? length_of(closest.offset) : INFINITY;
}

// Infinite unless the nearest point of the first edge lies between its ends.
INLINE real edge_distance(const Triangle t, const Triangle u) {
  const bool t_in_order = point_before(t.a, t.b);
  const bool u_in_order = point_before(u.a, u.b);
  const Point start = either(t_in_order, t.a, t.b);
  const Point edge = minus(either(t_in_order, t.b, t.a), start);
  const Point from = minus(either(u_in_order, u.a, u.b), start);
  const Point to = minus(either(u_in_order, u.b, u.a), start);
  const real scale =
      inverse_power(power_below(sum_of_sizes(edge) + sum_of_sizes(from) + sum_of_sizes(to)));
  const Point other = times(scale, minus(to, from));
  const Point normal = fine_cross_product(times(scale, edge), other);
  const real along = dot_product(fine_cross_product(times(scale, from), other), normal);
  const real whole = dot_product(normal, normal);
  if (!(along > 0 && along < whole)) return INFINITY;
  return length_of(closest_on_edge(times(along / whole, edge), from, to, scale).offset);
}

INLINE real triangle_distance(Triangle t, Triangle u) {
  real least = INFINITY;
  ROLLED
  for (int i = 0; i < 6; ++i) {
    least = fmin(least, corner_distance(t.a, u));
    const Triangle other = u;
    u = rolled(t);
    t = other;
  }
  ROLLED
  for (int i = 0; i < 9; ++i) {
    least = fmin(least, edge_distance(t, u));
    u = rolled(u);
    if (i % 3 == 2) t = rolled(t);
  }
  return least;
}
