// Cooperative traversal: a work-group casts one ray, and shares a stack in local memory.
//
// No barrier is conditional, and loops with barriers test at their end: PoCL miscompiles others.
#pragma once

#include "rays/answer.h"

#if COOPERATIVE

// In each step every work-item takes one link from the top of the stack. As the stack fills, fewer
// do, down to one: that is a depth-first search, which needs at most STACK_SIZE more entries.
// Afterwards every work-item has the hit count and the closest triangle's number, but only the one
// that found that hit has its slot.
INLINE void traverse_together(SURFACE_PARAMETERS, const bool casting, Ray* ray, Found* found,
                              global Record* records, local Shared* shared) {
  const uint me = get_local_id(0);
  uint size = casting ? 1 : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me == 0) {
    shared->stack[0] = SURFACE_ROOT;
    shared->count = 0;
    shared->t = ordered_bits(INFINITY);
    shared->number = MISS;
  }
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int free = (int)(GROUP_STACK - STACK_SIZE) - (int)size;
    const uint taken = min(size, (uint)clamp(free / 3, 1, GROUP_SIZE));
    Link link = shared->stack[me < taken ? size - 1 - me : 0];
    if (me == 0) shared->size = size - taken;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < taken && is_node(link)) {
      Links links;
      const int4 entered = visit_node(SURFACE_ARGUMENTS, ray, link, &links) < INFINITY;
      const int count = -(entered.x + entered.y + entered.z + entered.w);
      uint place = count != 0 ? atomic_add(&shared->size, count) : 0;
      if (entered.w) shared->stack[place++] = links.w;
      if (entered.z) shared->stack[place++] = links.z;
      if (entered.y) shared->stack[place++] = links.y;
      if (entered.x) shared->stack[place] = links.x;
    } else if (me < taken) {
      // Not ROLLED: rusticl aborts at that pragma on a do loop.
      do {
        visit_triangle(SURFACE_ARGUMENTS, ray, leaf_slot(link), found, records, shared);
      } while (advance_in_leaf(&link));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    size = PURPOSE == ANY && shared->count != 0 ? 0 : shared->size;
    if (PURPOSE == CLOSEST && ordered_value(shared->t) < ray->t_max) {
      end_ray_at(ray, ordered_value(shared->t));
      found->slot = found->number = MISS;
    }
  } while (size != 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  found->count = shared->count;
#if PURPOSE == CLOSEST
  atomic_min(&shared->number, found->number);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (found->number != shared->number) found->slot = MISS;
  found->number = shared->number;
#endif
}

#if PURPOSE == CLOSEST
TILE_KERNEL void closest_hits_cooperative(SEARCH_PARAMETERS)
#elif PURPOSE == ANY
TILE_KERNEL void any_hits_cooperative(SEARCH_PARAMETERS)
#else
TILE_KERNEL void list_hits_cooperative(SEARCH_PARAMETERS)
#endif
{
  local Shared shared;
  const uint mine = RAY_OF_ITEM(TILE);
  Ray ray = {0};
  Found found = FIRST_FOUND(mine);
  bool casting = START_RAY(mine, &ray) && !SURFACE_EMPTY;
  do {
    traverse_together(SURFACE_ARGUMENTS, casting, &ray, &found, RECORDS, &shared);
    casting = must_cast_again(ANSWER_ARGUMENTS, &found, &shared);
  } while (casting);
  answer(SURFACE_ARGUMENTS, ANSWER_ARGUMENTS, mine, &ray, &found);
}

#endif
