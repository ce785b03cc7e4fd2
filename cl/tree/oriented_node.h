// A node whose boxes lie along axes of its own, for triangles that an axis-aligned box fits badly
// (after Woop et al. 2014). A mesh that gains by them has one for each Node of tree/node.h, with
// the same number and links, and its queries are compiled with ORIENTED.
//
// The axes are orthonormal to within 2^-21. Errors are counted in units of 2^-24, and do not depend
// on the axis. Those that grow with the distance from zero are in `slack`. Those that grow with the
// distance from the query are for each test to add.
#pragma once

#include "primitives/bytes.h"
#include "tree/depths.h"
#include "tree/node.h"

#ifndef ORIENTED
#define ORIENTED 0
#endif

typedef struct {
  float4 first;   // The first axis. w: where the node's box starts along it.
  float4 second;  // The same for the second.
  float4 steps;   // 255ths of the box's sides. w: where it starts along the third axis.
  uint4 planes;   // The children's lows and highs along the first two axes, a byte each.
  uint2 third_planes;
  float size;   // The sum of the box's sides.
  float slack;  // Infinite where the numbers are too large to be safe: every child is then entered.
  uint4 children;
} OrientedNode;

typedef struct {
  float3 x, y, z;
} Axes;

INLINE Axes axes_from(const float3 x, const float3 y) {
  const Axes axes = {x, y, fma(x.yzx, y.zxy, -x.zxy * y.yzx)};
  return axes;
}

// `start` plus the components of `p` along the axes.
INLINE float3 along_axes(const Axes axes, const float3 p, const float3 start) {
#define ALONG_AXIS(k) fma(axes.k.z, p.z, fma(axes.k.y, p.y, fma(axes.k.x, p.x, start.k)))
  return (float3)(ALONG_AXIS(x), ALONG_AXIS(y), ALONG_AXIS(z));
#undef ALONG_AXIS
}

INLINE float3 start_of(const OrientedNode node) {
  return (float3)(node.first.w, node.second.w, node.steps.w);
}

// A node's box as it is seen from a point, along the node's axes.
typedef struct {
  Axes axes;
  float3 start;
  float reach;  // Nothing in the box is further from the point.
} Sighting;

INLINE Sighting sight_node(const OrientedNode node, const float3 point) {
  const Axes axes = axes_from(node.first.xyz, node.second.xyz);
  const float3 start = along_axes(axes, -point, start_of(node));
  const Sighting seen = {axes, start, fabs(start.x) + fabs(start.y) + fabs(start.z) + node.size};
  return seen;
}

// The reciprocal of a slope, which is taken as 2^-50 at least.
INLINE float inverse_slope(const float slope) {
  const float safe = copysign(fmax(fabs(slope), 0x1p-50f), slope);
#if DEVICE_CPU
  return 1 / safe;
#else
  // One of Newton's steps makes up for a device whose native form is rough.
  const float rough = native_recip(safe);
  return fma(fma(-safe, rough, 1.0f), rough, rough);
#endif
}

INLINE void clip_along_axis(Depths* depths, const float start, const float step,
                            const float padding, const float slope, const uint2 planes) {
  const float inverse = inverse_slope(slope);
  const float behind = copysign(padding, inverse);
  const float4 deeper = step * inverse;
  clip(depths,
       plane_fma(unpack_bytes(inverse < 0 ? planes.y : planes.x), deeper,
                 (float4)((start - behind) * inverse)),
       plane_fma(unpack_bytes(inverse < 0 ? planes.x : planes.y), deeper,
                 (float4)((start + behind) * inverse)));
}

// Clips the line through `origin`, which moves by `slopes` for each unit of depth, to the children.
// `share` of the node's reach is the padding; the test itself needs 32 units of it.
INLINE void clip_to_children(Depths* depths, const OrientedNode node, const float3 origin,
                             const float3 slopes, const float share) {
  const Sighting seen = sight_node(node, origin);
  const float3 own = along_axes(seen.axes, slopes, (float3)0);
  const float padding = fma(seen.reach, PLANE_SLACK * share, node.slack);
  clip_along_axis(depths, seen.start.x, node.steps.x, padding, own.x, node.planes.xy);
  clip_along_axis(depths, seen.start.y, node.steps.y, padding, own.y, node.planes.zw);
  clip_along_axis(depths, seen.start.z, node.steps.z, padding, own.z, node.third_planes);
}
