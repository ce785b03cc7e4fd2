// Angles that have the same bits on every device.
#pragma once

#include "geometry/vector.h"

// Beside a flat sheet a winding number is just below a half, and an `error` must not make it more.
INLINE float held_at_half(const float winding, const float error) {
  return fabs(winding) <= 0.5f + error ? clamp(winding, -0.5f, 0.5f) : winding;
}

// The angle of (x, y) for y >= 0, by formula 4.4.49 of Abramowitz and Stegun 1964.
INLINE float angle_of(const real x, const real y) {
  const float t = fmin(fabs(x), y) / fmax(fmax(fabs(x), y), REAL_MIN);
  const float s = t * t;
  const float tail =
      fma(fma(fma(0.0028662257f, s, -0.0161657367f), s, 0.0429096138f), s, -0.07528964f);
  const float head = fma(fma(fma(tail, s, 0.1065626393f), s, -0.1420889944f), s, 0.1999355085f);
  const float least = t * fma(fma(head, s, -0.3333314528f), s, 1.0f);
  const float acute = y > fabs(x) ? M_PI_2_F - least : least;
  return x < 0 ? M_PI_F - acute : acute;
}

INLINE float angle_between(const Point m, const Point n) {
  return angle_of(dot_product(m, n), length_of(cross_product(m, n)));
}

// Half the solid angle between three planes through a point, which is the excess of the angles
// between them (Girard's theorem). The normals all point in, or all out.
INLINE float half_excess(const Point l, const Point m, const Point n) {
  return M_PI_F - 0.5f * (angle_between(l, m) + angle_between(m, n) + angle_between(n, l));
}
