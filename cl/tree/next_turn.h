// Hands out the items of a traversal's launch one at a time, so that a lane whose query is done can
// fetch another (Aila and Laine 2009).
#pragma once

#include "common.h"

// A parameter of such a kernel: the runtime's counter, which is 0 between launches.
#define TURNS global uint* next_turn

// On a GPU, a launch of few items has many work-items for each, and one in so many takes turns.
// With fewer to a wave, queries hold each other up less.
INLINE uint turn_spacing(RANGE) {
  return DEVICE_CPU ? 1 : max((uint)get_global_size(0) / (uint)(range_end - range_first), 1u);
}

INLINE bool takes_turns(RANGE) { return (uint)get_global_id(0) % turn_spacing(PASS_RANGE) == 0; }

// Sets `item` to the work-item's next, after the `taken` that it has had. Each one that
// takes_turns() must call this until it returns false, and no more: the launch's last call resets
// the counter.
//
// With a second way to get a turn here, NVIDIA's compiler lets a wave's lanes part for good, which
// halves the speed.
INLINE bool take_turn(RANGE, TURNS, const uint taken, uint* item) {
  const uint count = range_end - range_first;
  const uint work_items = get_global_size(0);
#if DEVICE_CPU
  // A CPU has no idle lanes to fill, and its cores would contend for the counter.
  const uint turn = get_global_id(0) + taken * work_items;
#else
  const uint turn = atomic_inc(next_turn);
  if (turn == count + (work_items - 1) / turn_spacing(PASS_RANGE)) atomic_xchg(next_turn, 0);
#endif
  *item = shuffled(range_order, range_first + turn);
  return turn < count;
}
