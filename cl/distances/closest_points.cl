// The nearest triangle to each point.
#include "distances/points.h"
#include "distances/rejection.h"
#include "geometry/closest_point.h"
#include "geometry/double_bits.h"
#include "tree/teams.h"

// `inside` is null, or says which distances are negative. The closest points go to `closest` or, as
// doubles, to `double_closest`.
// With teams, `slots` has room for each point, and gets the slot of each leader's triangle.
#define QUERY_PARAMETERS                                                                           \
  MESH_PARAMETERS, POINT_PARAMETERS, const real max_distance, global const uchar *restrict inside, \
      SPAN(uint, numbers), SPAN(ulong, distances), SPAN(real, closest),                            \
      SPAN(ulong, double_closest), global uint *restrict slots, TEAM_PARAMETERS
#define QUERY_ARGUMENTS                                                                            \
  MESH_ARGUMENTS, POINT_ARGUMENTS, max_distance, inside, PASS_SPAN(numbers), PASS_SPAN(distances), \
      PASS_SPAN(closest), PASS_SPAN(double_closest), slots, TEAM_ARGUMENTS

#define FIRST_SLOT(turn) \
  (has_leader(TEAM_ARGUMENTS) ? slots[schedule[place_of_leader(TEAM_ARGUMENTS, turn)]] : MISS)

// The depth that orders a child is a lower bound on the squared distance to its triangles.
#define KEEPS_DEPTHS 1

typedef struct {
  Point at;
  uint row;  // The point's number.

  // The nearest triangle so far.
  real distance;
  float reach;  // Boxes of greater depth are skipped. Always finite.
  uint number;
  uint slot;
} Query;

INLINE void set_nearest(Query* query, const real distance, const uint number, const uint slot) {
  query->distance = distance;
  query->reach = reach_of(distance);
  query->number = number;
  query->slot = slot;
}

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  query->at = load_point(POINT_ARGUMENTS, place_of_turn(TEAM_ARGUMENTS, turn), &query->row);
  set_nearest(query, max_distance, MISS, MISS);
  return nodes && is_finite_point(query->at);
}

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const MeshNode node = nodes[LINK_TARGET(link)];
  const float4 squares = squares_to_children(VERTEX_ARGUMENTS, node, query->at);
  *children = node.children;
  // A triangle that repeats an earlier one loses the tie, unless that one is hidden.
  const uint end = masks ? end_of_links(node) : REPEAT_BIT;
  return select((float4)INFINITY, squares, (node.children < end) & (squares <= query->reach));
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
  if (!is_seen(MASK_ARGUMENTS, t.number)) return true;
  // A GPU skips the quick test: some lane of the wave nearly always passes, and all would wait.
  if (DEVICE_CPU && !may_be_within(query->at, t, query->distance)) return true;
  const Closest found = closest_on_triangle(query->at, t.a, t.b, t.c);
  const real distance = length_of(found.offset);
  const bool wins_tie = distance == query->distance && t.number < query->number;
  if (found.exists && (distance < query->distance || wins_tie)) {
    set_nearest(query, distance, t.number, slot);
  }
  return true;
}

INLINE void finish_query(QUERY_PARAMETERS, const Query* query) {
  const uint i = query->row;
  if (leads) slots[i] = query->slot;
  if (numbers) *ITEM(numbers, i) = query->number;
  const real distance = query->number != MISS ? query->distance : INFINITY;
  const bool negative = inside && inside[i] && distance != 0;
  if (distances) *ITEM(distances, i) = double_bits(negative ? -distance : distance);
  if (!closest && !double_closest) return;
  Point point = point_of(REAL_NAN, REAL_NAN, REAL_NAN);
  if (query->number != MISS) {
    const Triangle t = triangle_at(MESH_ARGUMENTS, query->slot);
    // Adding zero turns -0 into 0, since devices differ in which zero fmin() prefers.
    point = plus_times(point_of(0, 0, 0), 1, closest_on_triangle(query->at, t.a, t.b, t.c).point);
  }
  if (closest) {
    ITEM(closest, i)[0] = point.x;
    ITEM(closest, i)[1] = point.y;
    ITEM(closest, i)[2] = point.z;
  } else {
    ITEM(double_closest, i)[0] = double_bits(point.x);
    ITEM(double_closest, i)[1] = double_bits(point.y);
    ITEM(double_closest, i)[2] = double_bits(point.z);
  }
}

// Measured on an H100.
#define IDLE_LANES 10
#define LEAF_LANES 16
#include "tree/traversal.h"

kernel void closest_points(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }
