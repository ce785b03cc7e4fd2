// What is known of one triangle's least wall, between the steps of lib/thickness/least_walls.cpp.
#pragma once

#include "geometry/closest_point.h"
#include "thickness/wall_face.h"

typedef struct {
  Point a, b, c;  // It faces out, and ab is its longest edge.

  // The shortest path so far. There is none while `opposite` is MISS.
  Point start, end;
  real length;

  // The same with its ends moved off the triangles' edges, where a ray can tell if it is clear.
  // Probes are aimed near it.
  Point from, to;
  real bound;  // The length of the shortest path, clear or not.

  uint opposite;
  uint slot;  // Its place in the view that was searched last, or MISS if it is in another.
  uint body;
} Wall;

INLINE Triangle triangle_of_wall(global const Wall* wall) {
  const Triangle t = {wall->a, wall->b, wall->c, MISS};
  return t;
}

// The point nearest to `p` that keeps away from a triangle's edges: by a small share of a path's
// `length`, and by more than rounding.
INLINE Point off_the_edges(const Triangle t, const Point p, const real length) {
  const Point ab = minus(t.b, t.a), ac = minus(t.c, t.a);
  const real scale = scale_to_one(ab);
  const real to_c = length_of(ab), to_b = length_of(ac);
  const real round = to_c + to_b + length_of(minus(t.c, t.b));
  const Point centre = plus_times(plus_times(t.a, to_b / round, ab), to_c / round, ac);
  const real radius =
      length_of(fine_cross_product(times(scale, ab), times(scale, ac))) / (scale * round) / scale;
  const real size = largest_size(sum_of_sizes(t.a), sum_of_sizes(t.b), sum_of_sizes(t.c));
  const real share = fmin(fmax(length * 0x1p-11f, size * (64 * ROUNDOFF)) / radius, (real)0.5f);
  return closest_on_triangle(p, plus_times(t.a, share, minus(centre, t.a)),
                             plus_times(t.b, share, minus(centre, t.b)),
                             plus_times(t.c, share, minus(centre, t.c)))
      .point;
}
