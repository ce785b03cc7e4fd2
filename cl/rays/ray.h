// A ray, and the conservative test of boxes against it.
//
// Boxes are tested in depth: t times the longest component of the direction. A hit's rounded t may
// lie outside its triangle's box by some roundings of the distance along that axis and along the
// ray, so each slab is padded by that as well as by the box test's own rounding (after Ize 2013).
// The padding is infinite wherever a step overflows, and fmin and fmax pass over the NaNs that
// follow, so such a box is entered.
//
// Depths are floats also with DOUBLES: each is rounded no more often than it would be without.
#pragma once

#include "common.h"
#include "geometry/crossing.h"
#include "geometry/triangle.h"
#include "rays/ray_filter.h"
#include "tree/depths.h"

typedef struct {
  Line line;
  real3 origin;
  float3 inverse;  // Depth per unit of length along each axis.
  float3 slopes;   // Its reciprocal. A program uses one of the two.
  real t_min;
  real t_max;  // The end of the search. Finite.
  float near;  // t_min and t_max as depths.
  float far;
#if FILTERED
  Filter filter;
#endif
#if FROM_BEHIND
  global const uchar* turns;
  bool fronts_block;
#endif
} Ray;

// The relative padding of a slab. In units of 2^-24 of the slab's depths, the box test errs by at
// most 11 and the triangle test by 9; of the longest axis's depths, the triangle test errs by 22. A
// division that is not correctly rounded adds to each.
#define PADDING (CORRECTLY_ROUNDED ? 0x1p-19f : 0x1p-18f)
// A flatter slope is taken as this one, and its slab padded by twice the difference.
#define LEAST_SLOPE 0x1p-50f

INLINE Point to_point(const real3 p) {
  const Point point = {p.x, p.y, p.z};
  return point;
}

INLINE real3 from_point(const Point p) { return (real3)(p.x, p.y, p.z); }

// Ends the search at `t`. Adding REAL_MIN allows for a t that underflowed.
INLINE void end_ray_at(Ray* ray, const real t) {
  ray->t_max = t;
  ray->far = (float)((t + REAL_MIN) * fabs(ray->line.direction.z));
}

// Returns false for a ray that misses everything.
INLINE bool aim_ray(const real3 origin, const real3 direction, const real t_min, const real t_max,
                    Ray* ray) {
  ray->origin = origin;
  ray->t_min = t_min;
  if (!all(isfinite(ray->origin) & isfinite(direction)) || all(direction == 0) ||
      !(ray->t_min <= t_max)) {
    return false;
  }
  ray->line = line_through(to_point(ray->origin), to_point(direction));
  const real longest = fabs(ray->line.direction.z);
  ray->inverse = clamp(convert_float3(longest / direction), -1 / LEAST_SLOPE, 1 / LEAST_SLOPE);
  ray->slopes = convert_float3(direction / longest);
  ray->t_min = fmax(ray->t_min, -REAL_MAX);
  ray->near = (float)((ray->t_min - REAL_MIN) * longest);
  // A hit may be deeper than any float, and an infinite depth would say that a box is missed.
  if (DOUBLES) ray->near = fmin(ray->near, FLT_MAX);
  end_ray_at(ray, fmin(t_max, REAL_MAX));
  return true;
}

INLINE bool load_ray(global const real* numbers, const uint width, Ray* ray) {
  return aim_ray(vload3(0, numbers), vload3(1, numbers), width == 8 ? numbers[6] : 0,
                 width == 8 ? numbers[7] : INFINITY, ray);
}

INLINE bool in_range(const Ray* ray, const Crossing crossing) {
  return crossing.side != 0 && crossing.t >= ray->t_min && crossing.t <= ray->t_max;
}

// Measured from a, so that a face at one height gives exactly that height.
INLINE real3 hit_point(const Triangle triangle, const Crossing crossing) {
  const real3 a = from_point(triangle.a);
  const real3 b = from_point(triangle.b);
  const real3 c = from_point(triangle.c);
  return crossing.barycentric_mask == 2 ? b
         : crossing.barycentric_mask == 4
             ? c
             : fma((real3)crossing.v, c - a, fma((real3)crossing.u, b - a, a));
}

// The padding of a slab whose planes are at depths that sum to `size`, where those of the ray's
// longest axis sum to `depth`. For floats and vectors of them.
#define SLAB_PADDING(type, size, depth, inverse)                         \
  fma((type)fma(fabs(inverse), 2 * LEAST_SLOPE, PADDING), (type)(depth), \
      fma((type)(size), (type)PADDING, (type)0x1p-70f))
#define ALONG_RAY(ray, x, y, z) ((ray)->line.axis == 0 ? (x) : (ray)->line.axis == 1 ? (y) : (z))

INLINE Depths whole_ray(const Ray* ray) {
  const Depths depths = {(float4)ray->near, (float4)ray->far};
  return depths;
}

// The depth at which each box that `exists` is entered, or infinity.
INLINE float4 entries(const Depths depths, const int4 exists) {
#if DEVICE_CPU
  return select((float4)INFINITY, depths.near, exists & (depths.near <= depths.far));
#else
  // Written per component, since for vector comparisons a GPU's compiler first builds bit masks.
#define ENTRY(k) (exists.k != 0 && depths.near.k <= depths.far.k ? depths.near.k : INFINITY)
  return (float4)(ENTRY(x), ENTRY(y), ENTRY(z), ENTRY(w));
#endif
}

// See per_item.h and cooperative.h.
#ifndef FAST_PATH
#define FAST_PATH 0
#endif
#ifndef COOPERATIVE
#define COOPERATIVE 0
#endif

// What a ray is cast for.
#define CLOSEST 0
#define ANY 1
#define LIST 2
