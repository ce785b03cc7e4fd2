// The vertex, or the point of an edge, that is nearest to the axis of a cone round each ray.
//
// All is measured in the ray's own frame: x and y across it, and z along it, in the world's units.
//
// A first traversal finds the least offset. A second takes the frontmost of what has about that
// offset, since rounding must not choose between a corner and the one straight behind it.
#define ORIENTED 1
#include "assembly/level.h"
#include "assembly/part_ray.h"
#include "assembly/projection.h"
#include "geometry/normal.h"

// The cone's radius at the depth z is `radius + widening z`.
#define QUERY_PARAMETERS                                                                   \
  ASSEMBLY_PARAMETERS, RAY_PARAMETERS, const float radius, const float widening,           \
      const uint to_edges, SPAN(uint, nearest), SPAN(uint, numbers), SPAN(uchar, corners), \
      SPAN(float, offsets), SPAN(ulong, ts), SPAN(ulong, points)
#define QUERY_ARGUMENTS                                                              \
  ASSEMBLY_ARGUMENTS, RAY_ARGUMENTS, radius, widening, to_edges, PASS_SPAN(nearest), \
      PASS_SPAN(numbers), PASS_SPAN(corners), PASS_SPAN(offsets), PASS_SPAN(ts), PASS_SPAN(points)

// The depth that orders a child is a lower bound on its offsets.
#define KEEPS_DEPTHS 1

#define SAME_OFFSET 0x1p-8f

typedef struct {
  Level level;
  uint row;
  float4 x, y, z;  // The ray's coordinates, as functions of the level's. See value_at().
  float length;    // Of the ray's direction.
  float start;     // The ray's range, along z.
  float end;

  float reach;  // The greatest offset that is still of interest.
  bool second;  // Whether this is the second traversal.

  // The best so far.
  float offset;
  float depth;
  Point point;  // In its part's frame.
  uint instance;
  uint number;
  uint corner;
} Query;

// Axes across a unit vector, and along it (Duff et al. 2017).
INLINE Axes axes_round(const float3 z) {
  const float sign = copysign(1.0f, z.z);
  const float a = -1 / (sign + z.z);
  const float b = z.x * z.y * a;
  const Axes axes = {(float3)(1 + sign * z.x * z.x * a, sign * b, -sign * z.x),
                     (float3)(b, sign + z.y * z.y * a, -z.y), z};
  return axes;
}

// Sets the functions for the frame that has this origin and these axes in the world. The ray's
// origin is first moved up to the frame's, so that x and y lose nothing by the distance.
INLINE void face_frame(QUERY_PARAMETERS, Query* query, const Twofold3 origin, const Axes frame) {
  const Twofold3 direction = load_given(GIVEN_ARGUMENTS, query->row, 3);
  const Axes axes = axes_round(direction.main / query->length);
  const Twofold3 offset = twofold_minus(origin, load_given(GIVEN_ARGUMENTS, query->row, 0));
  const float along = dot_product(as_point(axes.z), as_point(rounded(offset)));
  const Twofold3 beside = twofold_plus(offset, twofold_times(direction, -along / query->length, 0));
  const float3 start = (float3)(along_axes(axes, rounded(beside), (float3)0).xy, along);
  query->x = (float4)(along_axes(frame, axes.x, (float3)0), start.x);
  query->y = (float4)(along_axes(frame, axes.y, (float3)0), start.y);
  query->z = (float4)(along_axes(frame, axes.z, (float3)0), start.z);
}

INLINE void leave_instance(QUERY_PARAMETERS, Query* query) {
  const Twofold3 origin = {tree_origin.xyz, (float3)0};
  face_frame(QUERY_ARGUMENTS, query, origin, axes_from((float3)(1, 0, 0), (float3)(0, 1, 0)));
}

