// The traversal of an assembly: that of tree/traversal.h over two levels of trees, with one stack.
// Besides what that needs, a Query has a member `Level level`, QUERY_PARAMETERS begin with
// ASSEMBLY_PARAMETERS, and the including file defines:
//
//   bool enter_instance(QUERY_PARAMETERS, Query*, uint instance)
//     Takes the query into a part's frame, or returns false to pass the instance by.
//   void leave_instance(QUERY_PARAMETERS, Query*)
//     Takes it back into the world's. It is not called for a query that ends early.
//   bool finish_query(QUERY_PARAMETERS, Query*)
//     Writes the answer, or returns false to have the query start over from the root.
//
// Its kernel is then:  kernel void name(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE_ASSEMBLY(); }
#pragma once

// The two levels together are no deeper than a mesh may be. One more entry is LEAVE_LINK.
#define MOST_WAITING (STACK_SIZE + 1)

// Two levels fill more of the stack. Measured on an H100.
#if DEVICE_NVIDIA
#define LOCAL_ENTRIES 20
#endif

#include "tree/nearest_first.h"
#include "tree/next_turn.h"
#include "tree/stack.h"

// The most nodes, and then triangles, that a lane visits before the lanes meet again.
#ifndef NODE_ROUND
#define NODE_ROUND (ORIENTED ? 7 : 4)
#define LEAF_ROUND 2
#endif

#if KEEPS_DEPTHS
#define REACH(query) (query)->reach
#else
#define REACH(query) 0
#endif

INLINE void go_to_top(const uint top_oriented, Level* level) {
  level->instance = MISS;
  level->place.oriented = top_oriented;
}

// Each step returns the link to go on with.
INLINE Link node_step(QUERY_PARAMETERS, Query* query, Stack* stack, const Link link) {
  Links links;
  float4 depths = visit_node(QUERY_ARGUMENTS, query, link, &links);
  if (KEEPS_DEPTHS) depths = nearest_first(depths, &links);
  return descend(stack, links, depths, REACH(query));
}

INLINE Link leaf_step(QUERY_PARAMETERS, Query* query, Stack* stack, Link link) {
  if (!visit_primitive(QUERY_ARGUMENTS, query, leaf_slot(link))) return NO_LINK;
  return advance_in_leaf(&link) ? link : pop(stack, REACH(query));
}

INLINE Link level_step(QUERY_PARAMETERS, Query* query, Stack* stack, Link link) {
  if (link == LEAVE_LINK) {
    leave_instance(QUERY_ARGUMENTS, query);
    go_to_top(top_oriented, &query->level);
    link = pop(stack, REACH(query));
  }
  if (!changes_level(link)) return link;
  const uint instance = LINK_TARGET(link);
  if ((instances[instance].mask & mask) == 0 || !enter_instance(QUERY_ARGUMENTS, query, instance)) {
    return pop(stack, REACH(query));
  }
  query->level.instance = instance;
  query->level.place = instances[instance].place;
  push(stack, is_local(stack->top), LEAVE_LINK, -INFINITY);
  return 0;
}

INLINE void traverse_assembly(RANGE, QUERY_PARAMETERS, TURNS, Stack* stack) {
  if (!takes_turns(PASS_RANGE)) return;
  Query query = {0};
  Link link = NO_LINK;
  uint taken = 0;
  while (true) {
    if (link == NO_LINK) {
      clear_stack(stack);
      go_to_top(top_oriented, &query.level);
      if (taken != 0 && !finish_query(QUERY_ARGUMENTS, &query)) link = 0;
    }
    if (link == NO_LINK) {
      uint turn;
      if (!take_turn(PASS_RANGE, next_turn, taken++, &turn)) return;
      if (start_query(QUERY_ARGUMENTS, turn, &query) && top) link = 0;
    }
    do {
      NODE_STEPS (NODE_ROUND, link) link = node_step(QUERY_ARGUMENTS, &query, stack, link);
      STEPS(LEAF_ROUND, has_triangles(link)) link = leaf_step(QUERY_ARGUMENTS, &query, stack, link);
      if (changes_level(link)) link = level_step(QUERY_ARGUMENTS, &query, stack, link);
    } while (DEVICE_CPU && link != NO_LINK);
  }
}

#define TRAVERSE_ASSEMBLY() \
  DECLARE_STACK(stack);     \
  traverse_assembly(PASS_RANGE, QUERY_ARGUMENTS, next_turn, &stack)
