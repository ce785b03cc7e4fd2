// For each node of the tree, the normals and the body of what lies below it. A search skips the
// triangles that cannot oppose its face, which in a thick part are most of those in its cone.
#pragma once

#include "primitives/bytes.h"
#include "thickness/wall_face.h"

// A box round each child's outward unit normals, with a byte for each child in each word. Byte k
// stands for (k - 127.5) / 127. A child with no reliable triangle has its low above its high.
typedef struct {
  uint4 lows;   // x, y and z. w: the body, or ANY_BODY if there are several.
  uint4 highs;  // w is not used.
} NormalBounds;

INLINE float4 most_along_axis(const uint lows, const uint highs, const float share) {
  return (unpack_bytes(share < 0 ? lows : highs) - 127.5f) * (share * (1.0f / 127));
}

// For each child, an upper bound on the product of its normals with the unit vector `v`.
INLINE float4 most_along(const NormalBounds bounds, const float3 v) {
  return most_along_axis(bounds.lows.x, bounds.highs.x, v.x) +
         most_along_axis(bounds.lows.y, bounds.highs.y, v.y) +
         most_along_axis(bounds.lows.z, bounds.highs.z, v.z);
}

// The same along one axis, with a vector for each child.
INLINE float4 most_along_each(const uint lows, const uint highs, const float4 shares) {
  return (select(unpack_bytes(highs), unpack_bytes(lows), shares < 0) - 127.5f) *
         (shares * (1.0f / 127));
}
