// How each triangle of a watertight mesh must be taken for it to be a solid: a byte for each of the
// caller's triangle numbers, or null where all are right as written. See lib/solids/solid.hpp.
#pragma once

#include "common.h"

#define TURN_PARAMETER global const uchar* restrict turns

// The triangle faces into the material.
#define REVERSED 1
// It has material on both sides, as where two bodies share a face.
#define PARTITION 2
// Its face is written twice.
#define WRITTEN_TWICE 4

// In place of a triangle's number: a wall's ray has met a surface from outside the material.
#define BLOCKED 0xFFFFFFFEu

// 1 or -1 to make a triangle face out of the material, or 0 for a partition.
INLINE int facing_of(TURN_PARAMETER, const uint number) {
  const uint turn = turns ? turns[number] : 0;
  return (turn & PARTITION) != 0 ? 0 : (turn & REVERSED) != 0 ? -1 : 1;
}

// The same, times what the triangle counts for in a winding number, so that all bodies count alike.
INLINE int weight_of(TURN_PARAMETER, const uint number) {
  return facing_of(turns, number) * (turns && (turns[number] & WRITTEN_TWICE) == 0 ? 2 : 1);
}
