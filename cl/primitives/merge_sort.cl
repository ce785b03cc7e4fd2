// A stable sort of few keys, in fewer launches than the radix sort: groups sort short runs, and
// each key then finds its place among many runs at once. Only the bits of `mask` count.
#include "common.h"

// As in lib/primitives/sort.cpp.
#ifndef FIRST_RUN
#define FIRST_RUN 1024
#endif

#define KEYS_EACH (FIRST_RUN / GROUP_SIZE)

// Doubles the length of the runs at each pass, in which a key counts those of the other run that
// come before it. Padding keys are the highest and last. Without `values`, a key's value is its
// position.
TILE_KERNEL void sort_runs(RANGE, global const uint* restrict keys,
                           global const uint* restrict values, const uint count, const uint mask,
                           global uint* restrict keys_out, global uint* restrict values_out) {
  local uint runs[FIRST_RUN];
  const uint first = TILE * FIRST_RUN;
  uint key[KEYS_EACH];
  uint value[KEYS_EACH];
  uint place[KEYS_EACH];
#define EACH_KEY _Pragma("unroll") for (uint k = 0; k < KEYS_EACH; ++k)
  EACH_KEY {
    place[k] = k * GROUP_SIZE + get_local_id(0);
    const uint i = first + place[k];
    key[k] = i < count ? keys[i] : MISS;
    value[k] = i < count && values ? values[i] : i;
  }
  uint length = 1;
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_KEY runs[place[k]] = key[k] & mask;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint passed[KEYS_EACH];
    uint limit[KEYS_EACH];
    EACH_KEY {
      passed[k] = (place[k] ^ length) & -length;
      limit[k] = (key[k] & mask) - (place[k] & length ? 0 : 1);
    }
    for (uint steps = length; steps != 0; steps /= 2) {
      const uint step = max(steps / 2, 1u);
      EACH_KEY passed[k] += runs[passed[k] + step - 1] <= limit[k] ? step : 0;
    }
    EACH_KEY {
      const bool stays = (key[k] & mask) == 0 && (place[k] & length) == 0;
      if (!stays) place[k] = (place[k] & ~length) + passed[k] - ((place[k] ^ length) & -length);
    }
    length *= 2;
  } while (length < min(count - first, (uint)FIRST_RUN));
  EACH_KEY {
    if (first + place[k] >= count) continue;
    keys_out[first + place[k]] = key[k];
    values_out[first + place[k]] = value[k];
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
        uint probed[SEARCHES];
#pragma unroll
        for (uint k = 0; k < SEARCHES; ++k) {
          probed[k] = keys[min(passed[k] + step, end) - 1];
        }
#pragma unroll
        for (uint k = 0; k < SEARCHES; ++k) {
          passed[k] += (passed[k] + step <= stop[k]) & (probed[k] <= limit[k]) ? step : 0;
        }
      }
#pragma unroll
      for (uint k = 0; k < SEARCHES; ++k) place += passed[k];
    }
    keys_out[place] = key;
    values_out[place] = value;
  }
}
