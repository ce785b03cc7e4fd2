// Per-item traversal: each work-item casts one ray at a time.
//
// Rays differ so much in their work that a plain loop keeps only a quarter of a GPU's lanes busy.
// So each wave owns a range of rays, hands new ones to its idle lanes, and lets lanes wait at a
// triangle until enough of them can test one together (Aila and Laine 2009).
//
// A call of the exact test, however rare, costs the loop around it registers and a quarter of its
// speed. So the fast path has no such call, and defers those rays to a launch without FAST_PATH.
#pragma once

#include "primitives/wave.h"
#include "rays/answer.h"

#if !COOPERATIVE

#define KEEPS_DEPTHS (PURPOSE == CLOSEST)
#include "tree/stack.h"

// How many lanes of a wave must be idle before they fetch new rays, and how many must be at a leaf
// before they test triangles. Measured on an H100.
#define IDLE_LANES 7
#define LEAF_LANES 9

// The value of Found::count that marks a ray as deferred.
#define IN_DOUBT MISS

INLINE Link enter_node(SURFACE_PARAMETERS, const Ray* ray, Stack* stack, const Link link) {
  Links links;
  const float4 depths = visit_node(SURFACE_ARGUMENTS, ray, link, &links);
  return descend(stack, links, depths, ray->far);
}

// Returns whether the traversal goes on.
INLINE bool test_triangle(SURFACE_PARAMETERS, Ray* ray, const Link leaf, Found* found,
                          global Record* records) {
  if (visit_triangle(SURFACE_ARGUMENTS, ray, leaf_slot(leaf), found, records)) {
    return PURPOSE != ANY || found->count == 0;
  }
  found->count = IN_DOUBT;
  return false;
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
  const uint wave = whole_wave();
  // A batch has fewer than 2^32 rays.
  uint next;
  uint end;
  share_of_wave(range_end - range_first, &next, &end);
  next += range_first;
  end += range_first;

  uint mine = MISS;
  Ray ray = {0};
  Found found = nothing_found(0, 0);
  Link link = NO_LINK;
  DECLARE_STACK(stack);
  while (true) {
    if (mine != MISS && link == NO_LINK) {
      const bool sure = !FAST_PATH || found.count != IN_DOUBT;
      clear_stack(&stack);
      if (sure && must_cast_again(ANSWER_ARGUMENTS, &found)) {
        link = SURFACE_ROOT;
      } else {
        if (!sure || !answer(SURFACE_ARGUMENTS, ANSWER_ARGUMENTS, mine, &ray, &found)) {
          deferred[1 + atomic_inc(deferred)] = mine;
        }
        mine = MISS;
      }
    }
    const uint free = wave_vote(mine == MISS);
    if (free == wave && next == end) return;
    if (mine == MISS && lanes_before(free) < end - next) {
      mine = RAY_OF_ITEM(next + lanes_before(free));
      found = FIRST_FOUND(mine);
      if (START_RAY(mine, &ray) && !SURFACE_EMPTY) link = SURFACE_ROOT;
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
        if (!test_triangle(SURFACE_ARGUMENTS, &ray, link, &found, RECORDS)) {
          link = NO_LINK;
        } else if (!advance_in_leaf(&link)) {
          link = pop(&stack, ray.far);
        }
      }
    }
  }
}

#endif
