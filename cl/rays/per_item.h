// Per-item traversal: each work-item casts one ray at a time.
//
// Rays differ so much in their work that a plain loop keeps only a quarter of a GPU's lanes busy.
// So idle lanes fetch new rays, and a fixed schedule of steps brings the lanes together.
//
// A call of the exact test, however rare, costs the loop around it registers and a quarter of its
// speed. So the fast path has no such call, and defers those rays to a launch without FAST_PATH.
#pragma once

#include "rays/answer.h"

#if !COOPERATIVE

#define KEEPS_DEPTHS (PURPOSE == CLOSEST)
#include "tree/stack.h"

// The value of Found::count that marks a ray as deferred.
#define IN_DOUBT MISS

INLINE Link enter_node(SURFACE_PARAMETERS, const Ray* ray, Stack* stack, const Link link) {
  Links links;
  const float4 depths = visit_node(SURFACE_ARGUMENTS, ray, link, &links);
  return descend(stack, links, depths, ray->far);
}

// Tests the first triangle of a leaf, and returns the link to go on with.
INLINE Link test_triangle(SURFACE_PARAMETERS, Ray* ray, Stack* stack, Link leaf, Found* found,
                          global Record* records) {
  if (!visit_triangle(SURFACE_ARGUMENTS, ray, leaf_slot(leaf), found, records)) {
    found->count = IN_DOUBT;
    return NO_LINK;
  }
  if (PURPOSE == ANY && found->count != 0) return NO_LINK;
  return advance_in_leaf(&leaf) ? leaf : pop(stack, ray->far);
}

// Ends the traversal of ray `*mine`, and returns the link to go on with. Unless the ray must be
// cast again, `*mine` becomes MISS.
INLINE Link finish_ray(SURFACE_PARAMETERS, DEFERRED, ANSWER_PARAMETERS, uint* mine, const Ray* ray,
                       Stack* stack, Found* found) {
  const bool sure = !FAST_PATH || found->count != IN_DOUBT;
  clear_stack(stack);
  if (sure && must_cast_again(ANSWER_ARGUMENTS, found)) return SURFACE_ROOT;
  if (!sure || !answer(SURFACE_ARGUMENTS, ANSWER_ARGUMENTS, *mine, ray, found)) {
    defer_ray(deferred, *mine);
  }
  *mine = MISS;
  return NO_LINK;
}

// One body serves six kernels, of which a program has one.
#if PURPOSE == CLOSEST && FAST_PATH
kernel void closest_hits_fast(SEARCH_PARAMETERS)
#elif PURPOSE == CLOSEST
kernel void closest_hits(SEARCH_PARAMETERS)
#elif PURPOSE == ANY && FAST_PATH
kernel void any_hits_fast(SEARCH_PARAMETERS)
#elif PURPOSE == ANY
kernel void any_hits(SEARCH_PARAMETERS)
#elif FAST_PATH
kernel void list_hits_fast(SEARCH_PARAMETERS)
#else
kernel void list_hits(SEARCH_PARAMETERS)
#endif
{
  if (!takes_turns(PASS_RANGE)) return;
  uint mine = MISS;
  Ray ray = {0};
  Found found = nothing_found(0, 0);
  Link link = NO_LINK;
  DECLARE_STACK(stack);
  uint taken = 0;
  while (true) {
    if (mine != MISS && link == NO_LINK) {
      link = finish_ray(SURFACE_ARGUMENTS, deferred, ANSWER_ARGUMENTS, &mine, &ray, &stack, &found);
    }
    if (mine == MISS) {
      uint turn;
      if (!take_turn(PASS_RANGE, next_turn, taken++, &turn)) return;
      mine = RAY_OF_ITEM(turn);
      found = FIRST_FOUND(mine);
      if (START_RAY(mine, &ray) && !SURFACE_EMPTY) link = SURFACE_ROOT;
    }
    do {
      NODE_STEPS (4, link) link = enter_node(SURFACE_ARGUMENTS, &ray, &stack, link);
      LEAF_STEPS (2, link)
        link = test_triangle(SURFACE_ARGUMENTS, &ray, &stack, link, &found, RECORDS);
    } while (DEVICE_CPU && link != NO_LINK);
  }
}

#endif
