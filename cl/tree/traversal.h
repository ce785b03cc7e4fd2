// The generic traversal: each query goes down the tree on one work-item, with a hook for a node and
// one for a primitive. The including file defines, besides what tree/stack.h needs:
//
//   Query             what a work-item keeps of its query
//   QUERY_PARAMETERS  the kernel's parameters between RANGE and TURNS, and QUERY_ARGUMENTS
//   KEEPS_DEPTHS      1 to visit the nearest child first, and to skip what is beyond query->reach
//
//   bool start_query(QUERY_PARAMETERS, uint turn, Query*)
//     Loads a query. Returns false if it can find nothing.
//   float4 visit_node(QUERY_PARAMETERS, Query*, Link node, Links* children)
//     Returns each child's depth, or INFINITY to skip it.
//   bool visit_primitive(QUERY_PARAMETERS, Query*, uint slot)
//     Returns false to end the query early.
//   void finish_query(QUERY_PARAMETERS, const Query*)
//     Writes the answer.
//
// Its kernel is then:  kernel void name(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); }
//
// The order of visits depends on the tree and the query alone. Queries differ in their work, so
// idle lanes fetch new ones, and a fixed schedule of steps brings the lanes together.
//
// A query may define FIRST_SLOT(turn) as a primitive to visit before the root, or MISS.
//
// A query whose primitives are costly may define IDLE_LANES and LEAF_LANES. Where a wave can vote,
// its lanes then wait until so many in 32 can fetch queries, or test primitives, together.
#pragma once

#include "primitives/wave.h"
#include "tree/nearest_first.h"
#include "tree/next_turn.h"
#include "tree/stack.h"

#if WAVE_VOTES && defined(LEAF_LANES)
#define LANES_VOTE 1
#else
#define LANES_VOTE 0
#endif

#ifdef LEAF_LANES
#define LEAF_ROUND 6
#else
#define LEAF_ROUND 4
#endif

#if KEEPS_DEPTHS
#define REACH(query) (query)->reach
#else
#define REACH(query) 0
#endif

// Returns the link to go on with.
INLINE Link node_step(QUERY_PARAMETERS, Query* query, Stack* stack, const Link link) {
  Links links;
  float4 depths = visit_node(QUERY_ARGUMENTS, query, link, &links);
#if KEEPS_DEPTHS
  depths = nearest_first(depths, &links);
#endif
  return descend(stack, links, depths, REACH(query));
}

// Tests the first primitive of a leaf, and returns the link to go on with.
INLINE Link leaf_step(QUERY_PARAMETERS, Query* query, Stack* stack, Link link) {
  if (!visit_primitive(QUERY_ARGUMENTS, query, leaf_slot(link))) return NO_LINK;
  return advance_in_leaf(&link) ? link : pop(stack, REACH(query));
}

// Answers the work-item's last query, and starts its next. Returns false if there is none.
INLINE bool next_query(RANGE, QUERY_PARAMETERS, TURNS, uint* taken, Query* query, Stack* stack,
                       Link* link) {
  if (*taken != 0) finish_query(QUERY_ARGUMENTS, query);
  uint turn;
  if (!take_turn(PASS_RANGE, next_turn, (*taken)++, &turn)) return false;
  clear_stack(stack);
  if (start_query(QUERY_ARGUMENTS, turn, query)) *link = 0;
#ifdef FIRST_SLOT
  const uint slot = FIRST_SLOT(turn);
  if (*link == 0 && slot != MISS) {
    push(stack, is_local(stack->top), 0, -INFINITY);
    *link = 1u << LINK_BITS | slot;
  }
#endif
  return true;
}

#if LANES_VOTE
// Whether a lane that is `ready` for a step should take it now. It waits until `lanes` lanes are
// ready, or at least as many as have `others` set because they are busy with the other step.
INLINE bool enough(const bool ready, const uint lanes, const bool others) {
  return popcount(wave_vote(ready)) >= min(lanes, (uint)popcount(wave_vote(others))) && ready;
}
#endif

INLINE void traverse(RANGE, QUERY_PARAMETERS, TURNS, Stack* stack) {
#if LANES_VOTE
  const uint wave = DEVICE_NVIDIA ? 32 : popcount(wave_vote(true));
#endif
  if (!takes_turns(PASS_RANGE)) return;
  Query query = {0};
  Link link = NO_LINK;
  uint taken = 0;
#define NEXT_QUERY() \
  next_query(PASS_RANGE, QUERY_ARGUMENTS, next_turn, &taken, &query, stack, &link)
#if LANES_VOTE
  bool retired = false;
  do {
    if (enough(link == NO_LINK && !retired, IDLE_LANES * wave / 32, link != NO_LINK))
      retired = !NEXT_QUERY();
    if (is_node(link)) link = node_step(QUERY_ARGUMENTS, &query, stack, link);
    if (enough(is_leaf(link), LEAF_LANES * wave / 32, is_node(link))) {
      link = leaf_step(QUERY_ARGUMENTS, &query, stack, link);
    }
  } while (wave_vote(!retired) != 0);
#else
  while (link != NO_LINK || NEXT_QUERY()) {
    NODE_STEPS (8, link) link = node_step(QUERY_ARGUMENTS, &query, stack, link);
    LEAF_STEPS (LEAF_ROUND, link) link = leaf_step(QUERY_ARGUMENTS, &query, stack, link);
  }
#endif
}

// A macro, since the stack's local memory must be declared in the kernel itself.
#define TRAVERSE()      \
  DECLARE_STACK(stack); \
  traverse(PASS_RANGE, QUERY_ARGUMENTS, next_turn, &stack)
