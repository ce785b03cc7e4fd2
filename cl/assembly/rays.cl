// Rays against an assembly. PURPOSE and FAST_PATH are as for a mesh: see rays/per_item.h.
//
// A hit's t is the sum of how far the ray was moved and its t in the part, as a double. The ranges
// in floats, in the world and in the part, only rule out what is plainly beyond the ray's.
#include "assembly/level.h"
#include "assembly/part_ray.h"
#include "rays/node_depths.h"

#include "geometry/border.h"
#include "rays/deferred.h"
#include "rays/shared_border.h"
#include "rays/spill.h"

#if PURPOSE == CLOSEST
// `slots` is null, or gets each hit's instance and slot for describe_instance_hits.
#define ANSWER_PARAMETERS \
  SPAN(uint, hit_instances), SPAN(uint, numbers), SPAN(ulong, ts), global uint2* restrict slots
#define ANSWER_ARGUMENTS PASS_SPAN(hit_instances), PASS_SPAN(numbers), PASS_SPAN(ts), slots
#elif PURPOSE == ANY
#define ANSWER_PARAMETERS SPAN(uchar, hit)
#define ANSWER_ARGUMENTS PASS_SPAN(hit)
#else
#define ANSWER_PARAMETERS LIST_PARAMETERS
#define ANSWER_ARGUMENTS LIST_ARGUMENTS
#endif

#define QUERY_PARAMETERS                                                   \
  ASSEMBLY_PARAMETERS, RAY_PARAMETERS, SPAN(const uint, ignore_instances), \
      SPAN(const uint, ignore_triangles), DEFERRED, ANSWER_PARAMETERS
#define QUERY_ARGUMENTS                                                                        \
  ASSEMBLY_ARGUMENTS, RAY_ARGUMENTS, PASS_SPAN(ignore_instances), PASS_SPAN(ignore_triangles), \
      deferred, ANSWER_ARGUMENTS

#define KEEPS_DEPTHS (PURPOSE == CLOSEST)

// The value of Query::count that marks a ray as deferred.
#define IN_DOUBT MISS

typedef struct {
  Level level;
  uint row;
  Ray ray;      // In the frame of the level.
  Ray world;    // For the tree over the instances.
  float reach;  // The far depth of `ray`.
  float moved;  // As in PartRay.
  long end;     // The greatest t that counts, as an ordered_double().

  uint instance;  // CLOSEST: the best hit, whose t is `end`.
  uint number;
  uint slot;
  uint count;  // ANY and LIST: as in Found of rays/visit.h.
  uint start;
  uint room;
} Query;

// `t - moved`, widened towards `way` (1 or -1) by more than any rounding of either.
INLINE float loosely(const float t, const float moved, const float way) {
  const float finite = clamp(t, -FLT_MAX, FLT_MAX);
  return fma(fma(fabs(moved), 0x1p-22f, fma(fabs(finite), 0x1p-22f, FLT_MIN)), way, finite - moved);
}

INLINE void leave_instance(QUERY_PARAMETERS, Query* query) {
  Ray* ray = &query->ray;
  const Ray* world = &query->world;
  ray->origin = world->origin;
  ray->inverse = world->inverse;
  ray->slopes = world->slopes;
  ray->line.axis = world->line.axis;
  ray->near = world->near;
  query->reach = ray->far = world->far;
}

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  const uint i = query->row = RAY_OF_ITEM(turn);
  query->instance = query->number = MISS;
  query->count = 0;
#if PURPOSE == LIST
  query->start = i * room;
  query->room = room;
#endif
  query->end = ordered_double(bits_of_end(RAY_ARGUMENTS, i, 7));
  const float t_min = rounded_end(RAY_ARGUMENTS, i, 6);
  const float t_max = rounded_end(RAY_ARGUMENTS, i, 7);
  const bool casts = aim_ray(in_top_tree(tree_origin, load_given(GIVEN_ARGUMENTS, i, 0)),
                             load_given(GIVEN_ARGUMENTS, i, 3).main, loosely(t_min, 0, -1),
                             loosely(t_max, 0, 1), &query->world);
  leave_instance(QUERY_ARGUMENTS, query);
  return casts && t_min <= t_max;
}

// Whether the ray passes through this triangle of this instance.
INLINE bool ignores(QUERY_PARAMETERS, const uint i, const uint instance, const uint number) {
  return ignore_instances && *ITEM(ignore_instances, i) == instances[instance].number &&
         (!ignore_triangles || *ITEM(ignore_triangles, i) == number);
}

