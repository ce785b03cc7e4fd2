// A ray in the frame of an instance's part, and a hit of it.
#pragma once

#include "assembly/view.h"

#define RAY_PARAMETERS GIVEN_PARAMETERS, const uint width
#define RAY_ARGUMENTS GIVEN_ARGUMENTS, width

// A ray is moved up if it starts this many times further from the part's origin than the part
// reaches. The padding in lib/assembly/part_store.cpp rests on that.
#define FAR_REACHES 16

typedef struct {
  float3 origin;
  float3 direction;
  float moved;  // The world's t at `origin`.
} PartRay;

// A hit of a list. `t` is an ordered_double(), and the slot is marked.
typedef struct {
  long t;
  uint instance;
  uint slot;
} __attribute__((aligned(16))) Record;

// The bits of the double that is number 6 or 7 of a ray: t_min or t_max.
INLINE ulong bits_of_end(RAY_PARAMETERS, const uint i, const uint k) {
  if (width != 8) return double_bits(k == 6 ? 0 : INFINITY);
  return floats ? double_bits(ITEM(floats, i)[k]) : ITEM(doubles, i)[k];
}

// The same number, rounded to a float.
INLINE float rounded_end(RAY_PARAMETERS, const uint i, const uint k) {
  if (width != 8) return k == 6 ? 0 : INFINITY;
  return floats ? ITEM(floats, i)[k] : twofold_of(ITEM(doubles, i)[k]).s0;
}

INLINE float largest_of(const float3 p) { return largest_size(p.x, p.y, p.z); }

// Ray `i` in a part's frame, rounded once. A far origin is first moved to about where the line is
// nearest to the part's, by a round t, so that a line along an axis or a diagonal stays exact.
INLINE PartRay ray_in_part(RAY_PARAMETERS, const uint i, global const Instance* instance) {
  const Twofold3 origin = point_in_part(instance, load_given(GIVEN_ARGUMENTS, i, 0));
  const Twofold3 direction = vector_in_part(instance, load_given(GIVEN_ARGUMENTS, i, 3));
  PartRay ray = {rounded(origin), rounded(direction), 0};
  if (largest_of(ray.origin) > FAR_REACHES * instance->reach) {
    const float scale = inverse_power(power_below(largest_of(ray.direction)));
    const Point way = as_point(ray.direction * scale);
    const float unit = power_below(instance->reach);
    const float along = -dot_product(as_point(ray.origin), way) / dot_product(way, way);
    const float t = rint(along * inverse_power(unit)) * unit * scale;
    ray.moved = isfinite(t) ? t : 0;
    ray.origin = rounded(twofold_plus(origin, twofold_times(direction, ray.moved, 0)));
  }
  return ray;
}

INLINE Line line_in_part(RAY_PARAMETERS, const uint i, global const Instance* instance) {
  const PartRay ray = ray_in_part(RAY_ARGUMENTS, i, instance);
  return line_through(as_point(ray.origin), as_point(ray.direction));
}
