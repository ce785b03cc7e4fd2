// The solid angles of triangles and of far nodes, as shares of a winding number.
#pragma once

#include "distances/angles.h"
#include "distances/visiting.h"
#include "geometry/normal.h"
#include "geometry/orientation.h"

// A node counts as far if its centre is more than this many of its radii from the point.
#define FAR_RADII 2.5f

// A node whose centre is at v from a point has the solid angle normal . v / |v|^3 + v^T Q v /
// |v|^5, where Q is symmetric and has no trace. Lengths are in the node's radii, so none of it
// depends on the scene's scale. As in lib/distances/moments.cpp.
typedef struct {
  Point centre;
  real scale;    // 1 / radius. Negative if nothing below is finite.
  Point normal;  // The sum of the triangles' normals times their areas.
  real xx, yy, xy, yz, zx;
} __attribute__((aligned(16))) Moments;

// The winding number from the sum over all triangles. The root is no node's child, so its `scale`
// is free to hold the error of that sum if the triangles are all parallel, and otherwise 0.
INLINE float winding_from(global const Moments* restrict moments, const float sum) {
  return moments ? held_at_half(sum, moments[0].scale) : sum;
}

// 1 / sqrt(x) to five digits, by two of Newton's steps from a guess that halves the exponent. It is
// quicker than a correctly rounded root, and as sure to have the same bits everywhere.
INLINE float inverse_root(const float x) {
  float root = as_float(0x5F375A86u - (as_uint(x) >> 1));
  root *= fma(-0.5f * x * root, root, 1.5f);
  return root * fma(-0.5f * x * root, root, 1.5f);
}

// If the child is a far node, adds its approximation to `winding`. Returns -1 if the child must
// still be visited, else 0.
INLINE int add_if_far(global const Moments* restrict moments, const Point p, const uint link,
                      float* winding) {
  if (!is_node(link)) return -1;
  const Moments m = moments[LINK_TARGET(link)];
  const Point v = times(m.scale, minus(m.centre, p));
  const float square = dot_product(v, v);
  if (m.scale < 0 || square > 0x1p60f) return 0;
  if (!(square > FAR_RADII * FAR_RADII)) return -1;
  const float first = dot_product(m.normal, v);
  const float second =
      dot_product(v, point_of(fma(m.xx, v.x, 2 * m.xy * v.y), fma(m.yy, v.y, 2 * m.yz * v.z),
                              fma(-m.xx - m.yy, v.z, 2 * m.zx * v.x)));
  const float s = inverse_root(square);
  *winding = fma(s * s * s * fma(s * s, second, first), 0.25f * M_1_PI_F, *winding);
  return 0;
}

// Adds the children that are far, and returns the depths for visiting the others.
INLINE float4 add_far_children(global const Moments* restrict moments, const Point p,
                               const Links links, float* winding) {
  int4 near;
  near.x = add_if_far(moments, p, links.x, winding);
  near.y = add_if_far(moments, p, links.y, winding);
  near.z = add_if_far(moments, p, links.z, winding);
  near.w = add_if_far(moments, p, links.w, winding);
  return visiting(links, near);
}

// Half the size of a triangle's solid angle, for a point off its plane. The normals of the planes
// through the point and an edge can be had to any accuracy, however near it is to a long edge.
OUT_OF_LINE float half_angle_by_planes(const Point p, const Point a, const Point b, const Point c) {
  return half_excess(sure_normal(p, a, b), sure_normal(p, b, c), sure_normal(p, c, a));
}

// Adds a triangle's solid angle (Van Oosterom and Strackee 1983). The angle is discontinuous at the
// triangle, so its sign is computed exactly. Returns whether the point is on the triangle.
INLINE bool add_triangle(const Point p, const Triangle t, float* winding) {
  const Sight s = sight_from(p, t.a, t.b, t.c);
  if (s.side == 0) return lies_within(p, t.a, t.b, t.c);
  const real a = sqrt(dot_product(s.a, s.a));
  const real b = sqrt(dot_product(s.b, s.b));
  const real c = sqrt(dot_product(s.c, s.c));
  const real x = fma(fma(a, b, dot_product(s.a, s.b)), c,
                     fma(dot_product(s.b, s.c), a, dot_product(s.c, s.a) * b));
  // Both numbers are wrong by some roundings of a b c, and both vanish beside an edge.
  const bool sure = fabs(x) + fabs(s.volume) > fma(a * b * c, 0x1p16f * ROUNDOFF, (real)0x1p-40f);
  const float half_angle =
      sure ? angle_of(x, fabs(s.volume)) : half_angle_by_planes(p, t.a, t.b, t.c);
  *winding += s.side * half_angle * (0.5f * M_1_PI_F);
  return false;
}
