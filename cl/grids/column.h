// The cells of a run as a traversal sees them.
#pragma once

#include "distances/visiting.h"
#include "geometry/parting.h"
#include "grids/run.h"

typedef struct {
  Run run;
  Point low, high;  // The box of them all.
  ulong met;
} Cells;

#if ORIENTED

// That box in the frame of a tree, where it may be sheared: the points within `slack` of
// start + a up + b side + c other_side, where a is from 0 to `height`, and b and c from -1 to 1.
typedef struct {
  float3 start, up, side, other_side;
  float height, slack;
} Column;

// The corners may have been rounded.
INLINE Column column_of(const float3 low, const float3 high) {
  const float3 halves = 0.5f * (high - low);
  const float3 sizes = fabs(low) + fabs(high);
  const Column column = {(float3)(low.xy + halves.xy, low.z),
                         (float3)(0, 0, 1),
                         (float3)(halves.x, 0, 0),
                         (float3)(0, halves.y, 0),
                         high.z - low.z,
                         0x1p-20f * (sizes.x + sizes.y + sizes.z)};
  return column;
}

// As clip_to_children() for the column's axis, with each box widened by the column's sides.
INLINE float4 children_in_column(const OrientedNode node, const Column* column) {
  const Sighting seen = sight_node(node, column->start);
  const float3 own = along_axes(seen.axes, column->up, (float3)0);
  const float3 padding = fabs(along_axes(seen.axes, column->side, (float3)0)) +
                         fabs(along_axes(seen.axes, column->other_side, (float3)0)) +
                         fma(seen.reach, PLANE_SLACK * 0x1p-19f, node.slack + column->slack);
  Depths depths = {(float4)0, (float4)column->height};
  clip_along_axis(&depths, seen.start.x, node.steps.x, padding.x, own.x, node.planes.xy);
  clip_along_axis(&depths, seen.start.y, node.steps.y, padding.y, own.y, node.planes.zw);
  clip_along_axis(&depths, seen.start.z, node.steps.z, padding.z, own.z, node.third_planes);
  return visiting(node.children, depths.near <= depths.far);
}

#endif
