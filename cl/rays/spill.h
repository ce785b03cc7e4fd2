// Where the hits of a list are recorded.
#pragma once

#include "common.h"

// What the host reads: see lib/rays/hit_lists.cpp.
typedef struct {
  ulong hits;
  uint spilled;
  uint overflowed;
} ListTotals;

// Ray i has `room` records of its own. A ray with more hits takes what it needs of the spill area
// that follows them all, and is cast again. If that is full, the ray's hits are only counted, and
// the host repeats the launch with a larger spill area.
#define LIST_PARAMETERS                                                              \
  const uint merge, global Record *records, const uint room, const uint spill_start, \
      const uint spill_room, global ListTotals *totals, global uint *starts, global uint *counts
#define LIST_ARGUMENTS merge, records, room, spill_start, spill_room, totals, starts, counts

// Whether `count` records fit in the spill area from `place` on.
INLINE bool fits_spill(const uint spill_room, const uint place, const uint count) {
  return place <= spill_room && count <= spill_room - place;
}
