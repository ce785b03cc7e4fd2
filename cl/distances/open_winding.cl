// The generalised winding number of any mesh: the sum of its triangles' solid angles, in which a
// far node stands for all below it by two terms of a Taylor series (Barill et al. 2018).
#include "distances/angles.h"
#include "geometry/normal.h"
#include "geometry/orientation.h"
#include "mesh/view.h"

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

// Appends to `order` the child nodes of one level of it, so that it lists the BVH level by level.
kernel void list_nodes(RANGE, MESH_PARAMETERS, const uint first, global uint* order,
                       global uint* added) {
  FOR_EACH_ITEM (i) {
    global const uint* links = (global const uint*)&nodes[order[first + i]].children;
    for (uint k = 0; k < 4; ++k) {
      if (is_node(links[k])) order[1 + atomic_inc(added)] = LINK_TARGET(links[k]);
    }
  }
}

INLINE void add_dipole(Moments* sum, const Point at, const Point normal) {
  const real trace = dot_product(at, normal);
  sum->normal = plus_times(sum->normal, 1, normal);
  sum->xx += trace - 3 * at.x * normal.x;
  sum->yy += trace - 3 * at.y * normal.y;
  sum->xy -= 1.5f * (at.x * normal.y + at.y * normal.x);
  sum->yz -= 1.5f * (at.y * normal.z + at.z * normal.y);
  sum->zx -= 1.5f * (at.z * normal.x + at.x * normal.z);
}

INLINE void add_node(Moments* sum, const Moments child) {
  if (child.scale < 0) return;
  const real scale = sum->scale;
  const real ratio = scale / child.scale;
  const real cube = ratio * ratio * ratio;
  add_dipole(sum, times(scale, minus(child.centre, sum->centre)),
             times(ratio * ratio, child.normal));
  sum->xx += cube * child.xx;
  sum->yy += cube * child.yy;
  sum->xy += cube * child.xy;
  sum->yz += cube * child.yz;
  sum->zx += cube * child.zx;
}

INLINE void add_face(Moments* sum, const Triangle t) {
  const real scale = sum->scale;
  const Point ab = times(scale, minus(t.b, t.a));
  const Point ac = times(scale, minus(t.c, t.a));
  const Point a = times(scale, minus(t.a, sum->centre));
  add_dipole(sum, plus_times(a, (real)1 / 3, plus_times(ab, 1, ac)),
             times(0.5f, cross_product(ab, ac)));
}

// A corner of a box that holds all below a node, in the coordinates of the query.
INLINE Point bound_of(VERTEX_PARAMETERS, global const Node* node, const bool high) {
  real3 corner = CONVERT_REAL3(high ? node->high.xyz : node->low.xyz);
#if DOUBLES
  const double3 slack = convert_double3(box_slack(node->low.xyz, node->high.xyz) + FLT_MIN);
  corner = corner + (high ? slack : -slack) + tree_origin.xyz;
#endif
  return point_of(corner.x, corner.y, corner.z);
}

// Computes the moments of one level of `order`. The levels below it must be done.
kernel void sum_moments(RANGE, MESH_PARAMETERS, const uint first, global const uint* restrict order,
                        global Moments* moments) {
  FOR_EACH_ITEM (i) {
    global const Node* node = nodes + order[first + i];
    const Point low = bound_of(VERTEX_ARGUMENTS, node, false);
    const Point high = bound_of(VERTEX_ARGUMENTS, node, true);
    Moments sum = {plus_times(times(0.5f, low), 0.5f, high), -1, {0, 0, 0}, 0, 0, 0, 0, 0};
    if (low.x <= high.x) {
      const Point corner = minus(high, sum.centre);
      sum.scale = 1 / fmax(length_of(highest_of(corner, corner, minus(sum.centre, low))), REAL_MIN);
      for (uint k = 0; k < 4; ++k) {
        uint link = ((global const uint*)&node->children)[k];
        if (is_node(link)) {
          add_node(&sum, moments[LINK_TARGET(link)]);
        } else if (link != NO_CHILD) {
          do {
            const Triangle t = triangle_at(MESH_ARGUMENTS, LINK_TARGET(link));
            if (is_visible(MASK_ARGUMENTS, t)) add_face(&sum, t);
          } while (advance_in_leaf(&link));
        }
      }
    }
    moments[order[first + i]] = sum;
  }
}

#define QUERY_PARAMETERS WINDING_PARAMETERS, global const Moments* restrict moments
#define QUERY_ARGUMENTS WINDING_ARGUMENTS, moments
typedef float Winding;
#include "distances/winding.h"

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
                      Winding* winding) {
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

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const uint4 links = *children = nodes[LINK_TARGET(link)].children;
  int4 near;
  near.x = add_if_far(moments, query->at, links.x, &query->winding);
  near.y = add_if_far(moments, query->at, links.y, &query->winding);
  near.z = add_if_far(moments, query->at, links.z, &query->winding);
  near.w = add_if_far(moments, query->at, links.w, &query->winding);
  return visiting(links, near);
}

// Half the size of a triangle's solid angle, for a point off its plane. The normals of the planes
// through the point and an edge can be had to any accuracy, however near it is to a long edge.
OUT_OF_LINE float half_angle_by_planes(const Point p, const Point a, const Point b, const Point c) {
  return half_excess(sure_normal(p, a, b), sure_normal(p, b, c), sure_normal(p, c, a));
}

// Adds a triangle's solid angle (Van Oosterom and Strackee 1983). The angle is discontinuous at the
// triangle, so its sign is computed exactly. Returns whether the point is on the triangle.
INLINE bool add_triangle(const Point p, const Triangle t, Winding* winding) {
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

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
  query->on_surface = is_visible(MASK_ARGUMENTS, t) && add_triangle(query->at, t, &query->winding);
  return !query->on_surface;
}

#include "tree/traversal.h"

kernel void sum_solid_angles(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }
