// The exact winding number of a solid: the signed crossings of the ray up from a point.
#include "geometry/orientation.h"
#include "mesh/turns.h"

#define QUERY_PARAMETERS WINDING_PARAMETERS, TURN_PARAMETER
#define QUERY_ARGUMENTS WINDING_ARGUMENTS, turns
typedef int Winding;
#define WINDING_FROM(sum) (float)(sum)
#include "distances/winding.h"

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const MeshNode node = nodes[LINK_TARGET(link)];
  *children = node.children;
  return children_above(VERTEX_ARGUMENTS, node, query->at);
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
  if (!is_visible(MASK_ARGUMENTS, t)) return true;
  const int crossing = crossing_above(query->at, t.a, t.b, t.c);
  if (crossing != 0) query->winding += crossing * weight_of(turns, t.number);
  query->on_surface = crossing == ON_TRIANGLE;
  return !query->on_surface;
}

#include "tree/traversal.h"

kernel void count_crossings(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }
