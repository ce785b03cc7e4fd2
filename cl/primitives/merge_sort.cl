// A stable sort of few keys, in fewer launches than the radix sort: groups sort short runs, and
// each key then finds its place among many runs at once. Only the bits of `mask` count.
#include "common.h"

// As in lib/primitives/sort.cpp.
#define FIRST_RUN 1024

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

// The keys of a tile that is merged. As in lib/primitives/sort.cpp.
#define TILE_KEYS (GROUP_SIZE / 4)

// Merges sorted runs of `length` keys into ones of `merged`. Both are powers of two. The four
// work-items of a key share the other runs.
TILE_KERNEL void merge_runs(RANGE, global const uint* restrict keys,
                            global const uint* restrict values, const uint count, const uint mask,
                            const uint length, const uint merged, global uint* restrict keys_out,
                            global uint* restrict values_out) {
  local uint places[GROUP_SIZE];
  const uint me = get_local_id(0);
  const uint i = TILE * TILE_KEYS + me % TILE_KEYS;
  const uint key = keys[min(i, count - 1)];
  const uint value = values[min(i, count - 1)];
  const uint own = i & -length;
  const uint end = min((i & -merged) + merged, count);
  uint place = 0;
  for (uint first = (i & -merged) + me / TILE_KEYS * length; first < end; first += 4 * length) {
    if (first == own || (first > own && (key & mask) == 0)) continue;
    // Keys up to `limit` come first: in earlier runs the equal ones too.
    const uint limit = first < own ? key | ~mask : (key & mask) - 1;
    uint low = first;
    uint high = min(first + length, end);
    // Where the keys were nearly in order, most runs lie wholly to one side.
    const uint least = keys[low];
    if (keys[high - 1] <= limit) low = high;
    if (least > limit) high = low;
    while (low < high) {
      const uint middle = (low + high) / 2;
      if (keys[middle] <= limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    place += low - first;
  }
  places[me] = place;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me >= TILE_KEYS || i >= count) return;
  for (uint k = me + TILE_KEYS; k < GROUP_SIZE; k += TILE_KEYS) place += places[k];
  place += (i & -merged) + i - own;
  keys_out[place] = key;
  values_out[place] = value;
}
