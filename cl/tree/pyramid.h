// A height field as the device keeps it: heights with NaN for holes, and a min-max pyramid.
//
// A block of level k is 2^k by 2^k cells. `ranges` has the lowest and highest height of each block
// of levels 1 and up, row after row and level after level; a block of holes has NaNs.
#pragma once

#include "common.h"

// `cells` counts the field's cells in x and y.
INLINE uint2 blocks_of_level(const uint2 cells, const uint level) {
  return ((cells - 1) >> level) + 1;
}

#define PYRAMID_PARAMETERS const uint2 cells, global const uint *restrict level_starts
#define RANGE_AT(level, i, j) (level_starts[level] + (j)*blocks_of_level(cells, level).x + (i))