INLINE bool enter_instance(QUERY_PARAMETERS, Query* query, const uint instance) {
  if (!ignore_triangles && ignores(QUERY_ARGUMENTS, query->row, instance, MISS)) return false;
  const PartRay own = ray_in_part(RAY_ARGUMENTS, query->row, instances + instance);
  query->moved = own.moved;
  const bool casts = aim_ray(own.origin, own.direction, loosely(query->world.t_min, own.moved, -1),
                             loosely(query->world.t_max, own.moved, 1), &query->ray);
  query->reach = query->ray.far;
  if (!casts) leave_instance(QUERY_ARGUMENTS, query);
  return casts;
}

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const MeshNode node = node_at(ASSEMBLY_ARGUMENTS, &query->level, link);
  *children = node.children;
  // A triangle that repeats an earlier one loses the tie, unless that one is ignored.
  const uint end = PURPOSE != LIST && !ignore_triangles ? REPEAT_BIT : end_of_links(node);
  return entries(depths_in_children(vertices, &query->ray, node), links_below(node.children, end));
}

INLINE bool visit_loaded(QUERY_PARAMETERS, Query* query, const Triangle t, const uint slot) {
  const Line* line = &query->ray.line;
  Crossing crossing = {0, 0, 0, 0, 0};
  if (!cross_quickly(line, t.a, t.b, t.c, &crossing) &&
      !cross_border(line, t.a, t.b, t.c, &crossing)) {
    if (FAST_PATH) {
      query->count = IN_DOUBT;
      return false;
    }
    crossing = cross_slowly(line, t.a, t.b, t.c);
  }
  if (!in_range(&query->ray, crossing)) return true;
  const uint instance = query->level.instance;
  const long key = ordered_double(double_bits_of_sum(query->moved, crossing.t));
  if (key > query->end || key < ordered_double(bits_of_end(RAY_ARGUMENTS, query->row, 6)) ||
      ignores(QUERY_ARGUMENTS, query->row, instance, t.number)) {
    return true;
  }
#if PURPOSE == CLOSEST
  if (key < query->end || is_numbered_before(instance, t.number, query->instance, query->number)) {
    query->end = key;
    query->instance = instance;
    query->number = t.number;
    query->slot = slot;
    // A slightly greater t in the part may round to the same double.
    end_ray_at(&query->ray, fma(fabs(query->moved), 0x1p-50f, crossing.t));
    end_ray_at(&query->world, fmin(loosely(query->moved + crossing.t, 0, 1), FLT_MAX));
    query->reach = query->ray.far;
  }
#elif PURPOSE == LIST
  const Record record = {key, instance, marked_slot(slot, crossing)};
  if (query->count < query->room) records[query->start + query->count] = record;
#endif
  ++query->count;
  return PURPOSE != ANY;
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  return visit_loaded(QUERY_ARGUMENTS, query, triangle_in(ASSEMBLY_ARGUMENTS, &query->level, slot),
                      slot);
}

INLINE bool finish_query(QUERY_PARAMETERS, Query* query) {
  const uint i = query->row;
  if (FAST_PATH && query->count == IN_DOUBT) {
    defer_ray(deferred, i);
    return true;
  }
#if PURPOSE == CLOSEST
  *ITEM(hit_instances, i) = number_of(instances, query->instance);
  *ITEM(numbers, i) = query->number;
  if (ts) *ITEM(ts, i) = query->count != 0 ? bits_of_ordered(query->end) : double_bits(INFINITY);
  if (slots) slots[i] = (uint2)(query->instance, query->slot);
#elif PURPOSE == ANY
  *ITEM(hit, i) = query->count != 0;
#else
  if (query->count > query->room) {
    const uint place = atomic_add(&totals->spilled, query->count);
    if (fits_spill(spill_room, place, query->count)) {
      query->start = spill_start + place;
      query->room = query->count;
      query->count = 0;
      return false;
    }
    atomic_or(&totals->overflowed, 1);
  }
  starts[i] = query->start;
  counts[i] = query->count;
#endif
  return true;
}

// assembly/wide_rays.cl takes only the hooks above.
#ifndef LANES
#include "assembly/traversal.h"

#if PURPOSE == CLOSEST && FAST_PATH
kernel void closest_instance_hits_fast(RANGE, QUERY_PARAMETERS, TURNS)
#elif PURPOSE == CLOSEST
kernel void closest_instance_hits(RANGE, QUERY_PARAMETERS, TURNS)
#elif PURPOSE == ANY && FAST_PATH
kernel void any_instance_hits_fast(RANGE, QUERY_PARAMETERS, TURNS)
#elif PURPOSE == ANY
kernel void any_instance_hits(RANGE, QUERY_PARAMETERS, TURNS)
#elif FAST_PATH
kernel void list_instance_hits_fast(RANGE, QUERY_PARAMETERS, TURNS)
#else
kernel void list_instance_hits(RANGE, QUERY_PARAMETERS, TURNS)
#endif
{
  TRAVERSE_ASSEMBLY();
}
#endif
