// The closest point on a triangle to a query point. This file also compiles as C++.
//
// The angles at a triangle's longest edge are acute, so two signs select the only edge that can be
// nearest, and a third says whether the face is nearer. The edges of a needle are so nearly
// parallel, or so short, that rounding can flip those signs far from it. So the face is taken only
// within the rectangle on the longest edge that holds the triangle, and a flipped sign then moves
// the answer only by a rounding error. Clamping to the triangle's box keeps the rounded distance no
// less than that to any enclosing box.
//
// The closest point on an edge is computed from that edge alone, with its ends in a fixed order, so
// all triangles that share an edge or a vertex tie there.
#pragma once

#include "geometry/vector.h"

typedef struct {
  Point point;
  Point offset;  // point - query, but computed with less rounding error.
  bool exists;   // False if a coordinate is NaN, infinite or about as large as REAL_MAX.
} Closest;

// `scale` is a power of two that brings the ends' offsets from `p` below 2.
INLINE Closest closest_on_edge(const Point p, const Point one, const Point other,
                               const real scale) {
  const bool in_order = point_before(one, other);
  const Point a = either(in_order, one, other);
  const Point b = either(in_order, other, one);
  const Point to_a = minus(a, p);
  const Point to_b = minus(b, p);
  const Point edge = times(scale, minus(b, a));
  const real along = -dot_product(times(scale, to_a), edge);
  const real whole = dot_product(edge, edge);
  const bool at_b = along >= whole;
  const real share = along > 0 && !at_b ? along / whole : 0;
  const Closest closest = {
      into_box(plus_times(either(at_b, b, a), share, minus(b, a)), a, b, b),
      into_box(plus_times(either(at_b, to_b, to_a), share, minus(b, a)), to_a, to_b, to_b), true};
  return closest;
}

INLINE real squared_span(const Point p, const Point q, const real scale) {
  const Point edge = times(scale, minus(q, p));
  return dot_product(edge, edge);
}

INLINE Closest closest_on_triangle(const Point p, const Point first, const Point second,
                                   const Point third) {
  const real size = sum_of_sizes(minus(first, p)) + sum_of_sizes(minus(second, p)) +
                    sum_of_sizes(minus(third, p));
  const real unit = power_below(size);
  const real scale = inverse_power(unit);

  // The longest edge becomes ab.
  const real span_0 = squared_span(first, second, scale);
  const real span_1 = squared_span(second, third, scale);
  const real span_2 = squared_span(third, first, scale);
  const bool from_first = span_0 >= span_1 && span_0 >= span_2;
  const bool from_second = span_1 >= span_2;
  const Point a = either(from_first, first, either(from_second, second, third));
  const Point b = either(from_first, second, either(from_second, third, first));
  const Point c = either(from_first, third, either(from_second, first, second));

  const Point to_a = times(scale, minus(a, p));
  const Point to_c = times(scale, minus(c, p));
  const Point ab = times(scale, minus(b, a));
  const Point normal = fine_cross_product(ab, times(scale, minus(c, a)));
  const real area = dot_product(normal, normal);
  // The point's height over ab, in the triangle's plane. That of c is `area`.
  const real height = dot_product(normal, cross_product(to_a, ab));
  // A triangle with less area lies within a rounding error of ab, and is treated as that edge.
  const bool over_ab = area > ROUNDOFF * ROUNDOFF * ROUNDOFF * ROUNDOFF * ROUNDOFF && height > 0;
  const bool beside_a = dot_product(to_c, ab) > 0;
  const Point side = times(scale, either(beside_a, minus(a, c), minus(c, b)));

  const real along = -dot_product(to_a, ab);
  const bool in_rectangle =
      height <= area && along >= 0 && along <= fmax(fmax(span_0, span_1), span_2);

  Closest closest;
  if (over_ab && in_rectangle && dot_product(normal, cross_product(to_c, side)) > 0) {
    const Point offset = times(unit, times(dot_product(normal, to_a) / area, normal));
    closest.point = into_box(plus_times(p, 1, offset), a, b, c);
    closest.offset = into_box(offset, minus(a, p), minus(b, p), minus(c, p));
  } else {
    closest = closest_on_edge(p, either(over_ab && !beside_a, b, a), either(over_ab, c, b), scale);
  }
  closest.exists = size < REAL_MAX / 4;
  return closest;
}
