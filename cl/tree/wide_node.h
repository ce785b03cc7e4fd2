// A CPU's copy of a tree, whose nodes have a child in each lane of a vector. The host derives it
// from the ordinary nodes: see lib/tree/wide_builder.cpp.
//
// Its buffer is made of rows of LANES words. It starts with a WideRoot for each tree that it holds.
#pragma once

#include "geometry/triangle.h"
#include "primitives/lanes.h"
#include "tree/node.h"

typedef struct {
  float x, y, z;  // Where aligned boxes are measured from.
  uint link;
} WideRoot;

// A link has REPEAT_BIT as in tree/node.h, then one of these kinds, and then a row. Kind 7 is an
// instance, as in assembly/level.h.
#define KIND_OF(link) ((link) >> LINK_BITS & 7)
#define ALIGNED_KIND 0
#define ORIENTED_KIND 1
#define PACK_KIND 2

// The boxes are padded by WIDE_PADDING of their longest side and of their distance from the root's
// point.
typedef struct {
  Row links;
  Floats planes[6];  // Low x, high x, low y, and so on.
} AlignedRows;

// Each box has axes of its own, as in tree/oriented_node.h. Its half sides hold its slack.
typedef struct {
  Row links;
  Floats axes[2][3];
  Floats middle[3];
  Floats half_sides[3];
} OrientedRows;

// The triangles of a small subtree.
typedef struct {
  Row slots;  // MISS in an empty lane.
  Floats corners[3][3];
  Row numbers;
} Pack;

// `lane` points to its slot.
INLINE Triangle triangle_in_lane(global const uint* lane) {
#define IN_ROW(k) as_float(lane[(k)*LANES])
  const Triangle t = {{IN_ROW(1), IN_ROW(2), IN_ROW(3)},
                      {IN_ROW(4), IN_ROW(5), IN_ROW(6)},
                      {IN_ROW(7), IN_ROW(8), IN_ROW(9)},
                      lane[10 * LANES]};
  return t;
}
