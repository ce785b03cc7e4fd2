// Cooperative operations of a TILE_KERNEL's work-group. Every work-item must make each call.
#pragma once

#include "common.h"

// A slice is 32 consecutive work-items.
#define SLICE_SIZE (GROUP_SIZE < 32 ? GROUP_SIZE : 32)
#define SLICES (GROUP_SIZE / SLICE_SIZE)

// The sum of `value` over the work-items before this one, and in `total` over all.
// `scratch` has GROUP_SIZE entries, and is free again on return.
INLINE ulong group_scan(const ulong value, local ulong* scratch, ulong* total) {
  const uint me = get_local_id(0);
  // Two levels, each summed by plain loops: fewer barriers than a doubling scan.
  scratch[me] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < SLICES) {
    for (uint k = 1; k < SLICE_SIZE; ++k) {
      scratch[me * SLICE_SIZE + k] += scratch[me * SLICE_SIZE + k - 1];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  ulong sum = scratch[me];
  *total = 0;
  for (uint slice = 0; slice < SLICES; ++slice) {
    const ulong slice_sum = scratch[(slice + 1) * SLICE_SIZE - 1];
    if (slice < me / SLICE_SIZE) sum += slice_sum;
    *total += slice_sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return sum - value;
}
