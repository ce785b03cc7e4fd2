// A triangle in the floats of the tree.
#pragma once

#include "common.h"

typedef struct {
  float3 a, b, c;
} Corners;

INLINE Corners corners_at(global const float4* restrict vertices, const uint4 triangle) {
  const Corners corners = {vertices[triangle.x].xyz, vertices[triangle.y].xyz,
                           vertices[triangle.z].xyz};
  return corners;
}

INLINE Corners corners_of(global const uint4* restrict triangles,
                          global const float4* restrict vertices, const uint slot) {
  return corners_at(vertices, triangles[slot]);
}

INLINE float dot_of(const float3 p, const float3 q) {
  return fma(p.z, q.z, fma(p.y, q.y, p.x * q.x));
}

INLINE bool all_finite(const float3 a, const float3 b, const float3 c) {
  return all(isfinite(a) & isfinite(b) & isfinite(c));
}
