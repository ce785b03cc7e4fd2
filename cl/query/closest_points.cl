// The nearest triangle to each point: one point to a work-item, nearest child first.
#include "query/point_walk.h"

#include "query/foot.h"

typedef struct {
  uint link;
  float square;  // Of its distance, at the least.
} __attribute__((aligned(8))) Waiting;

#include "query/stack.h"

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

INLINE void push_near(Stack* stack, const uint link, const float square, const float reach) {
  const Waiting waiting = {link, square};
  if (square <= reach) stack_push(stack, waiting);
}

INLINE uint pop_near(Stack* stack, const float reach) {
  while (stack->size != 0) {
    const Waiting top = stack_pop(stack);
    if (top.square <= reach) return top.link;
  }
  return WALK_DONE;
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
  float4 squares =
      select((float4)INFINITY, fmin(fma(z, z, fma(y, y, x * x)), FLT_MAX), links < end);
  NEARER_FIRST(x, y)
  NEARER_FIRST(z, w)
  NEARER_FIRST(x, z)
  NEARER_FIRST(y, w)
  NEARER_FIRST(y, z)
  push_near(stack, links.w, squares.w, reach);
  push_near(stack, links.z, squares.z, reach);
  push_near(stack, links.y, squares.y, reach);
  return squares.x <= reach ? links.x : pop_near(stack, reach);
}

// Whether a squared distance, as rounded, is surely beyond the reach.
INLINE bool out_of_reach(const Point offset, const float reach) {
  return fmin((float)dot_product(offset, offset) * (1 - 0x1p-19f), FLT_MAX) > reach;
}

INLINE void try_triangle(MESH_PARAMETERS, const Point p, const uint slot, Nearest* nearest) {
  const Corners t = load_corners(MESH_ARGUMENTS, slot);
  if (!is_seen(MASK_ARGUMENTS, t.number)) return;
#if PRETEST == 1
  if (out_of_reach(minus(into_box(p, t.a, t.b, t.c), p), nearest->reach)) return;
#endif
  const Foot foot = foot_on_triangle(p, t.a, t.b, t.c);
  if (!foot.exists || out_of_reach(foot.offset, nearest->reach)) return;
  const real distance = length_of(foot.offset);
  if (distance < nearest->distance ||
      (distance == nearest->distance && t.number < nearest->number)) {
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

// `inside` is null, or says which distances are negative. The closest points go to `feet` or, as
// doubles, to `wide_feet`.
kernel void closest_points(RANGE, MESH_PARAMETERS, POINT_PARAMETERS, const real max_distance,
                           global const uchar* restrict inside, SPAN(uint, numbers),
                           SPAN(ulong, distances), SPAN(real, feet), SPAN(ulong, wide_feet)) {
  const uint wave = whole_wave();
  DECLARE_STACK(stack);
  FOR_EACH_POINT (i) {
    const Point p = i != MISS ? load_point(ITEM(points, i)) : point_of(NAN, NAN, NAN);
    Nearest nearest = nearest_at(max_distance, MISS, MISS);
    uint link = nodes && is_finite_point(p) ? 0 : WALK_DONE;
    while (wave_vote(wave, link != WALK_DONE) != 0) {
      if (is_node(link)) link = open_nearest(MESH_ARGUMENTS, link, p, nearest.reach, &stack);
      if (time_for_triangles(wave, link) && !is_node(link) && link != WALK_DONE) {
        try_triangle(MESH_ARGUMENTS, p, LINK_TARGET(link), &nearest);
        if (!advance_in_leaf(&link)) link = pop_near(&stack, nearest.reach);
      }
    }
    if (i == MISS) continue;

    *ITEM(numbers, i) = nearest.number;
    const real distance = nearest.number != MISS ? nearest.distance : INFINITY;
    const bool negative = inside && inside[i] && distance != 0;
    if (distances) *ITEM(distances, i) = double_bits(negative ? -distance : distance);
    if (!feet && !wide_feet) continue;
    Point foot = point_of(REAL_NAN, REAL_NAN, REAL_NAN);
    if (nearest.number != MISS) {
      const Corners t = load_corners(MESH_ARGUMENTS, nearest.slot);
      // Devices differ in which zero fmin() prefers.
      foot = plus_times(point_of(0, 0, 0), 1, foot_on_triangle(p, t.a, t.b, t.c).point);
    }
    if (feet) {
      ITEM(feet, i)[0] = foot.x;
      ITEM(feet, i)[1] = foot.y;
      ITEM(feet, i)[2] = foot.z;
    } else {
      ITEM(wide_feet, i)[0] = double_bits(foot.x);
      ITEM(wide_feet, i)[1] = double_bits(foot.y);
      ITEM(wide_feet, i)[2] = double_bits(foot.z);
    }
  }
}
