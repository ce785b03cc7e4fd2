// The steps of a search that need no coordinates. Lists are sorted and written with a work-item for
// each pair of a query and a neighbour, so one long list is no slower than many short ones.
#include "neighbors/key.h"
#include "primitives/lists.h"

// A merge sort by ranks: the keys of a list differ, so a key's place is the count of those below
// it. This pass sorts runs of FIRST_RUN, and notes each pair's list in `owners` if more passes
// follow.
kernel void sort_neighbor_runs(RANGE, LISTS, global const Key* restrict keys,
                               global Key* restrict sorted, global uint* restrict owners) {
  FOR_EACH_ITEM (i) {
    const uint row = list_of(THE_LISTS, i);
    const uint run = i - ((uint)i - list_start(THE_LISTS, row)) % FIRST_RUN;
    const uint end = min(run + FIRST_RUN, list_start(THE_LISTS, row + 1));
    const Key key = keys[i];
    uint place = run;
    for (uint other = run; other < end; ++other) place += keys[other] < key;
    sorted[place] = key;
    if (owners) owners[i] = row;
  }
}

// Merges runs of `width`, a power of two, in pairs.
kernel void merge_neighbor_runs(RANGE, LISTS, global const Key* restrict keys,
                                global Key* restrict sorted, global const uint* restrict owners,
                                const uint width) {
  FOR_EACH_ITEM (i) {
    const uint start = list_start(THE_LISTS, owners[i]);
    const uint size = list_start(THE_LISTS, owners[i] + 1) - start;
    const uint own = i - start;
    const uint other = (own & ~(width - 1)) ^ width;
    const Key key = keys[i];
    uint below = 0;
    for (uint left = min(sub_sat(size, other), width); left != 0;) {
      const bool after = keys[start + other + below + left / 2] < key;
      below += after ? left / 2 + 1 : 0;
      left = (left - after) / 2;
    }
    sorted[start + (own & ~width) + below] = key;
  }
}

// Writes the pairs from number `first` on. With no `slots`, the keys are packed. Otherwise they are
// the records of neighbors/nearest.cl, and with no `ends` every list has `k`.
kernel void write_neighbors(RANGE, LISTS, global const Key* restrict keys, const uint slots,
                            const uint k, const uint first, SPAN(uint, points),
                            SPAN(float, distances), SPAN(float, squares)) {
  FOR_EACH_ITEM (i) {
    uint at = first + i;
    if (slots != 0) {
      const uint row = ends ? list_of(THE_LISTS, at) : at / k;
      at += (row + 1) * slots - k - (ends ? list_start(THE_LISTS, row) : row * k);
    }
    const Key key = keys[at];
    *ITEM(points, i) = (uint)key;
    if (distances) *ITEM(distances, i) = sqrt(as_float(KEY_SQUARE(key)));
    if (squares) *ITEM(squares, i) = as_float(KEY_SQUARE(key));
  }
}

kernel void invert_order(RANGE, global const uint* restrict numbers,
                         global uint* restrict positions) {
  FOR_EACH_ITEM (i) positions[numbers[i]] = i;
}

// Finds the first radius that is negative or NaN. Radii are read as bits, in `words` 32-bit words
// each, since rounding to float would turn a tiny negative double into zero.
kernel void check_radii(RANGE, SPAN(const uint, radii), const uint words, global uint* first_bad) {
  FOR_EACH_ITEM (i) {
    const ulong at = radii_at + i * radii_step;
    const ulong bits = words == 2 ? ((global const ulong*)radii)[at] : (ulong)radii[at] << 32;
    const ulong infinity = words == 2 ? 0x7FF0000000000000ul : 0x7F80000000000000ul;
    if (bits > infinity && bits != 0x8000000000000000ul) atomic_min(first_bad, (uint)i);
  }
}
