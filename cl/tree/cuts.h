// Where a node cuts its range of primitives in Z-order: where the keys' highest bit changes
// (Lauterbach et al. 2009).
#pragma once

#include "common.h"

typedef struct {
  global const uint* keys;
  uint count;
  uint rounds;
  uint leaf_size;
  uint levels;
  global const uint* cuts;
  uint cut_bits;
} Growth;

// The index in `cuts` of the split for the common prefix of two keys: the position where the next
// bit of the sorted keys goes from 0 to 1. The two must differ within their top `cut_bits`.
INLINE uint cut_number(const uint key, const uint other) {
  const uint shared = clz(key ^ other);
  return (key >> 1 | 0x80000000u) >> (31 - shared);
}

INLINE bool differ_within(const uint key, const uint other, const uint bits) {
  return clz(key ^ other) < bits;
}

// Where to split a range of two or more primitives.
INLINE uint find_cut(const Growth growth, const uint first, const uint end) {
  for (ulong round = 0; round < growth.rounds; ++round) {
    global const uint* keys = growth.keys + round * growth.count;
    const uint differences = keys[first] ^ keys[end - 1];
    if (differences == 0) continue;
    if (round == 0 && differ_within(keys[first], keys[end - 1], growth.cut_bits)) {
      return growth.cuts[cut_number(keys[first], keys[end - 1])];
    }
    const uint bit = 0x80000000u >> clz(differences);
    uint clear = first;
    uint set = end - 1;
    // Three probes at a time, since each step waits for memory.
    while (set - clear > 1) {
      const uint step = (set - clear + 3) / 4;
      const uint3 probes = min(clear + step * (uint3)(1, 2, 3), (uint3)set);
      const uint3 bits = (uint3)(keys[probes.x], keys[probes.y], keys[probes.z]) & bit;
      clear += step * ((bits.x == 0) + (bits.y == 0) + (bits.z == 0));
      set = min(clear + step, set);
    }
    return set;
  }
  return first + (end - first) / 2;
}

INLINE uint largest_of(const uint4 sizes) {
  return max(max(sizes.x, sizes.y), max(sizes.z, sizes.w));
}

// Splits a range into up to four parts, and returns their ends. Empty parts come last.
INLINE uint4 find_ends(const Growth growth, const uint level, const uint first, const uint end) {
  uint4 ends = end;
  for (uint made = 0; made < 3; ++made) {
    const uint4 sizes = ends - (uint4)(first, ends.xyz);
    const uint size = largest_of(sizes);
    // The two halves of a quad mostly have one box, so two primitives stay together.
    if (size <= 2) break;
    const uint part_end = sizes.x == size   ? ends.x
                          : sizes.y == size ? ends.y
                          : sizes.z == size ? ends.z
                                            : ends.w;
    const uint cut = find_cut(growth, part_end - size, part_end);
    ends = min(ends, max((uint4)(0, ends.xyz), (uint4)cut));
  }
  // Each part must fit in the levels that are left. Otherwise split into equal parts, which always
  // fit because this range did.
  const ulong most = (ulong)growth.leaf_size << 2 * min(growth.levels - 1 - level, 16u);
  if (largest_of(ends - (uint4)(first, ends.xyz)) <= most) return ends;
  return min(first + (end - first + 3) / 4 * (uint4)(1, 2, 3, 4), (uint4)end);
}
