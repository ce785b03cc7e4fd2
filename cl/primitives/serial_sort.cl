// One pass of the radix sort for CPUs: a few long tiles, each worked through by one work-item.
#include "common.h"

#define DIGITS 256

TILE_KERNEL void serial_sort_count(RANGE, global const uint* keys, const uint count,
                                   const uint shift, const uint tile_keys, global uint* tallies) {
  uint tally[DIGITS];
  for (uint digit = 0; digit < DIGITS; ++digit) tally[digit] = 0;
  const ulong end = min((TILE + 1) * tile_keys, (ulong)count);
  for (ulong i = TILE * tile_keys; i < end; ++i) ++tally[(keys[i] >> shift) % DIGITS];
  for (uint digit = 0; digit < DIGITS; ++digit) tallies[TILE * DIGITS + digit] = tally[digit];
}

TILE_KERNEL void serial_sort_scatter(RANGE, global const uint* restrict keys,
                                     global const uint* restrict values, const uint count,
                                     const uint shift, const uint tile_keys,
                                     global const uint* tallies, const uint tiles,
                                     global uint* restrict keys_out,
                                     global uint* restrict values_out) {
  uint next[DIGITS];
  uint running = 0;
  for (uint digit = 0; digit < DIGITS; ++digit) {
    for (uint tile = 0; tile < tiles; ++tile) {
      if (tile == TILE) next[digit] = running;
      running += tallies[tile * DIGITS + digit];
    }
  }
  const ulong end = min((TILE + 1) * tile_keys, (ulong)count);
  for (ulong i = TILE * tile_keys; i < end; ++i) {
    const uint target = next[(keys[i] >> shift) % DIGITS]++;
    keys_out[target] = keys[i];
    values_out[target] = values ? values[i] : (uint)i;
  }
}
