// Fits an OrientedNode for each node of a fitted tree over triangles, from the leaves up, a level
// to a launch. A node tries the coordinate axes and those of each child, and takes the ones along
// which its children's boxes have the least area.
#define REPEATS 1
#include "tree/corners.h"
#include "tree/extent.h"
#include "tree/oriented_node.h"
#include "tree/quantise.h"
#include "tree/slabs.h"

// For each subtree, `gains` gets the summed areas of its aligned boxes and of its oriented ones,
// the sum over its triangles of the ratio of the two for their leaf, and the summed volumes of its
// oriented boxes. As in lib/tree/oriented_tree.cpp.
#define TREE_PARAMETERS                                                                   \
  global const Node *restrict nodes, global OrientedNode *oriented, global float4 *gains, \
      global const uint4 *restrict triangles, global const float4 *restrict vertices
#define TREE_ARGUMENTS nodes, oriented, gains, triangles, vertices

// Depths overflow in a box that reaches further than this from zero.
#define LARGEST_SAFE 0x1p60f

typedef struct {
  float3 low;
  float3 high;
} Box;

INLINE float sum_of(const float3 p) { return p.x + p.y + p.z; }

// The squared length less 1.
INLINE float excess_of(const float3 p) {
  return fma(p.z, p.z, fma(p.y, p.y, fma(p.x, p.x, -1.0f)));
}

INLINE float3 unit_of(float3 p) {
  p *= 1 / fmax(fmax(fabs(p.x), fabs(p.y)), fabs(p.z));
  p *= 1 / sqrt(dot_of(p, p));
  return fma(p, (float3)(-0.5f * excess_of(p)), p);
}

INLINE float3 unit_across(const float3 unit, const float3 p) {
  return unit_of(fma(unit, (float3)-dot_of(unit, p), p));
}

INLINE Axes coordinate_axes(void) { return axes_from((float3)(1, 0, 0), (float3)(0, 1, 0)); }

// Axes along `first`, and then as near to `second` as may be.
INLINE Axes axes_along(const float3 first, const float3 second) {
  const float3 x = unit_of(first);
  const float3 y = unit_across(x, unit_across(x, second));
  const float3 errors = fabs((float3)(excess_of(x), excess_of(y), dot_of(x, y)));
  if (all(errors <= 0x1p-22f)) return axes_from(x, y);
  return coordinate_axes();
}

// Axes in the plane of a triangle. A sliver that is half of a quad has its diagonal as the longest
// edge, and one that is part of a fan has not, so either of the two long edges may fit best.
INLINE Axes axes_of_triangle(TREE_PARAMETERS, const uint slot, const bool longest) {
  const Corners t = corners_of(triangles, vertices, slot);
  float3 one = t.b - t.a;
  float3 two = t.c - t.b;
  float3 three = t.a - t.c;
#define LONGER_FIRST(p, q)           \
  if (dot_of(p, p) < dot_of(q, q)) { \
    const float3 shorter = p;        \
    p = q;                           \
    q = shorter;                     \
  }
  LONGER_FIRST(one, two)
  LONGER_FIRST(two, three)
  LONGER_FIRST(one, two)
  return axes_along(longest ? one : two, three);
}

INLINE Axes axes_of_child(TREE_PARAMETERS, const uint link, const uint place) {
  const uint target = LINK_TARGET(link);
  if (LEAF_SIZE(link) != 0) return axes_of_triangle(TREE_ARGUMENTS, target, place == 0);
  return axes_from(oriented[target].first.xyz, oriented[target].second.xyz);
}

INLINE Box empty_box(void) {
  const Box box = {(float3)INFINITY, (float3)-INFINITY};
  return box;
}

INLINE Box box_of_leaf(TREE_PARAMETERS, const uint link, const Axes axes) {
  Box box = empty_box();
  ROLLED
  for (uint i = 0; i < LEAF_SIZE(link); ++i) {
    const Corners t = corners_of(triangles, vertices, LINK_TARGET(link) + i);
    if (!all_finite(t.a, t.b, t.c)) continue;
    const float3 p = along_axes(axes, t.a, (float3)0);
    const float3 q = along_axes(axes, t.b, (float3)0);
    const float3 r = along_axes(axes, t.c, (float3)0);
    box.low = fmin(box.low, fmin(fmin(p, q), r));
    box.high = fmax(box.high, fmax(fmax(p, q), r));
  }
  return box;
}

