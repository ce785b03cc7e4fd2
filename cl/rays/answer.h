// What each PURPOSE makes of a finished traversal, whether per-item or cooperative:
//
//   ANSWER_PARAMETERS  the last parameters of its kernel
//   FIRST_FOUND(i)     how ray i starts
//   must_cast_again()  whether the traversal is to be repeated, for which it resets what was found
//   answer()           writes ray i's result, or returns false if the fast path cannot
#pragma once

#include "rays/deferred.h"
#include "rays/hit_fields.h"
#include "rays/hit_list.h"
#include "rays/spill.h"
#include "tree/next_turn.h"

#define RAYS SPAN(const real, rays), const uint width FILTER_PARAMETERS BEHIND_PARAMETER

#if COOPERATIVE
#define SEARCH_PARAMETERS \
  RANGE, SURFACE_PARAMETERS, RAYS, const uint count, const uint lanes, DEFERRED, ANSWER_PARAMETERS
#else
#define SEARCH_PARAMETERS RANGE, SURFACE_PARAMETERS, RAYS, TURNS, DEFERRED, ANSWER_PARAMETERS
#endif

#if FILTERED
#define SET_FILTER(i, ray) (ray)->filter = FILTER_OF(i),
#else
#define SET_FILTER(i, ray)
#endif
#if FROM_BEHIND
#define SET_TURNS(ray) (ray)->turns = turns, (ray)->fronts_block = fronts_block != 0,
#else
#define SET_TURNS(ray)
#endif

// load_ray() for ray i of RAYS, with its filters.
#define START_RAY(i, ray) (SET_FILTER(i, ray) SET_TURNS(ray) load_ray(ITEM(rays, i), width, ray))

#if PURPOSE != LIST
#define RECORDS 0
#define FIRST_FOUND(i) nothing_found(0, 0)
#endif

#if PURPOSE == CLOSEST

#define ANSWER_PARAMETERS FIELD_PARAMETERS
#define ANSWER_ARGUMENTS FIELD_ARGUMENTS

INLINE bool answer(SURFACE_PARAMETERS, ANSWER_PARAMETERS, const ulong i, const Ray* ray,
                   const Found* found GROUP_PARAMETER) {
  if (found->number == MISS ? !LEADER : found->slot == MISS) return true;
  return write_hit(SURFACE_ARGUMENTS, FIELD_ARGUMENTS, i, &ray->line, ray->t_max, found->slot,
                   found->number);
}

#elif PURPOSE == ANY

#define ANSWER_PARAMETERS SPAN(uchar, hit)
#define ANSWER_ARGUMENTS PASS_SPAN(hit)

INLINE bool answer(SURFACE_PARAMETERS, ANSWER_PARAMETERS, const ulong i, const Ray* ray,
                   const Found* found GROUP_PARAMETER) {
  if (LEADER) *ITEM(hit, i) = found->count != 0;
  return true;
}

#else

#define ANSWER_PARAMETERS LIST_PARAMETERS
#define ANSWER_ARGUMENTS LIST_ARGUMENTS
#define RECORDS records
#define FIRST_FOUND(i) nothing_found((uint)(i)*room, room)

INLINE bool must_cast_again(ANSWER_PARAMETERS, Found* found GROUP_PARAMETER) {
  const bool spilling = found->count > found->room;
  uint place = spilling && LEADER ? atomic_add(&totals->spilled, found->count) : 0;
#if COOPERATIVE
  if (LEADER) team.shared->number = place;
  barrier(CLK_LOCAL_MEM_FENCE);
  place = team.shared->number;
#endif
  const bool again = spilling && fits_spill(spill_room, place, found->count);
  if (again) *found = nothing_found(spill_start + place, found->count);
  return again;
}

// A per-item kernel leaves sorting and merging to order_hits, so that its wave need not wait.
INLINE bool answer(SURFACE_PARAMETERS, ANSWER_PARAMETERS, const ulong i, const Ray* ray,
                   const Found* found GROUP_PARAMETER) {
  const bool recorded = found->count <= found->room;
  global Record* own = records + found->start;
#if COOPERATIVE
  const uint sorted = recorded ? found->count : 0;
  sort_records(SURFACE_ARGUMENTS, own, sorted, team.lane, team.lanes, most_in_group(team, sorted));
#endif
  GROUP_BARRIER;
  if (!LEADER) return true;
  if (!recorded) atomic_or(&totals->overflowed, 1);
  starts[i] = found->start;
  counts[i] = COOPERATIVE && merge && recorded
                  ? merge_records(SURFACE_ARGUMENTS, &ray->line, own, found->count)
                  : found->count;
  return true;
}

#endif

#if PURPOSE != LIST
INLINE bool must_cast_again(ANSWER_PARAMETERS, Found* found GROUP_PARAMETER) { return false; }
#endif
