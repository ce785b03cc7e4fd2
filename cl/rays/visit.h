// The steps of a ray's traversal. The surface's header must be included first.
//
// A ray has one work-item (per_item.h) or, with COOPERATIVE, a team of them, so that even a few
// rays fill a GPU (cooperative.h). PURPOSE says what is kept of the hits. The two visit nodes in
// different orders, and no answer depends on the order.
#pragma once

#include "geometry/border.h"
#include "geometry/contact.h"
#include "primitives/ordered.h"
#include "rays/shared_border.h"
#include "tree/nearest_first.h"
#include "tree/node.h"

// A hit of a list. See marked_slot().
typedef struct {
  real t;
  uint slot;
} __attribute__((aligned(2 * sizeof(real)))) Record;

#if COOPERATIVE && DOUBLES && PURPOSE == CLOSEST
#error "A work-group shares its best t through a 32-bit atomic."
#endif

#if COOPERATIVE
typedef struct {
  uint size;  // Of the stack.
  uint count;
  uint t;  // The closest t so far, as ordered_bits().
  uint number;
} Shared;

// The neighbouring work-items that cast one ray.
typedef struct {
  local Shared* shared;
  local Link* stack;
  local uint* most;  // The whole group's: see most_in_group().
  uint lane;
  uint lanes;
  bool leads;  // Set in the first lane, if the team has a ray.
} Team;

INLINE uint most_in_group(const Team team, const uint value) {
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) *team.most = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (team.leads) atomic_max(team.most, value);
  barrier(CLK_LOCAL_MEM_FENCE);
  return *team.most;
}

#define GROUP_PARAMETER , const Team team
#define GROUP_ARGUMENT , team
#define GROUP_BARRIER barrier(CLK_GLOBAL_MEM_FENCE)
#define LEADER team.leads
#else
#define GROUP_PARAMETER
#define GROUP_ARGUMENT
#define GROUP_BARRIER
#define LEADER true
#endif

typedef struct {
  uint slot;  // CLOSEST: the best hit, whose t is the ray's t_max.
  uint number;
  uint count;  // ANY and LIST: the hits so far.
  uint start;  // LIST: the ray's first record.
  uint room;   // LIST: hits beyond this many are counted but not recorded.
} Found;

INLINE Found nothing_found(const uint start, const uint room) {
  const Found found = {MISS, MISS, 0, start, room};
  return found;
}

// Tests one triangle and records any hit. On the fast path it returns false, having done nothing,
// if the triangle needs the exact test.
INLINE bool meet_triangle(Ray* ray, Triangle triangle, const uint slot, Found* found,
                          global Record* records GROUP_PARAMETER) {
  Crossing crossing = {0, 0, 0, 0, 0};
  if (!cross_quickly(&ray->line, triangle.a, triangle.b, triangle.c, &crossing) &&
      !cross_border(&ray->line, triangle.a, triangle.b, triangle.c, &crossing)) {
    if (FAST_PATH) return false;
    crossing = cross_slowly(&ray->line, triangle.a, triangle.b, triangle.c);
  }
  if (!in_range(ray, crossing)) return true;
#if FROM_BEHIND
  if (crossing.side == facing_of(ray->turns, triangle.number)) {
    if (!ray->fronts_block) return true;
    triangle.number = BLOCKED;
  }
  if (starts_on(to_point(ray->origin), triangle.a, triangle.b, triangle.c)) return true;
#endif
#if PURPOSE == CLOSEST
  if (crossing.t < ray->t_max || triangle.number < found->number) {
    end_ray_at(ray, crossing.t);
    found->slot = slot;
    found->number = triangle.number;
#if COOPERATIVE
    atomic_min(&team.shared->t, ordered_bits(crossing.t));
#endif
  }
#else
#if COOPERATIVE
  const uint place = atomic_inc(&team.shared->count);
#else
  const uint place = found->count++;
#endif
  const Record record = {crossing.t, marked_slot(slot, crossing)};
  if (PURPOSE == LIST && place < found->room) records[found->start + place] = record;
#endif
  return true;
}

// The same for the triangle in a slot, unless the ray's filter hides it.
INLINE bool visit_triangle(SURFACE_PARAMETERS, Ray* ray, const uint slot, Found* found,
                           global Record* records GROUP_PARAMETER) {
#if FILTERED
  if (!passes(&ray->filter, triangle_number(SURFACE_ARGUMENTS, slot))) return true;
#endif
  return meet_triangle(ray, load_triangle(SURFACE_ARGUMENTS, slot), slot, found,
                       records GROUP_ARGUMENT);
}

// As open_node(), but for CLOSEST it sorts the children nearest first, so that a near hit can prune
// the far ones.
INLINE float4 visit_node(SURFACE_PARAMETERS, const Ray* ray, const Link link, Links* links) {
  float4 depths = open_node(SURFACE_ARGUMENTS, ray, link, links);
#if PURPOSE == CLOSEST
  depths = nearest_first(depths, links);
#endif
  return depths;
}
