// Votes among the work-items that run in lockstep, in three forms: PTX, AMD's builtins and standard
// sub-groups. They are used where they pay on an H100. No answer depends on them.
//
//   WAVE_VOTES        1 if the rest is defined
//   WIDE_WAVES        whether a wave has 32 lanes or 64, rather than fewer
//   wave_vote(flag)   a bit for each running lane whose flag is not 0
//   slice_start()     the first of the 32 lanes that this one is among: 0 or 32
//   wave_barrier()    a barrier for local memory, which every lane must reach
#pragma once

#include "common.h"

#if defined(__AMDGCN__) && defined(__has_builtin)
#if __has_builtin(__builtin_amdgcn_uicmp) && __has_builtin(__builtin_amdgcn_fence)
#define AMD_BUILTINS
#endif
#endif

#if DEVICE_MAY_VOTE && DEVICE_NVIDIA

#define WAVE_VOTES 1
#define WIDE_WAVES true
#define slice_start() 0
#define wave_barrier() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")

// Every lane that is still running must make the call.
INLINE uint wave_vote(const uint flag) {
  uint lanes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
               : "=r"(lanes)
               : "r"(flag));
  return lanes;
}

#elif DEVICE_MAY_VOTE && defined(AMD_BUILTINS)

#define WAVE_VOTES 1
#define WIDE_WAVES true
#define slice_start() (__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)) & 32)

// 33 is LLVM's number for "not equal".
INLINE ulong wave_vote(const uint flag) { return __builtin_amdgcn_uicmp(flag, 0, 33); }

INLINE void wave_barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

#elif DEVICE_MAY_VOTE && defined(cl_khr_subgroup_ballot) && \
    (defined(cl_khr_subgroups) || defined(cl_intel_subgroups))

#define WAVE_VOTES 1
#define WIDE_WAVES (get_max_sub_group_size() == 32 || get_max_sub_group_size() == 64)
#define slice_start() (get_sub_group_local_id() & 32)
#define wave_barrier() sub_group_barrier(CLK_LOCAL_MEM_FENCE)

// In a wave of 128, two lanes share a bit.
INLINE ulong wave_vote(const uint flag) {
  const uint4 lanes = sub_group_ballot(flag != 0);
  return upsample(lanes.y | lanes.w, lanes.x | lanes.z);
}

#else

#define WAVE_VOTES 0

#endif
