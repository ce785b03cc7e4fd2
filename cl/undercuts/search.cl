// Looks along the pull from each listed triangle for others that hide it.
#include "distances/child_boxes.h"
#include "distances/visiting.h"
#include "undercuts/record.h"

// `of_children` and `roles` are from mark_roles.
#define QUERY_PARAMETERS                                                      \
  MESH_PARAMETERS, PULL_PARAMETERS, global const uchar *restrict of_children, \
      global const uchar *restrict roles, global Record *restrict records,    \
      global const uint *restrict listed
#define QUERY_ARGUMENTS MESH_ARGUMENTS, PULL_ARGUMENTS, of_children, roles, records, listed
#define KEEPS_DEPTHS 0

typedef struct {
  Stand stand;
  Shadow own;
  Cover cover;
  uint row;
  uint ceilings;  // The roles that count, as the triangle is turned. Only a wall has floors.
  uint floors;
} Query;

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  query->row = listed[turn];
  global const Record* record = records + query->row;
  const Triangle t = {record->a, record->b, record->c, 0};
  query->stand = stand_at(t, record->turn);
  query->own = shadow_of(PULL_ARGUMENTS, query->stand, t);
  query->own.a = point_of(0, 0, 0);
  query->cover = record->cover;
  const uint above = record->turn > 0 ? CEILING : FLOOR;
  query->ceilings = record->is_wall != 0 ? above : above << WIDE_SHIFT;
  query->floors = record->is_wall != 0 ? above ^ (CEILING | FLOOR) : 0;
  if (record->is_wall != 0) {
    // Taking the shadow as a segment moves its third corner.
    const Point moved = plus_times(query->own.c, -place_of(query->own, query->own.c), query->own.b);
    query->own.doubt.x += fabs(moved.x);
    query->own.doubt.y += fabs(moved.y);
  }
  return nodes != 0 && !is_hidden(query->cover);
}

// A node's children from the query's Stand: their boxes and the pull's axes, along the node's axes.
typedef struct {
  Extents middle, radius;
  float3 x, y, z;
} Children;

// Those that a line in the direction (x, y) parts from the shadow of the triangle 0, b, c.
INLINE int4 parted_along(const Children seen, const float3 b, const float3 c, const float x,
                         const float y) {
  const float3 across = x * seen.y - y * seen.x;
  const float of_b = x * b.y - y * b.x, of_c = x * c.y - y * c.x;
  const float4 middle = combine(seen.middle, across), radius = combine(seen.radius, fabs(across));
  return (middle - radius > fmax(fmax(of_b, of_c), 0.0f)) |
         (middle + radius < fmin(fmin(of_b, of_c), 0.0f));
}

// At least the doubt of any triangle within `reach` of zero, along any direction.
INLINE float4 most_doubt(const Earlier earlier, const real3 origin, const float4 reach) {
  const float4 given = convert_float4(earlier);
  const float4 size = reach + (float)sum_of_sizes(as_point(origin));
  return reach * (float)(32 * ROUNDOFF) +
         8 * (size * given.x + fmin(fmax(size * given.z, given.y), given.w));
}

// The padding is far above the rounding of these tests and of those of a triangle. An overflow
// gives a NaN, which parts nothing.
INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const MeshNode node = nodes[LINK_TARGET(link)];
  *children = node.children;
  const NodeGaps gaps = gaps_of(VERTEX_ARGUMENTS, node, query->stand.corner);
  const float half_scale = 0.5f * (float)query->stand.scale, turn = query->stand.turn;
  Children seen = {
      {(gaps.x.above - gaps.x.below) * half_scale, (gaps.y.above - gaps.y.below) * half_scale,
       (gaps.z.above - gaps.z.below) * half_scale},
      {(gaps.x.above + gaps.x.below) * -half_scale, (gaps.y.above + gaps.y.below) * -half_scale,
       (gaps.z.above + gaps.z.below) * -half_scale},
      turn * convert_float3(pull_x),
      convert_float3(pull_y),
      turn * convert_float3(pull_z)};
#if ORIENTED
  const Axes axes = axes_from(node.first.xyz, node.second.xyz);
  seen.x = along_axes(axes, seen.x, (float3)0);
  seen.y = along_axes(axes, seen.y, (float3)0);
  seen.z = along_axes(axes, seen.z, (float3)0);
#endif
  const float4 size = fabs(seen.middle.x) + fabs(seen.middle.y) + fabs(seen.middle.z) +
                      combine(seen.radius, (float3)1);
  float4 padding = (size + 2) * 0x1p-18f;
  if (query->floors != 0) {
    // What runs along a wall counts from as far as the doubt of either.
    const float4 reach = size / (2 * half_scale) + (float)sum_of_sizes(query->stand.corner);
    padding += 2 * fmax(2 * half_scale * most_doubt(earlier, origin, reach),
                        (float)sum_of_sizes(query->own.doubt));
  }
  seen.radius.x += padding;
  seen.radius.y += padding;
  seen.radius.z += padding;

  const float3 b = rounded(query->own.b), c = rounded(query->own.c);
  const int4 parted = parted_along(seen, b, c, b.x, b.y) | parted_along(seen, b, c, c.x, c.y) |
                      parted_along(seen, b, c, c.x - b.x, c.y - b.y) |
                      parted_along(seen, b, c, seen.x.x, seen.y.x) |
                      parted_along(seen, b, c, seen.x.y, seen.y.y) |
                      parted_along(seen, b, c, seen.x.z, seen.y.z);
  const float4 height = combine(seen.middle, seen.z), thick = combine(seen.radius, fabs(seen.z));
  int4 too_low = height + thick < fmin(fmin(b.z, c.z), 0.0f);
  const int4 too_high = height - thick > fmax(fmax(b.z, c.z), 0.0f);
  if (query->floors == 0) {
    const float3 normal = rounded(normal_of(query->own));
    const float3 up = normal.x * seen.x + normal.y * seen.y + normal.z * seen.z;
    too_low |= combine(seen.middle, up) + combine(seen.radius, fabs(up)) < 0;
  }
  const int4 wanted = ((int)query->ceilings & ~too_low) | ((int)query->floors & ~too_high);
  return visiting(node.children,
                  ~parted & ((convert_int4(vload4(LINK_TARGET(link), of_children)) & wanted) != 0));
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const uint role = roles[slot];
  if ((role & (query->ceilings | query->floors)) == 0) return true;
  const Shadow seen = shadow_of(PULL_ARGUMENTS, query->stand, triangle_at(MESH_ARGUMENTS, slot));
  // Most that a wall meets only end in its plane.
  const Shadow own = query->own;
  if (query->floors != 0 && !any_positive(depths_in(own.a, own.b, seen, own.doubt))) return true;
  const Shadow other = as_other(own, seen);
  if (query->floors != 0) {
    add_cover(&query->cover, own, other, (role & query->ceilings) != 0,
              (role & query->floors) != 0);
  } else if (lies_over(own, other)) {
    query->cover.highest_ceiling = 1;
    query->cover.lowest_floor = 0;
  }
  return !is_hidden(query->cover);
}

INLINE void finish_query(QUERY_PARAMETERS, const Query* query) {
  records[query->row].cover = query->cover;
}

#define IDLE_LANES 8
#define LEAF_LANES 18
#include "tree/traversal.h"

kernel void find_covers(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }
