// The points of a query, and how far they are from a node's children.
#pragma once

#include "mesh/view.h"
#include "primitives/bytes.h"

// `schedule` is null, or lists the points in Z-order.
#define POINT_PARAMETERS SPAN(const real, points), global const uint* restrict schedule
#define POINT_ARGUMENTS PASS_SPAN(points), schedule

// Loads the point at position `turn` of the schedule, and sets `number` to its index in `points`.
INLINE Point load_point(POINT_PARAMETERS, const uint turn, uint* number) {
  *number = schedule ? schedule[turn] : turn;
  global const real* given = ITEM(points, *number);
  return point_of(given[0], given[1], given[2]);
}

// Lower bounds, along one axis, on how far each child of a node lies above a point and below it.
// They are NaN where the computation overflows.
typedef struct {
  float4 above;
  float4 below;
} Gaps;

typedef struct {
  Gaps x, y, z;
} NodeGaps;

INLINE Gaps gaps_along(const float start, const float step, const float padding, const uint lows,
                       const uint highs) {
  const Gaps gaps = {plane_fma(unpack_bytes(lows), (float4)step, (float4)(start - padding)),
                     plane_fma(unpack_bytes(highs), (float4)-step, (float4)(-start - padding))};
  return gaps;
}

#if ORIENTED

// The gaps along the node's own axes. In units of 2^-24 of its reach, a gap errs by at most 7, the
// axes' lengths by 12, and a triangle's distance with its squaring by 28.
INLINE NodeGaps gaps_of(VERTEX_PARAMETERS, const OrientedNode node, const Point p) {
  const Sighting seen = sight_node(node, point_in_tree(VERTEX_ARGUMENTS, (real3)(p.x, p.y, p.z)));
  const float padding = fma(seen.reach, 0x1p-18f, node.slack);
  const NodeGaps gaps = {
      gaps_along(seen.start.x, node.steps.x, padding, node.planes.x, node.planes.y),
      gaps_along(seen.start.y, node.steps.y, padding, node.planes.z, node.planes.w),
      gaps_along(seen.start.z, node.steps.z, padding, node.third_planes.x, node.third_planes.y)};
  return gaps;
}

#else

// The gaps are padded for rounding. In units of 2^-24 of the distances to the node's two planes,
// quantising errs by at most 8, a gap by 6, and a triangle's distance with its squaring by 14.
INLINE NodeGaps gaps_of(VERTEX_PARAMETERS, const Node node, const Point p) {
  const real3 point = (real3)(p.x, p.y, p.z);
  const float3 start = corner_from(VERTEX_ARGUMENTS, node.low.xyz, point);
  const float3 end = corner_from(VERTEX_ARGUMENTS, node.high.xyz, point);
  const float3 step = (node.high.xyz - node.low.xyz) * (1.0f / 255);
  float3 padding = fma(PLANE_SLACK * (fabs(start) + fabs(end)), (float3)0x1p-19f, (float3)FLT_MIN);
#if DOUBLES
  padding += box_slack(node.low.xyz, node.high.xyz);
#endif
  const NodeGaps gaps = {
      gaps_along(start.x, step.x, padding.x, as_uint(node.low.w), as_uint(node.high.w)),
      gaps_along(start.y, step.y, padding.y, node.planes.x, node.planes.y),
      gaps_along(start.z, step.z, padding.z, node.planes.z, node.planes.w)};
  return gaps;
}

#endif

INLINE float4 gap_of(const Gaps gaps) { return fmax(fmax(gaps.above, gaps.below), 0.0f); }

// Lower bounds on the squared distances to the children. Those that overflow are all FLT_MAX.
INLINE float4 squares_to_children(VERTEX_PARAMETERS, const MeshNode node, const Point p) {
  const NodeGaps gaps = gaps_of(VERTEX_ARGUMENTS, node, p);
  const float4 x = gap_of(gaps.x), y = gap_of(gaps.y), z = gap_of(gaps.z);
  return fmin(fma(z, z, fma(y, y, x * x)), FLT_MAX);
}

// The greatest such bound for anything within `distance`. FLT_MIN allows for squares that
// underflow.
INLINE float reach_of(const real distance) {
  return fmin((float)(distance * distance) + FLT_MIN, FLT_MAX);
}
