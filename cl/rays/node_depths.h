// Where a ray is inside the children of a MeshNode.
#pragma once

#include "mesh/links.h"
#include "mesh/vertices.h"
#include "primitives/bytes.h"
#include "rays/ray.h"

#if ORIENTED

// The point at a hit's rounded t is within 108 units of 2^-24 of the reach from its triangle: see
// PADDING, whose errors along each coordinate axis add up along a tilted one.
INLINE Depths depths_in_children(VERTEX_PARAMETERS, const Ray* ray, const OrientedNode node) {
  Depths depths = whole_ray(ray);
  clip_to_children(&depths, node, point_in_tree(VERTEX_ARGUMENTS, ray->origin), ray->slopes,
                   5 * PADDING);
  return depths;
}

#else

// `low` and `high` are the depths of the node's planes along one axis.
INLINE void clip_children(Depths* depths, const float low, const float high, const float padding,
                          const float inverse, const uint lows, const uint highs) {
  const float4 step = (high - low) * (1.0f / 255);
  clip(depths, plane_fma(unpack_bytes(inverse < 0 ? highs : lows), step, (float4)(low - padding)),
       plane_fma(unpack_bytes(inverse < 0 ? lows : highs), step, (float4)(low + padding)));
}

INLINE Depths depths_in_children(VERTEX_PARAMETERS, const Ray* ray, const Node node) {
  const float3 low = corner_from(VERTEX_ARGUMENTS, node.low.xyz, ray->origin) * ray->inverse;
  const float3 high = corner_from(VERTEX_ARGUMENTS, node.high.xyz, ray->origin) * ray->inverse;
  float3 size = PLANE_SLACK * (fabs(low) + fabs(high));
#if DOUBLES
  const float3 slack = box_slack(node.low.xyz, node.high.xyz) * fabs(ray->inverse);
  size += 2 * slack;
#endif
  float3 padding = SLAB_PADDING(float3, size, ALONG_RAY(ray, size.x, size.y, size.z), ray->inverse);
#if DOUBLES
  padding += slack;
#endif
  Depths depths = whole_ray(ray);
  clip_children(&depths, low.x, high.x, padding.x, ray->inverse.x, as_uint(node.low.w),
                as_uint(node.high.w));
  clip_children(&depths, low.y, high.y, padding.y, ray->inverse.y, node.planes.x, node.planes.y);
  clip_children(&depths, low.z, high.z, padding.z, ray->inverse.z, node.planes.z, node.planes.w);
  return depths;
}

#endif

// Which links are below `end`, in the form that suits entries() on the device.
INLINE int4 links_below(const Links links, const uint end) {
#if DEVICE_CPU
  return links < end;
#else
  return (int4)(links.x < end, links.y < end, links.z < end, links.w < end);
#endif
}
