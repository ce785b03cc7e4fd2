// A stable sort of few keys, in fewer launches than the radix sort: groups sort short runs, and
// each key then finds its place among many runs at once. Only the bits of `mask` count.
#include "common.h"

// As in lib/primitives/sort.cpp.
#ifndef FIRST_RUN
#define FIRST_RUN 1024
#endif

// Batcher's bitonic network, over each key with its position. Without `values`, that is its value.
TILE_KERNEL void sort_runs(RANGE, global const uint* restrict keys,
                           global const uint* restrict values, const uint count, const uint mask,
                           global uint* restrict keys_out, global uint* restrict values_out) {
  local ulong run[FIRST_RUN];
  const uint me = get_local_id(0);
  const uint first = TILE * FIRST_RUN;
  const uint size = min(count - first, (uint)FIRST_RUN);
  const uint padded = 2u << (31 - clz((size - 1) | 1));
  for (uint i = me; i < padded; i += GROUP_SIZE) {
    run[i] = i < size ? upsample(keys[first + i] & mask, first + i) : ULONG_MAX;
  }
  uint length = 2;
  uint gap = 1;
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint k = 0; k < FIRST_RUN / 2; k += GROUP_SIZE) {
      const uint low = k + me + ((k + me) & -gap);
      if (low >= padded) continue;
      const ulong a = run[low];
      const ulong b = run[low + gap];
      const bool swap = (a > b) == ((low & length) == 0);
      run[low] = swap ? b : a;
      run[low + gap] = swap ? a : b;
    }
    length = gap == 1 ? 2 * length : length;
    gap = gap == 1 ? length / 2 : gap / 2;
  } while (length <= padded);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = me; i < size; i += GROUP_SIZE) {
    const uint position = (uint)run[i];
    keys_out[first + i] = keys[position];
    values_out[first + i] = values ? values[position] : position;
  }
}

// The searches of a work-item whose loads overlap.
#ifndef SEARCHES
#define SEARCHES 8
#endif

// Merges sorted runs of `length` keys into ones of `merged`. Both are powers of two.
kernel void merge_runs(RANGE, global const uint* restrict keys, global const uint* restrict values,
                       const uint count, const uint mask, const uint length, const uint merged,
                       global uint* restrict keys_out, global uint* restrict values_out) {
  FOR_EACH_ITEM (item) {
    const uint i = item;
    const uint key = keys[i];
    const uint value = values[i];
    const uint own = i & -length;
    const uint end = min((i & -merged) + merged, count);
    uint place = (i & -merged) + i - own;
    for (uint first = i & -merged; first < end; first += SEARCHES * length) {
      // Keys up to `limit` come first: in earlier runs the equal ones too.
      uint limit[SEARCHES];
      uint passed[SEARCHES];
      uint stop[SEARCHES];
#pragma unroll
      for (uint k = 0; k < SEARCHES; ++k) {
        passed[k] = first + k * length;
        limit[k] = passed[k] < own ? key | ~mask : (key & mask) - 1;
        const bool skipped = passed[k] == own || (passed[k] > own && (key & mask) == 0);
        stop[k] = skipped ? 0 : min(passed[k] + length, end);
        place -= passed[k];
      }
      for (uint steps = length; steps != 0; steps /= 2) {
        const uint step = max(steps / 2, 1u);
#pragma unroll
        for (uint k = 0; k < SEARCHES; ++k) {
          const uint probe = passed[k] + step - 1;
          passed[k] += (probe < stop[k]) & (keys[min(probe, end - 1)] <= limit[k]) ? step : 0;
        }
      }
#pragma unroll
      for (uint k = 0; k < SEARCHES; ++k) place += passed[k];
    }
    keys_out[place] = key;
    values_out[place] = value;
  }
}
