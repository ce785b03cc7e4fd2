// Per-item traversal: each work-item casts one ray at a time.
//
// Rays differ so much in their work that a plain loop keeps only a quarter of a GPU's lanes busy.
// So idle lanes fetch new rays, and lanes wait at a triangle until others can test one with them
// (Aila and Laine 2009). Where a wave can vote, it decides when. Elsewhere a fixed schedule of
// steps brings its lanes together.
//
// A call of the exact test, however rare, costs the loop around it registers and a quarter of its
// speed. So the fast path has no such call, and defers those rays to a launch without FAST_PATH.
#pragma once

#include "primitives/wave.h"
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
    deferred[1 + atomic_inc(deferred)] = *mine;
  }
  *mine = MISS;
  return NO_LINK;
}

#define START_TURN(turn)                                           \
  mine = RAY_OF_ITEM(shuffled(range_order, range_first + (turn))); \
  found = FIRST_FOUND(mine);                                       \
  if (START_RAY(mine, &ray) && !SURFACE_EMPTY) link = SURFACE_ROOT

// How many lanes of a wave must be idle before they fetch new rays, and how many must be at a leaf
// before they test triangles. Measured on an H100.
#define IDLE_LANES 7
#define LEAF_LANES 9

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
  uint mine = MISS;
  Ray ray = {0};
  Found found = nothing_found(0, 0);
  Link link = NO_LINK;
  DECLARE_STACK(stack);
  // A batch has fewer than 2^32 rays.
  uint next;
  uint end;
#if WAVE_VOTES
  const uint wave = whole_wave();
  share_of(my_lane(), wave_size(), range_end - range_first, &next, &end);
#elif DEVICE_CPU
  share_of(0, 1, range_end - range_first, &next, &end);
#else
  share_of(get_local_id(0), get_local_size(0), range_end - range_first, &next, &end);
  local uint group_next;
  if (get_local_id(0) == 0) group_next = next;
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  while (true) {
    if (mine != MISS && link == NO_LINK) {
      link = finish_ray(SURFACE_ARGUMENTS, deferred, ANSWER_ARGUMENTS, &mine, &ray, &stack, &found);
    }
#if WAVE_VOTES
    const uint free = wave_vote(mine == MISS);
    if (free == wave && next == end) return;
    if (mine == MISS && lanes_before(free) < end - next) {
      START_TURN(next + lanes_before(free));
    }
    next += min(popcount(free), end - next);

    const uint few = next == end ? 0 : sub_sat(popcount(wave), (uint)IDLE_LANES);
    while (true) {
      if (is_node(link)) link = enter_node(SURFACE_ARGUMENTS, &ray, &stack, link);
      const bool at_leaf = is_leaf(link);
      const uint at_nodes = wave_vote(is_node(link));
      const uint at_leaves = wave_vote(at_leaf);
      if (popcount(at_nodes | at_leaves) <= few) break;
      if (popcount(at_leaves) >= min(popcount(at_nodes), (uint)LEAF_LANES) && at_leaf) {
        link = test_triangle(SURFACE_ARGUMENTS, &ray, &stack, link, &found, RECORDS);
      }
    }
#else
    if (mine == MISS) {
#if DEVICE_CPU
      const uint turn = next++;
#else
      const uint turn = atomic_inc(&group_next);
#endif
      if (turn >= end) return;
      START_TURN(turn);
    }
    do {
      NODE_STEPS (link) link = enter_node(SURFACE_ARGUMENTS, &ray, &stack, link);
      LEAF_STEPS (link)
        link = test_triangle(SURFACE_ARGUMENTS, &ray, &stack, link, &found, RECORDS);
    } while (DEVICE_CPU && link != NO_LINK);
#endif
  }
}

#endif
