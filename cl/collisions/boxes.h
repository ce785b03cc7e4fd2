// The boxes of a node's four children in any frame, for tests by separating axes (Gottschalk, Lin
// and Manocha 1996). Aligned and oriented nodes both become these.
//
// Any direction that is no longer than 1 gives a true bound, so directions need no care. All other
// rounding, that of the node's own axes too, is within BOX_PADDING of `reach`.
#pragma once

#include "mesh/links.h"

#define BOX_PADDING 0x1p-18f

typedef struct {
  float3 x, y, z;  // The axes, which need not be at right angles or of unit length.
  float3 origin;
  float4 middle_x, middle_y, middle_z;
  float4 half_x, half_y, half_z;
  uint4 links;   // NO_CHILD where there is nothing finite.
  float3 sides;  // Of the node's own box, along the axes.
  float reach;   // No coordinate of a point within is larger. Infinite if the boxes say nothing.
} Boxes;

INLINE float sum_of(const float3 v) { return v.x + v.y + v.z; }
INLINE float dot3(const float3 u, const float3 v) {
  return fma(u.z, v.z, fma(u.y, v.y, u.x * v.x));
}
INLINE float3 cross3(const float3 u, const float3 v) { return fma(u.yzx, v.zxy, -u.zxy * v.yzx); }
INLINE float3 direction_of(const float3 v) { return v * rsqrt(fmax(dot3(v, v), FLT_MIN)); }

INLINE void unpack_axis(const float start, const float step, const uint2 planes, float4* middle,
                        float4* halves) {
  const float4 low = unpack_bytes(planes.x);
  const float4 high = unpack_bytes(planes.y);
  *middle = fma(low + high, (float4)(0.5f * step), (float4)start);
  *halves = (high - low) * (0.5f * step);
}

// With `whole`, the first box is the node's own, and there are no others.
INLINE Boxes boxes_of(global const uint4* root, const bool oriented, const uint index,
                      const bool whole) {
  Boxes boxes = {(float3)(1, 0, 0), (float3)(0, 1, 0), (float3)(0, 0, 1)};
  float3 start;
  float3 steps;
  uint2 x_planes;
  uint4 planes;
  float slack = FLT_MIN;
  if (oriented) {
    const OrientedNode node = ((global const OrientedNode*)root)[index];
    const Axes axes = axes_from(node.first.xyz, node.second.xyz);
    boxes.x = axes.x;
    boxes.y = axes.y;
    boxes.z = axes.z;
    boxes.links = node.children;
    start = start_of(node);
    steps = node.steps.xyz;
    x_planes = node.planes.xy;
    planes = (uint4)(node.planes.zw, node.third_planes);
    slack = 2 * node.slack;
  } else {
    const Node node = ((global const Node*)root)[index];
    boxes.links = node.low.x <= node.high.x ? node.children : NO_CHILD;
    start = node.low.xyz;
    steps = (node.high.xyz - node.low.xyz) * (1.0f / 255);
    x_planes = (uint2)(as_uint(node.low.w), as_uint(node.high.w));
    planes = node.planes;
  }
  if (whole) {
    x_planes = (uint2)(0, 255);
    planes = (uint4)(0, 255, 0, 255);
    boxes.links = (uint4)(all(boxes.links == NO_CHILD) ? NO_CHILD : index, (uint3)NO_CHILD);
  }
  unpack_axis(start.x, steps.x, x_planes, &boxes.middle_x, &boxes.half_x);
  unpack_axis(start.y, steps.y, planes.xy, &boxes.middle_y, &boxes.half_y);
  unpack_axis(start.z, steps.z, planes.zw, &boxes.middle_z, &boxes.half_z);
  boxes.sides = 255 * steps;
  boxes.reach = fma(slack, 1 / BOX_PADDING, sum_of(fmax(fabs(start), fabs(start + boxes.sides))));
  return boxes;
}

INLINE float3 times_columns(const float3 x, const float3 y, const float3 z, const float3 v) {
  return fma(z, (float3)v.z, fma(y, (float3)v.y, x * v.x));
}

// Applies an affine map, given by its columns.
INLINE void map_boxes(Boxes* boxes, const float3 x, const float3 y, const float3 z,
                      const float3 shift) {
  const float3 rows = fabs(x) + fabs(y) + fabs(z);
  boxes->x = times_columns(x, y, z, boxes->x);
  boxes->y = times_columns(x, y, z, boxes->y);
  boxes->z = times_columns(x, y, z, boxes->z);
  boxes->origin = times_columns(x, y, z, boxes->origin) + shift;
  boxes->reach = fma(boxes->reach, fmax(fmax(rows.x, rows.y), rows.z), sum_of(fabs(shift)));
}

// The boxes as they lie along a direction.
typedef struct {
  float4 middle;
  float4 radius;
} Shadows;

INLINE Shadows shadows_along(const Boxes* boxes, const float3 way) {
  const float4 x = dot3(way, boxes->x);
  const float4 y = dot3(way, boxes->y);
  const float4 z = dot3(way, boxes->z);
  const Shadows shadows = {
      fma(z, boxes->middle_z,
          fma(y, boxes->middle_y, fma(x, boxes->middle_x, (float4)dot3(way, boxes->origin)))),
      fma(fabs(z), boxes->half_z, fma(fabs(y), boxes->half_y, fabs(x) * boxes->half_x))};
  return shadows;
}

// The gaps between the shadows and another. Only what is greater than the padding counts, so a NaN
// or an overflow parts nothing.
INLINE float4 gaps_to(const Shadows shadows, const float middle, const float radius) {
  return fabs(shadows.middle - middle) - (shadows.radius + radius);
}

INLINE float padding_for(const float reach) {
  return reach < 0x1p120f ? fma(reach, BOX_PADDING, FLT_MIN) : INFINITY;
}
