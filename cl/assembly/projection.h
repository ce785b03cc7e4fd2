// The ranges of affine functions over a node's children. For programs with ORIENTED.
#pragma once

#include "assembly/view.h"
#include "tree/slabs.h"

// The children's boxes, widened for all that undoing the node's axes and the sums below can lose.
typedef struct {
  Axes axes;
  Slabs x, y, z;
} ChildBoxes;

INLINE ChildBoxes boxes_of(const OrientedNode node) {
  ChildBoxes boxes = {axes_from(node.first.xyz, node.second.xyz),
                      slabs_of(node.first.w, node.steps.x, node.planes.xy),
                      slabs_of(node.second.w, node.steps.y, node.planes.zw),
                      slabs_of(node.steps.w, node.steps.z, node.third_planes)};
  boxes.x.radius += 4 * node.slack;
  boxes.y.radius += 4 * node.slack;
  boxes.z.radius += 4 * node.slack;
  return boxes;
}

// The function is `f.xyz . p + f.w`. Its range holds what value_at() gives anywhere in a child, or
// is not finite.
INLINE Slabs range_over(const ChildBoxes* boxes, const float4 f) {
  const float3 way = along_axes(boxes->axes, f.xyz, (float3)0);
  const Slabs range = {
      f.w + boxes->x.middle * way.x + boxes->y.middle * way.y + boxes->z.middle * way.z,
      fabs(f.w) * 0x1p-20f + boxes->x.radius * fabs(way.x) + boxes->y.radius * fabs(way.y) +
          boxes->z.radius * fabs(way.z)};
  return range;
}

INLINE float value_at(const float4 f, const Point p) {
  return fma(f.z, p.z, fma(f.y, p.y, fma(f.x, p.x, f.w)));
}
