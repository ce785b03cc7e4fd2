// The generalised winding number of a mesh with few open edges. A skirt that hangs from those edges
// straight down for ever would close it, and the ray up from a point never crosses the skirt. So
// the winding number is the count of crossings, less the skirt's own (after Jacobson et al. 2013).
#pragma once

#include "distances/angles.h"
#include "geometry/normal.h"
#include "geometry/orientation.h"

// The direction to `a`, with its height replaced by its length less its height. Straight above, the
// point is moved as in break_tie().
INLINE Point half_turned(const Point p, const Point a) {
  if (a.x == p.x && a.y == p.y) return either(a.z > p.z, point_of(-1, 0, 0), point_of(0, 0, 1));
  const Point v = near_one(minus(a, p));
  const real length = sqrt(dot_product(v, v));
  if (v.z <= 0) return point_of(v.x, v.y, length - v.z);
  const Point flat = near_one(point_of(a.x - p.x, a.y - p.y, 0));
  return point_of(flat.x, flat.y, fma(flat.x, v.x, flat.y * v.y) / (length + v.z));
}

// For a point beside the edge: see half_angle_by_planes() in solid_angles.h.
OUT_OF_LINE float half_angle_beside(const Point p, const Point a, const Point b, const Point u,
                                    const Point v) {
  return half_excess(sure_normal(p, a, b), near_one(point_of(-v.y, v.x, 0)),
                     near_one(point_of(u.y, -u.x, 0)));
}

// Half the solid angle of the wall below an edge: that of Van Oosterom and Strackee 1983, with the
// third corner straight down. It jumps at the wall just where the count of crossings does, since
// both take the same exact sign.
INLINE float half_angle_below(const Point p, const Point a, const Point b) {
  const Point u = half_turned(p, a);
  const Point v = half_turned(p, b);
  const real x = dot_product(u, v);
  const real y = fabs(fma(u.x, v.y, -(u.y * v.x)));
  const real terms = fma(fabs(u.x) + fabs(u.y), fabs(v.x) + fabs(v.y), u.z * v.z);
  const bool sure = fabs(x) + y >= 0x1p16f * ROUNDOFF * terms;
  return break_tie(turn_around(p, a, b), a, b) *
         (sure ? angle_of(x, y) : half_angle_beside(p, a, b, u, v));
}

// The winding number at a finite point with so many `crossings`. Each edge has two `ends`.
INLINE float less_skirt(const Point p, const float crossings, global const Point* restrict ends,
                        const uint edges) {
  float sum = 0;
  for (uint k = 0; k < edges; ++k) sum += half_angle_below(p, ends[2 * k], ends[2 * k + 1]);
  return held_at_half(fma(sum, -0.5f * M_1_PI_F, crossings), 0x1p-14f);
}
