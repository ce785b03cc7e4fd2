// Consecutive lists of any lengths, as the host's ListWriter passes them. Items are numbered
// through all the lists, from 0.
#pragma once

#include "common.h"

// `ends` has the running totals of the lengths of `rows` lists, counted from `base`.
#define LISTS SPAN(const ulong, ends), const ulong base, const uint rows
#define THE_LISTS ends, ends_at, ends_step, base, rows

// The first item of a list. `row` may be `rows`, for the end of the last.
INLINE uint list_start(LISTS, const uint row) { return row == 0 ? 0 : *ITEM(ends, row - 1) - base; }

// The list that holds an item.
INLINE uint list_of(LISTS, const uint item) {
  uint row = 0;
  for (uint left = rows; left > 1; left -= left / 2) {
    if (*ITEM(ends, row + left / 2 - 1) - base <= item) row += left / 2;
  }
  return row;
}
