// The edge or vertex at which a ray meets a triangle, by which its hits of neighbours are merged.
#pragma once

#include "geometry/crossing.h"
#include "geometry/triangle.h"

// The top bit of a recorded hit's slot says that it is on an edge or a vertex.
#define ON_BORDER 0x80000000u
#define SLOT_OF(record) ((record).slot & ~ON_BORDER)

INLINE uint marked_slot(const uint slot, const Crossing crossing) {
  return crossing.barycentric_mask == INTERIOR ? slot : slot | ON_BORDER;
}

// The edge that a line passes through, with its ends in a fixed order; for a vertex they are equal.
typedef struct {
  Point first;
  Point last;
  int side;
} Border;

OUT_OF_LINE Border border_of(const Line line, const Triangle triangle) {
  const Crossing crossing =
      cross_exactly(line.origin, line.direction, rotate_axes(triangle.a, line.axis),
                    rotate_axes(triangle.b, line.axis), rotate_axes(triangle.c, line.axis));
  const Point p = crossing.barycentric_mask & 1   ? triangle.a
                  : crossing.barycentric_mask & 2 ? triangle.b
                                                  : triangle.c;
  const Point q = crossing.barycentric_mask & 4   ? triangle.c
                  : crossing.barycentric_mask & 2 ? triangle.b
                                                  : triangle.a;
  const bool in_order = point_before(p, q);
  const Border border = {in_order ? p : q, in_order ? q : p, crossing.side};
  return border;
}
