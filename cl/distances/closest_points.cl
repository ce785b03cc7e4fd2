// The nearest triangle to each point: one point to a work-item at a time, nearest child first.
//
// Points differ in their work, so idle lanes fetch new ones, and lanes wait at a triangle until
// enough of them can test one together (Aila and Laine 2009).
#include "mesh/view.h"
#include "primitives/wave.h"

#include "geometry/closest_point.h"

// A depth is the square of a distance, at the least.
#define KEEPS_DEPTHS 1
#include "tree/stack.h"

typedef struct {
  real distance;
  float reach;  // No box with a greater square holds a triangle as near. Finite.
  uint number;
  uint slot;
} Nearest;

// FLT_MIN allows for squares that underflow, and those that overflow are all FLT_MAX.
INLINE Nearest nearest_at(const real distance, const uint number, const uint slot) {
  const Nearest nearest = {distance, fmin((float)(distance * distance) + FLT_MIN, FLT_MAX), number,
                           slot};
  return nearest;
}

#define NEARER_FIRST(i, j)       \
  if (squares.j < squares.i) {   \
    squares.i##j = squares.j##i; \
    links.i##j = links.j##i;     \
  }

// Returns the link to go on with.
INLINE uint open_nearest(MESH_PARAMETERS, const uint link, const Point p, const float reach,
                         Stack* stack) {
  const Node node = nodes[LINK_TARGET(link)];
  const NodeGaps gaps = gaps_of(VERTEX_ARGUMENTS, node, p);
  const float4 x = gap_of(gaps.x);
  const float4 y = gap_of(gaps.y);
  const float4 z = gap_of(gaps.z);
  uint4 links = node.children;
  // A triangle that repeats an earlier one loses the tie, unless that one is hidden.
  const bool skip_repeats = BY_PRECISION(!masks, false);
  const uint end = skip_repeats ? REPEAT_BIT : node.low.x <= node.high.x ? NO_CHILD : 0;
  float4 squares = fmin(fma(z, z, fma(y, y, x * x)), FLT_MAX);
  squares = select((float4)INFINITY, squares, (links < end) & (squares <= reach));
  NEARER_FIRST(x, y)
  NEARER_FIRST(z, w)
  NEARER_FIRST(x, z)
  NEARER_FIRST(y, w)
  NEARER_FIRST(y, z)
  return descend(stack, links, squares, reach);
}

// A quick test that most triangles near the nearest fail: along the direction to its centre, some
// corner must be within `distance`. The margin is far above closest_on_triangle()'s error, and an
// overflow or a NaN passes.
INLINE bool may_be_within(const Point p, const Triangle t, const real distance) {
  const Point a = minus(t.a, p);
  const Point b = minus(t.b, p);
  const Point c = minus(t.c, p);
  const Point way = plus_times(plus_times(a, 1, b), 1, c);
  const real least = fmin(fmin(dot_product(a, way), dot_product(b, way)), dot_product(c, way));
  const real most =
      fma(sum_of_sizes(a) + sum_of_sizes(b) + sum_of_sizes(c), 64 * ROUNDOFF, distance);
  const real square = fma(most, most, REAL_MIN) * (dot_product(way, way) + REAL_MIN) + REAL_MIN;
  return !(least * fabs(least) > square);
}

INLINE void try_triangle(MESH_PARAMETERS, const Point p, const uint slot, Nearest* nearest) {
  const Triangle t = triangle_of(VERTEX_ARGUMENTS, triangles[slot]);
  if (!is_seen(MASK_ARGUMENTS, t.number)) return;
    // On a GPU, some lane of the wave would nearly always pass.
#if DEVICE_CPU
  if (!may_be_within(p, t, nearest->distance)) return;
#endif
  const Closest closest = closest_on_triangle(p, t.a, t.b, t.c);
  const real distance = length_of(closest.offset);
  const bool wins_tie = distance == nearest->distance && t.number < nearest->number;
  if (closest.exists && (distance < nearest->distance || wins_tie)) {
    *nearest = nearest_at(distance, t.number, slot);
  }
}

