// A bounding box that many work-groups extend atomically. It is six ordered_bits() integers, with
// the lows complemented so that all zeros is the empty box.
#pragma once

#include "primitives/ordered.h"

INLINE void merge_bounds(global uint* box, const float3 low, const float3 high) {
  if (low.x > high.x) return;
  atomic_max(box + 0, ~ordered_bits(low.x));
  atomic_max(box + 1, ~ordered_bits(low.y));
  atomic_max(box + 2, ~ordered_bits(low.z));
  atomic_max(box + 3, ordered_bits(high.x));
  atomic_max(box + 4, ordered_bits(high.y));
  atomic_max(box + 5, ordered_bits(high.z));
}

// Leaves the bounds of the whole group with its first work-item. `corners` has 2 GROUP_SIZE
// entries.
INLINE void join_bounds(local float4* corners, float3* low, float3* high) {
  const uint me = get_local_id(0);
  local float4* lows = corners;
  local float4* highs = corners + GROUP_SIZE;
  lows[me] = (float4)(*low, 0);
  highs[me] = (float4)(*high, 0);
  for (uint others = GROUP_SIZE / 2; others != 0; others /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < others) {
      lows[me] = fmin(lows[me], lows[me + others]);
      highs[me] = fmax(highs[me], highs[me + others]);
    }
  }
  *low = lows[me].xyz;
  *high = highs[me].xyz;
}
