// One ray to a work-item at a time.
//
// Rays differ so much in their work that a plain loop keeps a quarter of a GPU's lanes busy. So a
// wave has a stretch of rays, hands new ones to its idle lanes (Aila and Laine 2009), and lets
// lanes wait at a triangle until enough of them can test one together.
#pragma once

#include "primitives/wave.h"
#include "query/answer.h"

#if !TEAM

// The lanes of a wave that make it worth fetching rays, and testing triangles. Measured on an H100.
#define IDLE_LANES 8
#define LEAF_LANES 10

// No surface has this link, and none takes it for a node.
#define WALK_DONE ((Link)-1)

typedef struct {
  Link link;
#if PURPOSE == CLOSEST
  float depth;
} __attribute__((aligned(8))) Waiting;
#else
} Waiting;
#endif

// The bottom of a stack is in local memory, and only the rarely used rest in private memory: on a
// GPU, lanes at different depths would reach that through a cache line each.
#define LOCAL_STACK (DEVICE_CPU ? 0 : 12)

typedef struct {
  local Waiting* bottom;  // Entry k is at k * GROUP_SIZE.
  Waiting* rest;
  int size;
} Stack;

INLINE void push(Stack* stack, const Link link, const float depth) {
#if PURPOSE == CLOSEST
  const Waiting waiting = {link, depth};
#else
  const Waiting waiting = {link};
#endif
  if (!(depth < INFINITY)) return;
  if (stack->size < LOCAL_STACK) {
    stack->bottom[stack->size * GROUP_SIZE] = waiting;
  } else {
    stack->rest[stack->size - LOCAL_STACK] = waiting;
  }
  ++stack->size;
}

INLINE Link pop(Stack* stack, const Ray* ray) {
  while (stack->size != 0) {
    Waiting top;
    if (--stack->size < LOCAL_STACK) {
      top = stack->bottom[stack->size * GROUP_SIZE];
    } else {
      top = stack->rest[stack->size - LOCAL_STACK];
    }
#if PURPOSE == CLOSEST
    if (top.depth > ray->far) continue;
#endif
    return top.link;
  }
  return WALK_DONE;
}

kernel void KERNEL_NAME()(RANGE, SURFACE_PARAMETERS, RAYS, ANSWER_PARAMETERS) {
  const uint wave = whole_wave();
  // Rays are counted from range_first. A launch has fewer than 2^32.
  uint next;
  uint end;
  share_of_wave(range_end - range_first, &next, &end);

  uint mine = MISS;
  Ray ray = {0};
  Found found = nothing_found(0, 0);
  Link link = WALK_DONE;
  local Waiting bottoms[LOCAL_STACK * GROUP_SIZE + 1];
  Waiting rest[STACK_SIZE - LOCAL_STACK];
  Stack stack = {bottoms + (LOCAL_STACK ? get_local_id(0) : 0), rest, 0};
  while (true) {
    if (mine != MISS && link == WALK_DONE) {
      if (must_cast_again(ANSWER_ARGUMENTS, &found)) {
        link = SURFACE_ROOT;
      } else {
        answer(SURFACE_ARGUMENTS, ANSWER_ARGUMENTS, range_first + mine, &ray, &found);
        mine = MISS;
      }
    }
    const uint free = wave_vote(wave, mine == MISS);
    if (free == wave && next == end) return;
    if (mine == MISS && lanes_before(free) < end - next) {
      mine = next + lanes_before(free);
      found = FIRST_FOUND(range_first + mine);
      stack.size = 0;
      if (START_RAY(range_first + mine, &ray) && !SURFACE_EMPTY) link = SURFACE_ROOT;
    }
    next += min(popcount(free), end - next);

    uint walking;
    do {
      if (is_node(link)) {
        Links links;
        const float4 depths = visit_node(SURFACE_ARGUMENTS, &ray, link, &links);
        push(&stack, links.w, depths.w);
        push(&stack, links.z, depths.z);
        push(&stack, links.y, depths.y);
        link = depths.x < INFINITY ? links.x : pop(&stack, &ray);
      }
      const bool at_leaf = !is_node(link) && link != WALK_DONE;
      const uint leaves = wave_vote(wave, at_leaf);
      if (popcount(leaves) >= LEAF_LANES ||
          popcount(leaves) >= popcount(wave_vote(wave, is_node(link)))) {
        if (at_leaf) {
          visit_triangle(SURFACE_ARGUMENTS, &ray, leaf_slot(link), &found, RECORDS);
          if (PURPOSE == ANY && found.count != 0) {
            link = WALK_DONE;
          } else if (!advance_in_leaf(&link)) {
            link = pop(&stack, &ray);
          }
        }
      }
      walking = wave_vote(wave, link != WALK_DONE);
    } while (walking != 0 && (next == end || popcount(wave & ~walking) < IDLE_LANES));
  }
}

#endif
