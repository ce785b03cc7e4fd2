// Boxes in 255ths of their parent.
#pragma once

#include "common.h"

// The children's planes along one axis, rounded outwards to 255ths of the node.
INLINE uint2 quantise(const float4 lows, const float4 highs, const float low, const float high) {
  const float size = high - low;
  // Where the scale would not be a normal number, each child takes the whole node.
  if (!(size > 0x1p-100f && size < 0x1p100f)) return (uint2)(0, 0xFFFFFFFFu);
  const float scale = 255 / size;
  const uint4 below = convert_uint4(clamp((lows - low) * scale, 0.0f, 255.0f));
  const uint4 above = convert_uint4(ceil(clamp((highs - low) * scale, 0.0f, 255.0f)));
  return (uint2)(below.x | below.y << 8 | below.z << 16 | below.w << 24,
                 above.x | above.y << 8 | above.z << 16 | above.w << 24);
}