INLINE bool enter_instance(QUERY_PARAMETERS, Query* query, const uint index) {
  global const Instance* instance = instances + index;
  const Axes frame = {instance->linear[0].xyz, instance->linear[1].xyz, instance->linear[2].xyz};
  face_frame(QUERY_ARGUMENTS, query, origin_of(instance), frame);
  return true;
}

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  query->row = turn;
  query->length = length_of(as_point(load_given(GIVEN_ARGUMENTS, turn, 3).main));
  query->start = rounded_end(RAY_ARGUMENTS, turn, 6) * query->length;
  query->end = rounded_end(RAY_ARGUMENTS, turn, 7) * query->length;
  query->reach = 1;
  query->second = false;
  query->offset = query->depth = INFINITY;
  query->instance = query->number = MISS;
  query->corner = 0;
  leave_instance(QUERY_ARGUMENTS, query);
  return query->start <= query->end && isfinite(query->length) &&
         isfinite(query->x.w + query->y.w + query->z.w);
}

// How far the children lie from the axis at least, across the image of one of the node's axes.
INLINE float4 gaps_across(const Query* query, const ChildBoxes* boxes, const float3 axis,
                          const float padding) {
  const Point image = near_one(point_of(dot_product(as_point(query->x.xyz), as_point(axis)),
                                        dot_product(as_point(query->y.xyz), as_point(axis)), 0));
  const Slabs range = range_over(boxes, query->x * image.y - query->y * image.x);
  return (fabs(range.middle) - range.radius) / sqrt(dot_product(image, image)) - padding;
}

// A box's outline is a hexagon with edges along the images of its axes. fmax passes over NaNs, so a
// child is entered unless it is plainly too far.
INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const OrientedNode node = node_at(ASSEMBLY_ARGUMENTS, &query->level, link);
  const ChildBoxes boxes = boxes_of(node);
  const Slabs x = range_over(&boxes, query->x);
  const Slabs y = range_over(&boxes, query->y);
  const Slabs z = range_over(&boxes, query->z);
  // Each coordinate errs by some roundings of the whole distance, whatever its own size.
  const float4 sizes = fabs(query->x) + fabs(query->y) + fabs(query->z);
  const float padding = fma(sizes.w, 0x1p-19f, (sizes.x + sizes.y + sizes.z) * node.slack);
  float4 gaps = fmax(fmax(fabs(x.middle) - x.radius, fabs(y.middle) - y.radius) - padding, 0.0f);
  gaps = fmax(gaps, gaps_across(query, &boxes, boxes.axes.x, padding));
  gaps = fmax(gaps, gaps_across(query, &boxes, boxes.axes.y, padding));
  gaps = fmax(gaps, gaps_across(query, &boxes, boxes.axes.z, padding));
  const float4 deepest = fmin(z.middle + z.radius + padding, query->end);
  const float4 widest = radius + widening * deepest;
  const float4 least = fmax(gaps / widest * (1 - 0x1p-18f), 0.0f);
  const int4 beyond = (deepest < query->start) | (z.middle - z.radius - padding > query->end) |
                      (widest < 0) | (least > query->reach);
  *children = node.children;
  return select((float4)INFINITY, least, (node.children < REPEAT_BIT) & ~beyond);
}

INLINE Point in_ray_frame(const Query* query, const Point p) {
  return point_of(value_at(query->x, p), value_at(query->y, p), value_at(query->z, p));
}

// The point at `share` of the way from a to b, which is exact at both ends.
INLINE Point part_way(const Point a, const Point b, const float share) {
  return either(share == 1, b, plus_times(a, share, minus(b, a)));
}

// The share of the way from p to q at which their line has its least offset, or NaN.
INLINE float least_share(const Point p, const Point q, const float radius, const float widening) {
  const float scale = inverse_power(power_below(fabs(p.x) + fabs(p.y) + fabs(q.x) + fabs(q.y)));
  const Point from = times(scale, point_of(p.x, p.y, 0));
  const Point step = times(scale, point_of(q.x - p.x, q.y - p.y, 0));
  const float width = fma(widening, p.z, radius);
  const float growth = widening * (q.z - p.z);
  const float along = dot_product(from, step);
  return (dot_product(from, from) * growth - along * width) /
         (dot_product(step, step) * width - along * growth);
}

