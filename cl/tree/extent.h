// What fitting a tree needs to know of a leaf or a subtree.
#pragma once

#include "tree/node.h"

typedef struct {
  float3 low;
  float3 high;
  float node_area;       // The summed box areas of its nodes and leaves.
  float primitive_area;  // The summed box areas of its primitives.
  uint non_finite;       // Primitives that are left out of the box.
  bool repeats;          // See REPEATS in tree/node.h.
  float count;           // Primitives.
  // The sum over its nodes of primitive count * children's area / node's area. Unlike the summed
  // areas, it shows a loss of quality among small primitives that lie beside large ones.
  float overlap;
} Extent;

INLINE Extent empty_extent(void) {
  const Extent extent = {(float3)INFINITY, (float3)-INFINITY, 0, 0, 0, true, 0, 0};
  return extent;
}

INLINE float box_area(const float3 low, const float3 high) {
  const float3 size = fmax(high - low, (float3)0);
  return fma(size.x, size.y + size.z, size.y * size.z);
}

INLINE Extent join_extents(const Extent a, const Extent b) {
  const Extent joined = {fmin(a.low, b.low),          fmax(a.high, b.high),
                         a.node_area + b.node_area,   a.primitive_area + b.primitive_area,
                         a.non_finite + b.non_finite, a.repeats && b.repeats,
                         a.count + b.count,           a.overlap + b.overlap};
  return joined;
}
