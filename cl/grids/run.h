// A run is up to 64 neighbours along z in a block of a grid. One query answers for all of them,
// with a bit for each. See lib/grids/grid_block.hpp.
//
// A block's `shape` has its size along each axis, and in w the length of its runs. Point n of its
// `table` has the coordinates of index n along each axis, which never fall as n grows.
#pragma once

#include "common.h"

// The indices of sample number `n` of a block.
INLINE uint3 indices_of(const uint4 shape, const uint n) {
  const uint row = n / shape.z;
  return (uint3)(row / shape.y, row % shape.y, n - row * shape.z);
}

INLINE uint runs_in_a_row(const uint4 shape) { return (shape.z + shape.w - 1) / shape.w; }

typedef struct {
  uint number;
  uint i, j, k;  // Of its lowest sample.
  uint length;
} Run;

INLINE Run run_of(const uint4 shape, const uint number) {
  const uint3 at = indices_of((uint4)(shape.xy, runs_in_a_row(shape), 0), number);
  const Run run = {number, at.x, at.y, at.z * shape.w, min(shape.w, shape.z - at.z * shape.w)};
  return run;
}

INLINE ulong bits_below(const uint k) { return k < 64 ? (1ul << k) - 1 : ~0ul; }

// The lowest bit that is set, or 64.
INLINE uint lowest_bit(const ulong bits) { return popcount(~bits & (bits - 1)); }

// Bisects: raises `first` to the lowest `k` before `end` that passes the test, or else to `end`.
// All above that one must pass too.
#define RAISE_UNTIL(first, end, test)             \
  ROLLED for (uint limit = end; first < limit;) { \
    const uint k = (first + limit) / 2;           \
    if (test) {                                   \
      limit = k;                                  \
    } else {                                      \
      first = k + 1;                              \
    }                                             \
  }
