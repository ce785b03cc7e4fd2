// The shortest path from each listed wall's triangle to one that opposes it, clear or not.
#include "distances/child_boxes.h"
#include "distances/points.h"
#include "thickness/normal_bounds.h"
#include "thickness/wall.h"
#include "thickness/wall_path.h"
#include "tree/teams.h"

// `normals` may be null. The view's triangles are numbered from `first_number` on.
#define QUERY_PARAMETERS                                                                           \
  MESH_PARAMETERS, RULE_PARAMETERS, SOLID_PARAMETERS, global const NormalBounds *restrict normals, \
      const uint first_number, global Wall *restrict walls, global const uint *restrict listed,    \
      TEAM_PARAMETERS
#define QUERY_ARGUMENTS                                                                  \
  MESH_ARGUMENTS, RULE_ARGUMENTS, SOLID_ARGUMENTS, normals, first_number, walls, listed, \
      TEAM_ARGUMENTS

#define FIRST_SLOT(turn) \
  (has_leader(TEAM_ARGUMENTS) ? walls[listed[place_of_leader(TEAM_ARGUMENTS, turn)]].slot : MISS)

// A child's depth is a lower bound on the square of a path's length, in the face's frame.
#define KEEPS_DEPTHS 1

typedef struct {
  Face face;
  uint row;
  uint body;
  uint tried;  // Triangles that have passed their bound.

  // The shortest path so far.
  real length;
  float reach;
  uint number;
  uint slot;  // MISS unless it was found in this view.
} Query;

INLINE void set_shortest(const Cone cone, Query* query, const real length, const uint number,
                         const uint slot) {
  const real scaled = fmax(length * query->face.scale, touching_range(query->face, cone));
  query->length = length;
  query->reach = fmin((float)(scaled * scaled) + FLT_MIN, FLT_MAX);
  query->number = number;
  query->slot = slot;
}

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  query->row = listed[place_of_turn(TEAM_ARGUMENTS, turn)];
  global const Wall* wall = walls + query->row;
  query->face = face_of(RULE_ARGUMENTS, triangle_of_wall(wall));
  query->body = wall->body;
  query->tried = 0;
  set_shortest(cone_of(angle), query, wall->length, wall->opposite, MISS);
  return nodes != 0;
}

INLINE float4 squares_of(const Extents v) { return fma(v.z, v.z, fma(v.y, v.y, v.x * v.x)); }

// The gap between boxes and a stretch from `low` to `high`, along one axis.
INLINE float4 gap_to(const float4 middle, const float4 radius, const float low, const float high) {
  return fmax(fabs(middle - 0.5f * (low + high)) - radius - 0.5f * (high - low), 0.0f);
}

// The same for the face, along a node's axis that has these shares of the face's x and y.
INLINE float4 gap_to_face(const float4 middle, const float4 radius, const float3 face,
                          const float x, const float y) {
  const float end = face.x * x;
  const float apex = fma(face.y, x, face.z * y);
  return gap_to(middle, radius, fmin(fmin(end, apex), 0.0f), fmax(fmax(end, apex), 0.0f));
}

// The children that no path can meet within the cone round any of their normals. A path to each
// differs from the vector `way` by at most `spread`. A NaN gives false.
INLINE int4 look_away(const NormalBounds bounds, const Cone cone, const Extents way,
                      const float4 spread) {
  const float4 most = most_along_each(bounds.lows.x, bounds.highs.x, way.x) +
                      most_along_each(bounds.lows.y, bounds.highs.y, way.y) +
                      most_along_each(bounds.lows.z, bounds.highs.z, way.z);
  const float4 rest = squares_of(way) - spread * spread;
  const float4 need = fma(spread, (float)cone.sine, most) * (1.001f / (float)cone.cosine);
  return (rest > 0) & (rest < FLT_MAX) & (need * fabs(need) < rest);
}

// A child is bounded along the node's axes, which fit it, and along the face's, which fit the face
// and the cone. The padding is far above the rounding of these bounds and of path_to().
INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const MeshNode node = nodes[LINK_TARGET(link)];
  *children = node.children;
  // A triangle that repeats an earlier one loses the tie, unless they are taken differently.
  int4 wanted = node.children < (masks || turns || bodies ? end_of_links(node) : REPEAT_BIT);
  float3 along = rounded(query->face.along);
  float3 across = rounded(query->face.across);
  float3 inward = rounded(query->face.inward);
  const float sine = angle.x;
  if (normals) {
    const NormalBounds bounds = normals[LINK_TARGET(link)];
    const float least = same_body(query->body, bounds.lows.w) ? 0.999f - 2 * sine * sine : 9;
    wanted &= most_along(bounds, inward) >= least;
  }
#if ORIENTED
  const Axes axes = axes_from(node.first.xyz, node.second.xyz);
  along = along_axes(axes, along, (float3)0);
  across = along_axes(axes, across, (float3)0);
  inward = along_axes(axes, inward, (float3)0);
