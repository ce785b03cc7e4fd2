// One pass of a stable radix sort, as count, scan and scatter: no group waits for another.
// `tallies` counts each digit in each tile. If they are to be `scanned`, it has a row for each
// digit, which ends with the total; if not, a row for each tile.
#include "primitives/group.h"
#include "primitives/wave.h"

#define DIGITS 256
#define TILE_KEYS (GROUP_SIZE * SORT_ITEMS)
#define DIGITS_EACH (DIGITS / GROUP_SIZE)

INLINE uint digit_of(const uint key, const uint shift) { return (key >> shift) % DIGITS; }

TILE_KERNEL void sort_count(RANGE, global const uint* restrict keys, const uint count,
                            const uint shift, const uint tiles, const uint scanned,
                            global uint* tallies) {
  local uint tally[DIGITS];
  const uint me = get_local_id(0);
  for (uint digit = me; digit < DIGITS; digit += GROUP_SIZE) tally[digit] = 0;
  const uint first = TILE * TILE_KEYS;
  const uint size = min(count - first, (uint)TILE_KEYS);
  uint key[SORT_ITEMS];
#pragma unroll
  for (uint k = 0; k < SORT_ITEMS; ++k) key[k] = keys[first + min(k * GROUP_SIZE + me, size - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint k = 0; k < SORT_ITEMS; ++k) {
    if (k * GROUP_SIZE + me < size) atomic_inc(&tally[digit_of(key[k], shift)]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint digit = me; digit < DIGITS; digit += GROUP_SIZE) {
    tallies[scanned ? digit * (tiles + 1) + TILE : TILE * DIGITS + digit] = tally[digit];
  }
}

// Turns the row of digit TILE into the number of such keys in earlier tiles.
TILE_KERNEL void sort_scan(RANGE, global uint* tallies, const uint tiles) {
  local ulong scratch[GROUP_SIZE];
  global uint* row = tallies + TILE * (tiles + 1);
  const uint each = (tiles + GROUP_SIZE - 1) / GROUP_SIZE;
  const uint first = min((uint)get_local_id(0) * each, tiles);
  const uint end = min(first + each, tiles);
  uint sum = 0;
  for (uint tile = first; tile < end; ++tile) sum += row[tile];
  ulong total;
  uint running = group_scan(sum, scratch, &total);
  for (uint tile = first; tile < end; ++tile) {
    const uint tally = row[tile];
    row[tile] = running;
    running += tally;
  }
  if (get_local_id(0) == 0) row[tiles] = total;
}

// Whether a slice is a wave or half of one. Its barrier for local memory is then the wave's.
#if WAVE_VOTES && GROUP_SIZE >= 32
#define SLICES_VOTE WIDE_WAVES
#define slice_barrier() \
  if (WIDE_WAVES)       \
    wave_barrier();     \
  else                  \
    barrier(CLK_LOCAL_MEM_FENCE)
#else
#define SLICES_VOTE false
#define slice_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#endif

// The lanes of this slice that have the same digit. `masks` is the slice's own, and all zero.
INLINE uint lanes_with_digit(const uint digit, local uint* masks) {
#if WAVE_VOTES
  if (SLICES_VOTE) {
    uint same = 0xFFFFFFFFu;
#pragma unroll
    for (uint bit = 1; bit < DIGITS; bit *= 2) {
      const uint set = wave_vote(digit & bit) >> slice_start();
      same &= digit & bit ? set : ~set;
    }
    return same;
  }
#endif
  const uint lane = get_local_id(0) % SLICE_SIZE;
  atomic_or(&masks[digit], 1u << lane);
  slice_barrier();
  const uint lanes = masks[digit];
  slice_barrier();
  if (lanes >> lane == 1) masks[digit] = 0;
  return lanes;
}

// Orders the tile in local memory, so that each digit's keys go out together. Without `values`, a
// key's value is its position. With few tiles there is no sort_scan, and each adds up the tallies.
TILE_KERNEL void sort_scatter(RANGE, global const uint* restrict keys,
                              global const uint* restrict values, const uint count,
                              const uint shift, global const uint* restrict tallies,
                              const uint tiles, const uint scanned, global uint* restrict keys_out,
                              global uint* restrict values_out) {
  // Reused: it holds each slice's tallies and masks, then the tile's keys, then its values.
  local uint shared[TILE_KEYS > 2 * SLICES * DIGITS ? TILE_KEYS : 2 * SLICES * DIGITS];
  local uint displacement[DIGITS];
  local ulong scratch[GROUP_SIZE];
  const uint me = get_local_id(0);
  const uint lane = me % SLICE_SIZE;
  local uint* slice_tally = shared + me / SLICE_SIZE * DIGITS;
  const uint first = TILE * TILE_KEYS;
  const uint size = min(count - first, (uint)TILE_KEYS);
  const uint mine = (me - lane) * SORT_ITEMS + lane;

  // Padding keys have the highest digit and come last, so the stable sort leaves them last.
  uint key[SORT_ITEMS];
#pragma unroll
  for (uint k = 0; k < SORT_ITEMS; ++k) {
    key[k] = mine + k * SLICE_SIZE < size ? keys[first + mine + k * SLICE_SIZE] : 0xFFFFFFFFu;
  }
  for (uint i = me; i < (SLICES_VOTE ? 1 : 2) * SLICES * DIGITS; i += GROUP_SIZE) shared[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  uint rank[SORT_ITEMS];
#if WAVE_VOTES
#pragma unroll
#endif
  for (uint k = 0; k < SORT_ITEMS; ++k) {
    const uint digit = digit_of(key[k], shift);
    const uint lanes = lanes_with_digit(digit, slice_tally + SLICES * DIGITS);
    rank[k] = slice_tally[digit] + popcount(lanes & ((1u << lane) - 1));
    slice_barrier();
    if (lanes >> lane == 1) slice_tally[digit] = rank[k] + 1;
    slice_barrier();
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // One scan finds where each digit starts in the tile (low half) and in the output (high half).
  ulong sizes[DIGITS_EACH];
  uint earlier[DIGITS_EACH];
  ulong sum = 0;
  for (uint k = 0; k < DIGITS_EACH; ++k) {
    const uint digit = me * DIGITS_EACH + k;
    uint here = 0;
    for (uint slice = 0; slice < SLICES; ++slice) here += shared[slice * DIGITS + digit];
    uint everywhere = 0;
    earlier[k] = 0;
    if (scanned) {
      earlier[k] = tallies[digit * (tiles + 1) + TILE];
      everywhere = tallies[digit * (tiles + 1) + tiles];
    } else {
#pragma unroll 8
      for (uint tile = 0; tile < tiles; ++tile) {
        const uint tally = tallies[tile * DIGITS + digit];
        earlier[k] += tile < (uint)TILE ? tally : 0;
        everywhere += tally;
      }
    }
    sizes[k] = upsample(everywhere, here);
    sum += sizes[k];
  }
  ulong starts = group_scan(sum, scratch, &sum);
  for (uint k = 0; k < DIGITS_EACH; ++k) {
    const uint digit = me * DIGITS_EACH + k;
    uint start = (uint)starts;
    displacement[digit] = (uint)(starts >> 32) + earlier[k] - start;
    for (uint slice = 0; slice < SLICES; ++slice) {
      const uint tally = shared[slice * DIGITS + digit];
      shared[slice * DIGITS + digit] = start;
      start += tally;
    }
    starts += sizes[k];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint k = 0; k < SORT_ITEMS; ++k) rank[k] += slice_tally[digit_of(key[k], shift)];
  barrier(CLK_LOCAL_MEM_FENCE);

  uint value[SORT_ITEMS];
#pragma unroll
  for (uint k = 0; k < SORT_ITEMS; ++k) {
    shared[rank[k]] = key[k];
    const uint position = first + min(mine + k * SLICE_SIZE, size - 1);
    value[k] = values ? values[position] : position;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint target[SORT_ITEMS];
#pragma unroll
  for (uint k = 0; k < SORT_ITEMS; ++k) {
    const uint i = k * GROUP_SIZE + me;
    target[k] = displacement[digit_of(shared[i], shift)] + i;
    if (i < size) keys_out[target[k]] = shared[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint k = 0; k < SORT_ITEMS; ++k) shared[rank[k]] = value[k];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint k = 0; k < SORT_ITEMS; ++k) {
    const uint i = k * GROUP_SIZE + me;
    if (i < size) values_out[target[k]] = shared[i];
  }
}
