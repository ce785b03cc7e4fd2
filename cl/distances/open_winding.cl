// The generalised winding number of any mesh: the sum of its triangles' solid angles, in which a
// far node stands for all below it by two terms of a Taylor series (Barill et al. 2018).
#include "distances/solid_angles.h"
#include "mesh/view.h"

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

// The sum of the normals below a node, each turned to agree with the others, and of their lengths.
// The two are alike only if the triangles are parallel.
typedef struct {
  Point normal;
  real area;
} Spread;

INLINE void add_spread(Spread* sum, const Point normal, const real area) {
  sum->normal = plus_times(sum->normal, dot_product(sum->normal, normal) < 0 ? -1 : 1, normal);
  sum->area += area;
}

INLINE void add_node(Moments* sum, Spread* spread, const Moments child, const Spread below) {
  if (child.scale < 0) return;
  const real scale = sum->scale;
  const real ratio = scale / child.scale;
  const real cube = ratio * ratio * ratio;
  add_dipole(sum, times(scale, minus(child.centre, sum->centre)),
             times(ratio * ratio, child.normal));
  add_spread(spread, times(ratio * ratio, below.normal), ratio * ratio * below.area);
  sum->xx += cube * child.xx;
  sum->yy += cube * child.yy;
  sum->xy += cube * child.xy;
  sum->yz += cube * child.yz;
  sum->zx += cube * child.zx;
}

INLINE void add_face(Moments* sum, Spread* spread, const Triangle t) {
  const real scale = sum->scale;
  const Point ab = times(scale, minus(t.b, t.a));
  const Point ac = times(scale, minus(t.c, t.a));
  const Point a = times(scale, minus(t.a, sum->centre));
  const Point normal = times(0.5f, cross_product(ab, ac));
  add_dipole(sum, plus_times(a, (real)1 / 3, plus_times(ab, 1, ac)), normal);
  add_spread(spread, normal, length_of(normal));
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
                        global Moments* moments, global Spread* spreads) {
  FOR_EACH_ITEM (i) {
    global const Node* node = nodes + order[first + i];
    const Point low = bound_of(VERTEX_ARGUMENTS, node, false);
    const Point high = bound_of(VERTEX_ARGUMENTS, node, true);
    Moments sum = {plus_times(times(0.5f, low), 0.5f, high), -1, {0, 0, 0}, 0, 0, 0, 0, 0};
    Spread spread = {{0, 0, 0}, 0};
    if (low.x <= high.x) {
      const Point corner = minus(high, sum.centre);
      sum.scale = 1 / fmax(length_of(highest_of(corner, corner, minus(sum.centre, low))), REAL_MIN);
      for (uint k = 0; k < 4; ++k) {
        uint link = ((global const uint*)&node->children)[k];
        if (is_node(link)) {
          add_node(&sum, &spread, moments[LINK_TARGET(link)], spreads[LINK_TARGET(link)]);
        } else if (link != NO_CHILD) {
          do {
            const Triangle t = triangle_at(MESH_ARGUMENTS, LINK_TARGET(link));
            if (is_visible(MASK_ARGUMENTS, t)) add_face(&sum, &spread, t);
          } while (advance_in_leaf(&link));
        }
      }
    }
    // See winding_from().
    if (first == 0) sum.scale = length_of(spread.normal) > (1 - 0x1p-16f) * spread.area ? 0.01f : 0;
    moments[order[first + i]] = sum;
    spreads[order[first + i]] = spread;
  }
}

#define QUERY_PARAMETERS WINDING_PARAMETERS, global const Moments* restrict moments
#define QUERY_ARGUMENTS WINDING_ARGUMENTS, moments
typedef float Winding;
#define WINDING_FROM(sum) winding_from(moments, sum)
#include "distances/winding.h"

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  *children = nodes[LINK_TARGET(link)].children;
  return add_far_children(moments, query->at, *children, &query->winding);
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
  query->on_surface = is_visible(MASK_ARGUMENTS, t) && add_triangle(query->at, t, &query->winding);
  return !query->on_surface;
}

#include "tree/traversal.h"

kernel void sum_solid_angles(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }
