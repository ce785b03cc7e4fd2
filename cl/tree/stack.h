// The traversal stack: the links that a work-item has still to visit. The including file defines
// Link, Links and is_node(), and KEEPS_DEPTHS if a link may be skipped later for being too far.
//
// On a GPU the bottom of the stack is in local memory. Only the rarely used rest is in private
// memory, where lanes at different stack depths each touch a different cache line.
#pragma once

#include "tree/node.h"

// Marks the end of a traversal. It is never a valid link, and is_node() is false for it.
#define NO_LINK ((Link)-1)

INLINE bool is_leaf(const Link link) { return !is_node(link) && link != NO_LINK; }

// One round of a traversal without votes: up to `most` nodes, and then up to `most` primitives. A
// GPU's lanes meet again after each loop. They would part for good in one loop that held both kinds
// of step. A CPU has no lanes, and is quicker with one of each.
#define STEPS(most, ready) ROLLED for (uint k = 0; k < (DEVICE_CPU ? 1 : (most)) && (ready); ++k)
#define NODE_STEPS(most, link) STEPS(most, is_node(link))
#define LEAF_STEPS(most, link) STEPS(most, is_leaf(link))

typedef struct {
  Link link;
#if KEEPS_DEPTHS
  float depth;
} __attribute__((aligned(8))) Waiting;
#else
} Waiting;
#endif

#ifndef LOCAL_ENTRIES
#define LOCAL_ENTRIES 14
#endif
#define LOCAL_STACK (DEVICE_CPU ? 0 : LOCAL_ENTRIES)
#define STACK_STEP (DEVICE_CPU ? 1 : GROUP_SIZE)

// The most links that wait at once, with NO_LINK. A CPU also stores to the first free entries.
#ifndef MOST_WAITING
#define MOST_WAITING STACK_SIZE
#endif
#define PRIVATE_STACK (MOST_WAITING + (DEVICE_CPU ? 4 : 0) - LOCAL_STACK)

#if KEEPS_DEPTHS && !DEVICE_CPU && !DEVICE_NVIDIA
// ROCm allocates scratch anew for each launch of a kernel that needs much. So only this many
// private entries keep their depths, and the others are visited even if they are too far. A program
// with the exact test of rays needs the room for that, and on an H100 its rays are no slower
// without.
#if defined(PURPOSE) && !FAST_PATH
#define PRIVATE_DEPTHS 0
#else
#define PRIVATE_DEPTHS 36
#endif

typedef struct {
  Link links[PRIVATE_STACK];
  float depths[PRIVATE_DEPTHS + 1];
} Rest;

INLINE void store_private(Rest* rest, const uint i, const Waiting waiting) {
  rest->links[i] = waiting.link;
  rest->depths[min(i, (uint)PRIVATE_DEPTHS)] = waiting.depth;
}

INLINE Waiting load_private(const Rest* rest, const uint i) {
  const Waiting waiting = {rest->links[i], i + 1 <= PRIVATE_DEPTHS ? rest->depths[i] : -INFINITY};
  return waiting;
}
#else
typedef struct {
  Waiting entries[PRIVATE_STACK];
} Rest;

INLINE void store_private(Rest* rest, const uint i, const Waiting waiting) {
  rest->entries[i] = waiting;
}

INLINE Waiting load_private(const Rest* rest, const uint i) { return rest->entries[i]; }
#endif

// It subtracts first. Otherwise Clang puts a negative offset in the base of a scratch address,
// which AMD's GPUs before gfx12 do not accept.
INLINE uint private_index(const uint at) { return (at - LOCAL_STACK * STACK_STEP) / STACK_STEP; }

// A work-item's entries are STACK_STEP apart, and its first is always NO_LINK.
typedef struct {
  local Waiting* bottom;
  Rest* rest;
  uint top;  // The first free entry.
} Stack;

// The arrays are apart from the struct, so that the rest of it can stay in registers.
#define DECLARE_STACK(stack)                                                    \
  local Waiting stack_bottoms[LOCAL_STACK * GROUP_SIZE + 1];                    \
  Rest stack_rest;                                                              \
  Stack stack = {stack_bottoms, &stack_rest, DEVICE_CPU ? 0 : get_local_id(0)}; \
  push(&stack, LOCAL_STACK != 0, NO_LINK, -INFINITY)

INLINE bool is_local(const uint at) { return at < LOCAL_STACK * STACK_STEP; }

// A link with an infinite depth is dropped.
INLINE void push(Stack* stack, const bool in_local, const Link link, const float depth) {
#if KEEPS_DEPTHS
  const Waiting waiting = {link, depth};
#else
  const Waiting waiting = {link};
#endif
  // A CPU stores unconditionally, since it would mispredict this branch.
  if (DEVICE_CPU || depth < INFINITY) {
    if (in_local) {
      stack->bottom[stack->top] = waiting;
    } else {
      store_private(stack->rest, private_index(stack->top), waiting);
    }
  }
  stack->top += depth < INFINITY ? STACK_STEP : 0;
}

INLINE void clear_stack(Stack* stack) { stack->top = stack->top % STACK_STEP + STACK_STEP; }

INLINE bool is_too_deep(const Waiting waiting, const float limit) {
#if KEEPS_DEPTHS
  return waiting.depth > limit;
#else
  return false;
#endif
}

// The next link that is no deeper than `limit`. After NO_LINK, only clear_stack() may follow.
INLINE Link pop(Stack* stack, const float limit) {
  Waiting waiting;
  while (!is_local(stack->top - STACK_STEP)) {
    stack->top -= STACK_STEP;
    waiting = load_private(stack->rest, private_index(stack->top));
    if (!is_too_deep(waiting, limit)) return waiting.link;
  }
  do {
    stack->top -= STACK_STEP;
    waiting = stack->bottom[stack->top];
  } while (is_too_deep(waiting, limit));
  return waiting.link;
}

// Pushes a node's children so that they are visited in order, and returns the next link to visit.
INLINE Link descend(Stack* stack, const Links links, const float4 depths, const float limit) {
  if (is_local(stack->top + 2 * STACK_STEP)) {
    push(stack, true, links.w, depths.w);
    push(stack, true, links.z, depths.z);
    push(stack, true, links.y, depths.y);
  } else {
    push(stack, is_local(stack->top), links.w, depths.w);
    push(stack, is_local(stack->top), links.z, depths.z);
    push(stack, is_local(stack->top), links.y, depths.y);
  }
  return depths.x < INFINITY ? links.x : pop(stack, limit);
}
