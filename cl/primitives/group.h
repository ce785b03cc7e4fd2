// Cooperative operations of a TILE_KERNEL's work-group. Every work-item must make each call.
#pragma once

#include "primitives/wave.h"

// A slice is 32 consecutive work-items. On NVIDIA it is a warp, which can vote and shuffle.
#define SLICE_SIZE (GROUP_SIZE < 32 ? GROUP_SIZE : 32)
#define SLICES (GROUP_SIZE / SLICE_SIZE)
#define WARP_SLICES (DEVICE_NVIDIA && GROUP_SIZE >= 32)

#if WARP_SLICES
// The value of the lane `distance` below.
INLINE uint warp_from_below(const uint value, const uint distance) {
  uint result;
  asm volatile("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;"
               : "=r"(result)
               : "r"(value), "r"(distance));
  return result;
}

// A barrier for local memory that covers at least the caller's slice.
#define slice_barrier() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#else
#define slice_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#endif

// The sum of `value` over the work-items before this one, and in `total` over all.
// `scratch` has GROUP_SIZE entries, and is free again on return.
INLINE ulong group_scan(const ulong value, local ulong* scratch, ulong* total) {
  const uint me = get_local_id(0);
  ulong sum = value;
#if WARP_SLICES
  for (uint distance = 1; distance < 32; distance *= 2) {
    const ulong below =
        upsample(warp_from_below(sum >> 32, distance), warp_from_below(sum, distance));
    if (me % 32 >= distance) sum += below;
  }
  if (me % 32 == 31) scratch[me / 32] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  *total = 0;
  for (uint slice = 0; slice < SLICES; ++slice) {
    if (slice < me / 32) sum += scratch[slice];
    *total += scratch[slice];
  }
#else
  // Two levels, each summed by plain loops: fewer barriers than a doubling scan.
  scratch[me] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < SLICES) {
    for (uint k = 1; k < SLICE_SIZE; ++k) {
      scratch[me * SLICE_SIZE + k] += scratch[me * SLICE_SIZE + k - 1];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  sum = scratch[me];
  *total = 0;
  for (uint slice = 0; slice < SLICES; ++slice) {
    const ulong slice_sum = scratch[(slice + 1) * SLICE_SIZE - 1];
    if (slice < me / SLICE_SIZE) sum += slice_sum;
    *total += slice_sum;
  }
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
  return sum - value;
}
