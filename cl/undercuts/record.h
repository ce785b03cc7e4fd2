// What is kept of a triangle between the kernels of lib/undercuts/undercuts.cpp.
#pragma once

#include "undercuts/wall.h"

typedef struct {
  Point a, b, c;  // Wound outwards, and with the longest edge of its shadow first.
  real turn;      // Of the Stand from which it faces up, or has the air on its left.
  real is_wall;
  real draft;
  real area;    // 0 for a face's later copies.
  Cover cover;  // Of a triangle that is no wall, only is_hidden() counts.
} Record;

// What a triangle may be to others, or the triangles below a node. In a solid, only those that
// face down are ceilings, so the faces of bodies that touch or overlap do not hide each other.
#define CEILING 1
#define FLOOR 2
// The same roles towards triangles that are no walls, which nothing that may be parallel hides.
#define WIDE_SHIFT 2
