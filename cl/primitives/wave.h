// Votes among the work-items that run in lockstep. Only NVIDIA's warps can vote. A set of lanes is
// a bit for each.
#pragma once

#include "common.h"

#define WAVE_VOTES DEVICE_NVIDIA

#if WAVE_VOTES
#define WAVE_SIZE 32u

// Every lane that is still running must make the call.
INLINE uint wave_vote(const uint flag) {
  uint lanes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
               : "=r"(lanes)
               : "r"(flag));
  return lanes;
}

INLINE uint my_lane(void) { return (uint)get_local_id(0) % WAVE_SIZE; }

// The lanes in this wave. The last wave of a work-group may have fewer than WAVE_SIZE.
INLINE uint wave_size(void) {
  return min((uint)get_local_size(0) - ((uint)get_local_id(0) - my_lane()), WAVE_SIZE);
}

INLINE uint whole_wave(void) { return wave_vote(true); }

INLINE uint lanes_before(const uint lanes) { return popcount(lanes & ((1u << my_lane()) - 1)); }
#endif

// All of a launch's work-items share `count` items equally. This gives the stretch of a team of
// `size` consecutive work-items, of which the caller is number `place`.
INLINE void share_of(const uint place, const uint size, const uint count, uint* first, uint* end) {
  const ulong each = (count - 1) / (uint)get_global_size(0) + 1;
  const ulong start = (get_global_id(0) - place) * each;
  *first = min(start, (ulong)count);
  *end = min(start + size * each, (ulong)count);
}
