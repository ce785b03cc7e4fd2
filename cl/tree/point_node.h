// The BVH over points of DIMENSIONS coordinates, as searches read it. It has the links of
// tree/node.h, but exact boxes. Rounding is monotonic, so the squared distance to a box, computed
// by the same formula as for a point, bounds the points inside with no slack. Ties can then be
// pruned too.
#pragma once

#include "tree/node.h"

#if DIMENSIONS == 2
typedef float2 Point;
#define load_point(numbers) vload2(0, numbers)
#define EACH_AXIS(DO) DO(0) DO(1)
#else
typedef float3 Point;
#define load_point(numbers) vload3(0, numbers)
#define EACH_AXIS(DO) DO(0) DO(1) DO(2)
#endif

// Each vector has a component for each child. A child with no finite point has low > high.
//
// The lowest number of a point below each child, or MISS, is in an array of its own, since only a
// tie needs it.
typedef struct {
  float4 low[DIMENSIONS];
  float4 high[DIMENSIONS];
  uint4 children;
} PointNode;
