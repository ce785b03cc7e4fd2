// Turns counts of crossings into the winding numbers of a mesh with few open edges.
#include "distances/skirt.h"

// `crossings` are the windings of distances/winding.h, and so are the results.
kernel void add_skirt(RANGE, SPAN(const real, points), global const float* restrict crossings,
                      global const Point* restrict ends, const uint edges, SPAN(uchar, inside),
                      SPAN(float, windings)) {
  FOR_EACH_ITEM (i) {
    const Point p = point_of(ITEM(points, i)[0], ITEM(points, i)[1], ITEM(points, i)[2]);
    const bool open = is_finite_point(p) && !isinf(crossings[i]);
    const float winding = less_skirt(p, crossings[i], ends, open ? edges : 0);
    if (inside) *ITEM(inside, i) = fabs(winding) > 0.5f;
    if (windings) *ITEM(windings, i) = winding;
  }
}
