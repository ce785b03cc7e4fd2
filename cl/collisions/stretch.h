// What a pose does to lengths, but for a factor that the host applies: an upper triangular matrix.
// It is the identity unless the pose scales unevenly or shears.
#pragma once

#include "geometry/triangle.h"
#include "geometry/vector.h"

typedef struct {
  float xx, xy, xz, yy, yz, zz;
} Stretch;

INLINE Point stretched(const Stretch s, const Point p) {
  return point_of(fma((real)s.xz, p.z, fma((real)s.xy, p.y, s.xx * p.x)),
                  fma((real)s.yz, p.z, s.yy * p.y), s.zz * p.z);
}

INLINE Triangle stretched_triangle(const Stretch s, const Triangle t) {
  const Triangle result = {stretched(s, t.a), stretched(s, t.b), stretched(s, t.c), t.number};
  return result;
}