#endif
  const NodeGaps gaps = gaps_of(VERTEX_ARGUMENTS, node, query->face.corner);
  const float scale = 0.5f * (float)query->face.scale;
  const Extents middle = {(gaps.x.above - gaps.x.below) * scale,
                          (gaps.y.above - gaps.y.below) * scale,
                          (gaps.z.above - gaps.z.below) * scale};
  Extents radius = {(gaps.x.above + gaps.x.below) * -scale, (gaps.y.above + gaps.y.below) * -scale,
                    (gaps.z.above + gaps.z.below) * -scale};
  const float4 padding =
      (fabs(middle.x) + fabs(middle.y) + fabs(middle.z) + radius.x + radius.y + radius.z + 2) *
      0x1p-17f;
  radius.x += padding;
  radius.y += padding;
  radius.z += padding;

  const float3 face = rounded(point_of(query->face.length, query->face.apex, query->face.width));
  const float4 i = gap_to_face(middle.x, radius.x, face, along.x, across.x);
  const float4 j = gap_to_face(middle.y, radius.y, face, along.y, across.y);
  const float4 k = gap_to_face(middle.z, radius.z, face, along.z, across.z);
  const float4 x = gap_to(combine(middle, along), combine(radius, fabs(along)), 0, face.x);
  const float4 y = gap_to(combine(middle, across), combine(radius, fabs(across)), 0, face.z);
  const float4 depth = combine(middle, inward);
  const float4 thick = combine(radius, fabs(inward));
  const float4 z = fmax(depth - thick, 0.0f);
  const float4 aside = fma(x, x, y * y);
  const float4 rim = (depth + thick) * (float)angle.z;
  const float4 squares =
      fmin(fmax(fmax(fma(z, z, aside), aside * (1 / (sine * sine))), fma(k, k, fma(j, j, i * i))),
           FLT_MAX);
  // A NaN from an overflow passes each test.
  wanted &= ~((rim < 0) | (aside > rim * rim) | (squares > query->reach));

  // Most searches are over before this test would pay. A long one is among faces that look aside.
  if (normals && query->tried > 64) {
    const float3 centre = 0.5f * (face.x * along + face.z * across);
    Extents way = {middle.x - centre.x, middle.y - centre.y, middle.z - centre.z};
#if ORIENTED
    const Extents turned = {combine(way, (float3)(axes.x.x, axes.y.x, axes.z.x)),
                            combine(way, (float3)(axes.x.y, axes.y.y, axes.z.y)),
                            combine(way, (float3)(axes.x.z, axes.y.z, axes.z.z))};
    way = turned;
#endif
    const float4 spread = sqrt(squares_of(radius)) + 0.5f * sqrt(face.x * face.x + face.z * face.z);
    wanted &= ~look_away(normals[LINK_TARGET(link)], cone_of(angle), way, spread);
  }
  return select((float4)INFINITY, squares, wanted);
}

INLINE bool is_shorter(const Query* query, const real length, const uint number) {
  return length < query->length ||
         (length == query->length && number < query->number && length < INFINITY);
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
  const uint number = first_number + t.number;
  if (!is_shorter(query, path_bound(query->face, cone_of(angle), t), number) ||
      !is_visible(MASK_ARGUMENTS, t) ||
      !same_body(query->body, body_of(SOLID_ARGUMENTS, t.number))) {
    return true;
  }
  ++query->tried;
  const real length = path_to(RULE_ARGUMENTS, turns, query->face, t, query->length).length;
  if (is_shorter(query, length, number)) set_shortest(cone_of(angle), query, length, number, slot);
  return true;
}

INLINE void finish_query(QUERY_PARAMETERS, const Query* query) {
  global Wall* wall = walls + query->row;
  wall->slot = query->slot;
  wall->length = query->length;
  wall->opposite = query->number;
}

#define IDLE_LANES 8
#define LEAF_LANES 18
#include "tree/traversal.h"

kernel void find_wall_paths(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }

// Gives the paths that the search has just found their ends.
kernel void place_wall_paths(RANGE, QUERY_PARAMETERS) {
  FOR_EACH_ITEM (i) {
    global Wall* wall = walls + listed[i];
    if (wall->slot == MISS) continue;
    const Triangle own = triangle_of_wall(wall);
    const Triangle other = triangle_at(MESH_ARGUMENTS, wall->slot);
    const Face face = face_of(RULE_ARGUMENTS, own);
    const Path path = path_to(RULE_ARGUMENTS, turns, face, other, INFINITY);
    const Point from = from_frame(face, path.from), to = from_frame(face, path.to);
    const Point contact = from_frame(face, path.contact);
    wall->start = into_box(either(path.touches, contact, from), own.a, own.b, own.c);
    wall->end = into_box(either(path.touches, contact, to), other.a, other.b, other.c);
    wall->from = off_the_edges(own, from, wall->length);
    wall->to = off_the_edges(other, to, wall->length);
    wall->bound = wall->length;
  }
}