// The range of the boxes that `exist` along a direction, which is given along their own axes.
INLINE float2 range_of(const Slabs x, const Slabs y, const Slabs z, const float3 way,
                       const int4 exist) {
  const float4 middle = x.middle * way.x + y.middle * way.y + z.middle * way.z;
  const float4 radius = x.radius * fabs(way.x) + y.radius * fabs(way.y) + z.radius * fabs(way.z);
  const float4 low = select((float4)INFINITY, middle - radius, exist);
  const float4 high = select((float4)-INFINITY, middle + radius, exist);
  return (float2)(fmin(fmin(low.x, low.y), fmin(low.z, low.w)),
                  fmax(fmax(high.x, high.y), fmax(high.z, high.w)));
}

// A box around a node's four. Undoing the node's axes by their transpose errs by 20 units of the
// distance from zero, the arithmetic here by 12, and the node's boxes by 16: three times its slack.
INLINE Box box_of_node(const OrientedNode node, const Axes axes) {
  const Axes own = axes_from(node.first.xyz, node.second.xyz);
  const Slabs x = slabs_of(node.first.w, node.steps.x, node.planes.xy);
  const Slabs y = slabs_of(node.second.w, node.steps.y, node.planes.zw);
  const Slabs z = slabs_of(node.steps.w, node.steps.z, node.third_planes);
  const int4 exist = node.children != NO_CHILD;
  const float2 p = range_of(x, y, z, along_axes(own, axes.x, (float3)0), exist);
  const float2 q = range_of(x, y, z, along_axes(own, axes.y, (float3)0), exist);
  const float2 r = range_of(x, y, z, along_axes(own, axes.z, (float3)0), exist);
  const Box box = {(float3)(p.x, q.x, r.x) - 3 * node.slack,
                   (float3)(p.y, q.y, r.y) + 3 * node.slack};
  return box;
}

// A box around an axis-aligned one. It errs by less than the slack of a node there.
INLINE Box box_of_aligned(const Box box, const Axes axes, const float slack) {
  const Axes sizes = {fabs(axes.x), fabs(axes.y), fabs(axes.z)};
  const float3 middle = along_axes(axes, 0.5f * (box.low + box.high), (float3)0);
  const float3 radius = along_axes(sizes, 0.5f * (box.high - box.low), (float3)slack);
  const Box around = {middle - radius, middle + radius};
  return around;
}

// With `aligned`, the axes are the coordinate axes, along which a node's box is known exactly. That
// box also keeps boxes around boxes from growing at every level.
INLINE Box box_of_child(TREE_PARAMETERS, const uint link, const Axes axes, const bool aligned) {
  if (link == NO_CHILD) return empty_box();
  if (LEAF_SIZE(link) != 0) return box_of_leaf(TREE_ARGUMENTS, link, axes);
  const Box box = {nodes[LINK_TARGET(link)].low.xyz, nodes[LINK_TARGET(link)].high.xyz};
  if (aligned || box.low.x > box.high.x) return box;
  const OrientedNode node = oriented[LINK_TARGET(link)];
  const Box one = box_of_node(node, axes);
  const Box other = box_of_aligned(box, axes, 2 * node.slack);
  const Box both = {fmax(one.low, other.low), fmin(one.high, other.high)};
  return both;
}

// A box's area, in which the faces across its least side count four times. By area alone, a thin
// box would be no better than a thick one, though it parts the plates of a stack.
INLINE float cost_of(const Box box) {
  const float3 sides = fmax(box.high - box.low, (float3)0);
  const float least = fmin(fmin(sides.x, sides.y), sides.z);
  return fma(3 * least, sum_of(sides) - least, box_area(box.low, box.high));
}

INLINE float volume_of(const Box box) {
  const float3 sides = fmax(box.high - box.low, (float3)0);
  return sides.x * sides.y * sides.z;
}

// A node's children along one set of axes.
typedef struct {
  Axes axes;
  Box boxes[4];
  float4 areas;
} Trial;

INLINE Trial try_axes(TREE_PARAMETERS, const uint* links, const Axes axes, const bool aligned) {
  Trial trial = {axes};
  float areas[4];
#pragma unroll
  for (uint k = 0; k < 4; ++k) {
    trial.boxes[k] = box_of_child(TREE_ARGUMENTS, links[k], axes, aligned);
    areas[k] = cost_of(trial.boxes[k]);
  }
  trial.areas = (float4)(areas[0], areas[1], areas[2], areas[3]);
  return trial;
}

INLINE float total(const float4 areas) { return areas.x + areas.y + areas.z + areas.w; }

// A child with nothing finite in it is left out.
INLINE OrientedNode node_from(const Trial trial, const uint4 links, const bool safe) {
#define OF_CHILDREN(member)                                                     \
  (float4)(trial.boxes[0].member, trial.boxes[1].member, trial.boxes[2].member, \
           trial.boxes[3].member)
#define QUANTISE(k) quantise(OF_CHILDREN(low.k), OF_CHILDREN(high.k), low.k, high.k)
  const Box* boxes = trial.boxes;
  const float3 low = fmin(fmin(boxes[0].low, boxes[1].low), fmin(boxes[2].low, boxes[3].low));
  const float3 high = fmax(fmax(boxes[0].high, boxes[1].high), fmax(boxes[2].high, boxes[3].high));
  const float3 start = safe ? low : 0;
  const float3 sides = safe ? high - low : 0;
  // A vertex errs by 3 units of its distance from zero, and the query's point by 6. Each errs by
  // one more where it stands for a double. Quantising errs by 5 of the size.
  const float slack = fma(sum_of(fabs(start) + sides), 0x1p-20f, 0x1p-70f);
  const OrientedNode node = {
      (float4)(trial.axes.x, start.x),
      (float4)(trial.axes.y, start.y),
      (float4)(sides * (1.0f / 255), start.z),
      (uint4)(QUANTISE(x), QUANTISE(y)),
      QUANTISE(z),
      sum_of(sides),
      safe ? slack : INFINITY,
      select((uint4)NO_CHILD, links, OF_CHILDREN(low.x) <= OF_CHILDREN(high.x))};
  return node;
}

kernel void fit_oriented(RANGE, const uint first, TREE_PARAMETERS) {
  FOR_EACH_ITEM (i) {
    const Node node = nodes[first + i];
    const uint links[4] = {node.children.x, node.children.y, node.children.z, node.children.w};
    const bool safe = all(fmax(fabs(node.low.xyz), fabs(node.high.xyz)) < LARGEST_SAFE);
    Trial best = try_axes(TREE_ARGUMENTS, links, coordinate_axes(), true);
    const float4 aligned = best.areas;
    ROLLED
    for (uint k = 0; k < 4 && safe; ++k) {
      const uint link = ((global const uint*)&nodes[first + i].children)[k];
      if (link == NO_CHILD) continue;
      const Trial trial =
          try_axes(TREE_ARGUMENTS, links, axes_of_child(TREE_ARGUMENTS, link, k), false);
      if (total(trial.areas) < total(best.areas)) best = trial;
    }
    oriented[first + i] = node_from(best, node.children, safe);

    const float4 ratios = aligned > 0 && isfinite(aligned) ? best.areas / aligned : 1;
    const uint4 sizes = node.children == NO_CHILD ? 0 : LEAF_SIZE(node.children);
    const float volume = volume_of(best.boxes[0]) + volume_of(best.boxes[1]) +
                         volume_of(best.boxes[2]) + volume_of(best.boxes[3]);
    float4 gain =
        (float4)(total(aligned), total(best.areas), total(ratios * convert_float4(sizes)), volume);
#pragma unroll
    for (uint k = 0; k < 4; ++k) {
      if (LEAF_SIZE(links[k]) == 0) gain += gains[LINK_TARGET(links[k])];
    }
    gains[first + i] = gain;
  }
}