// The bits of the equal double, for devices that have none.
INLINE ulong double_bits(const real number) {
#if DOUBLES
  return as_ulong(number);
#else
  const ulong sign = (ulong)(as_uint(number) >> 31) << 63;
  const uint size = as_uint(number) & 0x7FFFFFFFu;
  if (size == 0) return sign;
  const uint shift = size < 0x800000u ? clz(size) - 8 : 0;
  const ulong bias = size >= 0x7F800000u ? 2047 - 255 : 1023 - 127 - shift;
  return sign | (((ulong)(size << shift) << 29) + (bias << 52));
#endif
}

// `inside` is null, or says which distances are negative. The closest points go to `closests` or,
// as doubles, to `wide_closests`.
#define RESULT_PARAMETERS                                                           \
  global const uchar *restrict inside, SPAN(uint, numbers), SPAN(ulong, distances), \
      SPAN(real, closests), SPAN(ulong, wide_closests)
#define RESULT_ARGUMENTS                                                                        \
  inside, numbers, numbers_at, numbers_step, distances, distances_at, distances_step, closests, \
      closests_at, closests_step, wide_closests, wide_closests_at, wide_closests_step

INLINE void write_nearest(MESH_PARAMETERS, RESULT_PARAMETERS, const uint i, const Point p,
                          const Nearest nearest) {
  *ITEM(numbers, i) = nearest.number;
  const real distance = nearest.number != MISS ? nearest.distance : INFINITY;
  const bool negative = inside && inside[i] && distance != 0;
  if (distances) *ITEM(distances, i) = double_bits(negative ? -distance : distance);
  if (!closests && !wide_closests) return;
  Point closest = point_of(REAL_NAN, REAL_NAN, REAL_NAN);
  if (nearest.number != MISS) {
    const Triangle t = triangle_of(VERTEX_ARGUMENTS, triangles[nearest.slot]);
    // Devices differ in which zero fmin() prefers.
    closest = plus_times(point_of(0, 0, 0), 1, closest_on_triangle(p, t.a, t.b, t.c).point);
  }
  if (closests) {
    ITEM(closests, i)[0] = closest.x;
    ITEM(closests, i)[1] = closest.y;
    ITEM(closests, i)[2] = closest.z;
  } else {
    ITEM(wide_closests, i)[0] = double_bits(closest.x);
    ITEM(wide_closests, i)[1] = double_bits(closest.y);
    ITEM(wide_closests, i)[2] = double_bits(closest.z);
  }
}

// The lanes of a wave that make it worth fetching points, and testing triangles. Measured on an
// H100.
#define IDLE_LANES 8
#define LEAF_LANES 14

// Whether lanes that are `ready` for a step should take it now, or wait for more to join them.
INLINE bool enough(const bool ready, const uint lanes, const bool others) {
  return popcount(wave_vote(ready)) >= min(lanes, popcount(wave_vote(others))) && ready;
}

// Work-items draw their turns from `next`. It is at range_first before the launch, and each that
// draws past the end puts it back to range_end for the launch after.
kernel void closest_points(RANGE, MESH_PARAMETERS, POINT_PARAMETERS, global uint* next,
                           const real max_distance, RESULT_PARAMETERS) {
  DECLARE_STACK(stack);
  uint i = MISS;
  Point p = point_of(0, 0, 0);
  Nearest nearest = nearest_at(max_distance, MISS, MISS);
  uint link = NO_LINK;
  bool retired = false;
  do {
    if (enough(link == NO_LINK && !retired, IDLE_LANES, link != NO_LINK)) {
      if (i != MISS) write_nearest(MESH_ARGUMENTS, RESULT_ARGUMENTS, i, p, nearest);
      const uint turn = atomic_inc(next);
      retired = turn >= range_end;
      if (retired) {
        atomic_min(next, (uint)range_end);
      } else {
        i = schedule ? schedule[turn] : turn;
        p = load_point(ITEM(points, i));
        nearest = nearest_at(max_distance, MISS, MISS);
        clear_stack(&stack);
        if (nodes && is_finite_point(p)) link = 0;
      }
    }
    if (is_node(link)) link = open_nearest(MESH_ARGUMENTS, link, p, nearest.reach, &stack);
    if (enough(is_leaf(link), LEAF_LANES, is_node(link))) {
      try_triangle(MESH_ARGUMENTS, p, LINK_TARGET(link), &nearest);
      if (!advance_in_leaf(&link)) link = pop(&stack, nearest.reach);
    }
  } while (wave_vote(!retired) != 0);
}
