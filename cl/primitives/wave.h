// Votes among the work-items that run in lockstep. Only NVIDIA's warps can vote. A set of lanes is
// a bit for each.
#pragma once

#include "common.h"

#define WAVE_VOTES DEVICE_NVIDIA

#if WAVE_VOTES
// Every lane that is still running must make the call.
INLINE uint wave_vote(const uint flag) {
  uint lanes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
               : "=r"(lanes)
               : "r"(flag));
  return lanes;
}
#endif
