// The boxes of an oriented node, unpacked.
#pragma once

#include "primitives/bytes.h"

// The middles and half sizes of a node's four boxes along one of its axes.
typedef struct {
  float4 middle;
  float4 radius;
} Slabs;

INLINE Slabs slabs_of(const float start, const float step, const uint2 planes) {
  const float4 lows = unpack_bytes(planes.x);
  const float4 highs = unpack_bytes(planes.y);
  const Slabs slabs = {fma(lows + highs, (float4)(0.5f * step), (float4)start),
                       (highs - lows) * (0.5f * step)};
  return slabs;
}
