// For a query that tests a node's children along directions of its own.
#pragma once

#include "geometry/vector.h"

INLINE float3 rounded(const Point p) { return (float3)((float)p.x, (float)p.y, (float)p.z); }

// One number for each child along each of three axes.
typedef struct {
  float4 x, y, z;
} Extents;

INLINE float4 combine(const Extents parts, const float3 shares) {
  return fma(parts.z, (float4)shares.z, fma(parts.y, (float4)shares.y, parts.x * shares.x));
}
