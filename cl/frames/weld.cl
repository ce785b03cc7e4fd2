// Finds equal rows of floats with an ordered hash table (Amble and Knuth 1974): a slot keeps the
// lowest number that comes by, and the other moves on. So a search meets the lowest of equal rows
// first, in whatever order they were inserted.
#include "common.h"

INLINE uint first_slot(global const float* row, const uint width, const uint slots) {
  ulong hash = 0;
  for (uint k = 0; k < width; ++k) {
    // -0 equals 0, so both must hash alike.
    hash = (hash ^ (row[k] == 0 ? 0 : as_uint(row[k]))) * 0x9E3779B97F4A7C15ul;
    hash ^= hash >> 29;
  }
  return mul_hi((uint)(hash * 0x9E3779B97F4A7C15ul >> 32), slots);
}

INLINE uint next_slot(const uint slot, const uint slots) {
  return slot + 1 == slots ? 0 : slot + 1;
}

INLINE bool equal_rows(global const float* a, global const float* b, const uint width) {
  bool equal = true;
  for (uint k = 0; k < width; ++k) equal &= a[k] == b[k];
  return equal;
}

// `table` starts as all MISS, and has more slots than there are rows. A row with a NaN equals no
// other and stays out of it: many of them would make one long probe sequence.
kernel void weld_insert(RANGE, SPAN(const float, rows), const uint width, global uint* table,
                        const uint slots) {
  FOR_EACH_ITEM (i) {
    if (!equal_rows(ITEM(rows, i), ITEM(rows, i), width)) continue;
    uint moving = i;
    for (uint slot = first_slot(ITEM(rows, i), width, slots);; slot = next_slot(slot, slots)) {
      const uint met = atomic_min(table + slot, moving);
      if (met == MISS || equal_rows(ITEM(rows, moving), ITEM(rows, met), width)) break;
      moving = max(moving, met);
    }
  }
}

// For each row, the first that equals it.
kernel void weld_firsts(RANGE, SPAN(const float, rows), const uint width,
                        global const uint* restrict table, const uint slots,
                        global uint* restrict firsts, global uint* restrict is_first) {
  FOR_EACH_ITEM (i) {
    global const float* row = ITEM(rows, i);
    uint first = i;
    if (equal_rows(row, row, width)) {
      uint slot = first_slot(row, width, slots);
      while (!equal_rows(row, ITEM(rows, table[slot]), width)) slot = next_slot(slot, slots);
      first = table[slot];
    }
    firsts[i] = first;
    is_first[i] = first == i;
  }
}

kernel void weld_numbers(RANGE, global const uint* restrict totals, global uint* restrict firsts) {
  FOR_EACH_ITEM (i) firsts[i] = totals[firsts[i]] - 1;
}
