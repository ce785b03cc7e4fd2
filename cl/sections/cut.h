// The planes of a section, and the triangles that they cut. As in lib/sections/records.hpp.
#pragma once

#include "geometry/exact.h"
#include "geometry/fine.h"

// Planes are in ascending order. Numbers of type ulong are doubles' bits.
typedef struct {
  Fine offset;
  ulong exact_offset;
  ulong coordinate;  // That of all its points, if its normal is along an axis.
} Plane;

// A mesh, or an instance of a part.
typedef struct {
  Fine pose[3][4];
  Fine height[4];  // The row that takes a vertex to the offset of the plane through it.
  ulong exact_height[4];
  ulong first_item;  // The triangles of the placements before it.
  uint triangles;    // Where its arrays start.
  uint vertices;
  uint faces;  // MISS if each triangle is taken as written.
  uint flags;
} Placement;

#define MIRRORED 1u
#define ONLY_SHIFTED 2u
#define WAS_ROUNDED 4u  // Its floats were rounded from the caller's doubles.

// A triangle that some plane cuts. A corner's level is the number of planes that it is above, and
// the corners are in order of level.
//
// Edges 0 and 1 are the short ones, from corner 0 to 1 and from 1 to 2. Edge 2 is the long one,
// which all the triangle's planes cut.
typedef struct {
  Point corners[3];
  uint levels[3];
  uint tip_end;  // The planes before this one meet the triangle in corner 0 alone.
  uint number;
  uint placement;
  uint leaves_short;  // 1 if its segments run from the long edge to a short one.
} Cut;

INLINE uint lower_end(const uint edge) { return edge % 2; }
INLINE uint upper_end(const uint edge) { return edge == 0 ? 1 : 2; }

// row . (p, 1).
INLINE Fine along_row(global const Fine* row, const Point p) {
  const Fine flat = fine_plus(fine_times(row[0], fine(p.x)), fine_times(row[1], fine(p.y)));
  return fine_plus(fine_plus(flat, fine_times(row[2], fine(p.z))), row[3]);
}