// Infinite behind the cone's apex.
INLINE float offset_of(const Point at, const float radius, const float widening) {
  const float width = fma(widening, at.z, radius);
  return width > 0 ? length_of(point_of(at.x, at.y, 0)) / width : INFINITY;
}

// Tries the edge between two corners, which are the same for a vertex. Its ends are taken in a
// fixed order, so all triangles that share it tie.
INLINE void try_edge(QUERY_PARAMETERS, Query* query, const Point one, const Point other,
                     const uint number, const uint corner) {
  const Point a = either(point_before(one, other), one, other);
  const Point b = either(point_before(one, other), other, one);
  const Point p = in_ray_frame(query, a);
  const Point q = in_ray_frame(query, b);
  if (fmax(p.z, q.z) < query->start || fmin(p.z, q.z) > query->end) return;
  const float at_start = (query->start - p.z) / (q.z - p.z);
  const float at_end = (query->end - p.z) / (q.z - p.z);
  const float first = p.z == q.z ? 0 : fmax(fmin(at_start, at_end), 0.0f);
  const float last = p.z == q.z ? 1 : fmin(fmax(at_start, at_end), 1.0f);
  const float between = fmin(fmax(least_share(p, q, radius, widening), first), last);
  const float at_first = offset_of(part_way(p, q, first), radius, widening);
  const float at_last = offset_of(part_way(p, q, last), radius, widening);
  const float at_between = offset_of(part_way(p, q, between), radius, widening);
  const float least = fmin(fmin(at_first, at_last), at_between);
  if (!(least <= query->reach)) return;
  if (!query->second) {
    query->reach = query->offset = least;
    return;
  }
  // Of an edge that is seen end-on, the front end is taken.
  const bool end_on = fmax(at_first, at_last) <= query->reach;
  const bool takes_first = end_on ? p.z <= q.z : at_first == least;
  const bool takes_last = end_on || at_last == least;
  const float share = takes_first ? first : takes_last ? last : between;
  const float offset = takes_first ? at_first : takes_last ? at_last : at_between;
  const float depth = part_way(p, q, share).z;
  const uint instance = query->level.instance;
  const bool wins_tie = offset != query->offset
                            ? offset < query->offset
                            : is_numbered_before(instance, number, query->instance, query->number);
  if (depth < query->depth || (depth == query->depth && wins_tie)) {
    query->offset = offset;
    query->depth = depth;
    query->point = part_way(a, b, share);
    query->instance = instance;
    query->number = number;
    query->corner = corner;
  }
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = triangle_in(ASSEMBLY_ARGUMENTS, &query->level, slot);
  if (!is_finite_point(t.a) || !is_finite_point(t.b) || !is_finite_point(t.c)) return true;
  ROLLED
  for (uint k = 0; k < 3; ++k) {
    const Point from = either(k == 0, t.a, either(k == 1, t.b, t.c));
    const Point to = either(k == 0, t.b, either(k == 1, t.c, t.a));
    try_edge(QUERY_ARGUMENTS, query, from, either(to_edges != 0, to, from), t.number, k);
  }
  return true;
}

INLINE bool finish_query(QUERY_PARAMETERS, Query* query) {
  if (!query->second && query->offset <= 1) {
    query->second = true;
    query->reach = fmin(query->offset + SAME_OFFSET, 1.0f);
    return false;
  }
  const uint i = query->row;
  const bool found = query->instance != MISS;
  *ITEM(nearest, i) = number_of(instances, query->instance);
  *ITEM(numbers, i) = query->number;
  *ITEM(corners, i) = query->corner;
  *ITEM(offsets, i) = query->offset;
  *ITEM(ts, i) = double_bits(found ? query->depth / query->length + 0.0f : INFINITY);
  if (found) {
    global const Instance* instance = instances + query->instance;
    store_in_world(instance, posed(instance, query->point), ITEM(points, i));
  } else {
    store_no_point(ITEM(points, i));
  }
  return true;
}

#include "assembly/traversal.h"

kernel void snap_to_instances(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE_ASSEMBLY(); }
