// How a section's segments follow each other. Links are between cuts, and serve all the planes of
// an edge, so nothing is stored for a segment.
//
// Segments are numbered by cut and then by plane, and `ends` has the running totals for the cuts.
#pragma once

#include "common.h"

typedef struct {
  uint middle;  // The level of corner 1, and the two flags below.
  uint below;   // The next cut for the planes before that level, or MISS.
  uint above;   // The next cut for the others.
  uint base;    // A segment's number is this plus its plane.
} __attribute__((aligned(16))) Step;

// Each of the cut's segments is the first of a run, which goes on to before the next such.
#define STARTS_RUN 0x80000000u
#define HAS_TIP 0x40000000u

INLINE uint next_cut(const Step step, const uint plane) {
  return plane < (step.middle & (HAS_TIP - 1)) ? step.below : step.above;
}

// The first of `count` running totals that exceeds `item`.
INLINE uint holder_of(global const uint* ends, const uint count, const uint item) {
  uint at = 0;
  for (uint left = count; left > 1; left -= left / 2) {
    if (ends[at + left / 2 - 1] <= item) at += left / 2;
  }
  return at;
}

// A loop has a leader: the first segment of an open chain, and the last of a closed loop.
typedef struct {
  uint cut, plane;  // Of its first segment.
  uint length;
  uint least;     // The least key of its segments. See chains.cl.
  uint to_least;  // The segments before that one.
  uint next;      // A run, or MISS.
  uint loop;      // Set only in the run of a leader.
} Run;

// Consecutive runs, up to and with the run of the window's own number.
typedef struct {
  uint back;  // The run before them, or MISS once the window is known to hold the leader.
  uint length;
  uint least;
  uint run;    // The one with the least key.
  uint since;  // The segments from that key to the window's end.
} Window;

// As in lib/sections/records.hpp.
typedef struct {
  uint cut, plane;  // Of its leader, as are the next two.
  uint number, placement;
  uint length;
  uint kind;
} Chain;

#define OPEN 0
#define CLOSED 1
#define CLOSED_WITHOUT_RUN 2
