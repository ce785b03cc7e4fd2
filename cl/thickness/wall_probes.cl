// Casts a round of the rays of probes.h. Item i is ray i % probes_in(round) of its listed wall.
#include "mesh/view.h"
#include "rays/node_depths.h"
#include "thickness/probes.h"

// The view's triangles are numbered from `first_number` on. If that is not 0, `hits` has what the
// earlier views have found.
#define QUERY_PARAMETERS                                                             \
  MESH_PARAMETERS, RULE_PARAMETERS, SOLID_PARAMETERS, const uint first_number,       \
      global const Wall *restrict walls, SPAN(const uint, listed), const uint round, \
      global ProbeHit *restrict hits
#define QUERY_ARGUMENTS                                                                           \
  MESH_ARGUMENTS, RULE_ARGUMENTS, SOLID_ARGUMENTS, first_number, walls, PASS_SPAN(listed), round, \
      hits
#define KEEPS_DEPTHS 1
#define PURPOSE CLOSEST

typedef struct {
  Ray ray;
  Point way;
  float reach;
  uint item;
  uint body;
  ProbeHit hit;
} Query;

INLINE global const Wall* wall_of_item(QUERY_PARAMETERS, const uint item) {
  return walls + *ITEM(listed, item / probes_in(round));
}

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  global const Wall* wall = wall_of_item(QUERY_ARGUMENTS, turn);
  query->item = turn;
  query->body = wall->body;
  query->hit.number = MISS;
  if (round == 0 && wall->opposite == MISS) return false;
  const Probe probe = aim_probe(RULE_ARGUMENTS, wall, round, turn % probes_in(round));
  const ProbeHit none = {probe.far, MISS, 0};
  query->way = probe.way;
  query->hit = first_number == 0 ? none : hits[turn];
  if (!nodes || !aim_ray(from_point(probe.from), from_point(probe.way), probe.near, query->hit.t,
                         &query->ray)) {
    return false;
  }
  query->reach = query->ray.far;
  return true;
}

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const MeshNode node = nodes[LINK_TARGET(link)];
  *children = node.children;
  const uint end = masks || turns || bodies ? end_of_links(node) : REPEAT_BIT;
  return entries(depths_in_children(VERTEX_ARGUMENTS, &query->ray, node),
                 links_below(node.children, end));
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
  const Crossing crossing = cross_triangle(&query->ray.line, t.a, t.b, t.c);
  const uint number = first_number + t.number;
  if (!in_range(&query->ray, crossing) || crossing.side == facing_of(turns, t.number) ||
      !(crossing.t < query->ray.t_max || number < query->hit.number) ||
      !is_seen(MASK_ARGUMENTS, t.number) ||
      !same_body(query->body, body_of(SOLID_ARGUMENTS, t.number)) ||
      starts_on(to_point(query->ray.origin), t.a, t.b, t.c)) {
    return true;
  }
  if (round == 0) {
    if (starts_on(wall_of_item(QUERY_ARGUMENTS, query->item)->to, t.a, t.b, t.c)) return true;
    query->hit.number = number;
    return false;
  }
  const Face face = face_of(RULE_ARGUMENTS, longest_edge_first(t));
  const Point off = cross_product(face.inward, query->way);
  const ProbeHit hit = {crossing.t, number,
                        face.reliable && dot_product(off, off) <= angle.x * angle.x};
  query->hit = hit;
  end_ray_at(&query->ray, crossing.t);
  query->reach = query->ray.far;
  return true;
}

INLINE void finish_query(QUERY_PARAMETERS, const Query* query) { hits[query->item] = query->hit; }

#include "tree/traversal.h"

kernel void cast_wall_probes(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }
