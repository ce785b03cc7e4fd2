// Cooperative traversal: a team of `lanes` work-items casts one ray, and shares a stack in local
// memory. The teams of a group keep in step.
//
// No barrier is conditional, and loops with barriers test at their end: PoCL miscompiles others.
#pragma once

#include "rays/answer.h"

#if COOPERATIVE

// As in lib/rays/cast.cpp.
#define MOST_TEAMS 4
#define LANE_STACK (4 + MOST_TEAMS * (STACK_SIZE + 31) / GROUP_SIZE)

// In each step every work-item takes one link from the top of the stack. As the stack fills, fewer
// do, down to one: that is a depth-first search, which needs at most STACK_SIZE more entries,
// and 6 to share out a leaf. The group stops after a step in which no team had a link.
// Afterwards every work-item has the hit count and the closest triangle's number, but only the one
// that found that hit has its slot.
INLINE void traverse_together(SURFACE_PARAMETERS, const bool casting, Ray* ray, Found* found,
                              global Record* records, const Team team) {
  local Shared* shared = team.shared;
  const uint me = team.lane;
  const int room = LANE_STACK * team.lanes - STACK_SIZE - 6;
  uint step = 0;
  uint size = casting ? 1 : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) *team.most = 0;
  if (me == 0) {
    team.stack[0] = SURFACE_ROOT;
    shared->count = 0;
    shared->t = ordered_bits(INFINITY);
    shared->number = MISS;
  }
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint taken = min(size, (uint)clamp((room - (int)size) / 3, 1, (int)team.lanes));
    Link link = team.stack[me < taken ? size - 1 - me : 0];
    if (me == 0) shared->size = size - taken;
    ++step;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0 && size != 0) atomic_max(team.most, step);
    Links links;
    if (me < taken && (is_node(link) || is_long_leaf(link))) {
      const int4 entered = is_node(link)
                               ? visit_node(SURFACE_ARGUMENTS, ray, link, &links) < INFINITY
                               : split_leaf(link, &links);
      const int count = -(entered.x + entered.y + entered.z + entered.w);
      uint place = count != 0 ? atomic_add(&shared->size, count) : 0;
      if (entered.w) team.stack[place++] = links.w;
      if (entered.z) team.stack[place++] = links.z;
      if (entered.y) team.stack[place++] = links.y;
      if (entered.x) team.stack[place] = links.x;
    } else if (me < taken) {
      // Not ROLLED: rusticl aborts at that pragma on a do loop.
      do {
        visit_triangle(SURFACE_ARGUMENTS, ray, leaf_slot(link), found, records, team);
      } while (advance_in_leaf(&link));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    size = PURPOSE == ANY && shared->count != 0 ? 0 : shared->size;
    if (PURPOSE == CLOSEST && ordered_value(shared->t) < ray->t_max) {
      end_ray_at(ray, ordered_value(shared->t));
      found->slot = found->number = MISS;
    }
  } while (*team.most == step);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (casting) found->count = shared->count;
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
  local Shared shared[MOST_TEAMS];
  local Link stacks[GROUP_SIZE * LANE_STACK];
  local uint most;
  const uint me = get_local_id(0);
  const uint lane = me & (lanes - 1);
  const uint shift = 31 - clz(lanes);
  const uint item = (TILE * GROUP_SIZE + me) >> shift;
  local Link* stack = stacks + LANE_STACK * (me - lane);
  const Team team = {shared + (me >> shift), stack, &most, lane, lanes, lane == 0 && item < count};
  const uint mine = RAY_OF_ITEM(min(item, count - 1));
  Ray ray = {0};
  Found found = FIRST_FOUND(mine);
  bool casting = START_RAY(mine, &ray) && !SURFACE_EMPTY && item < count;
  do {
    traverse_together(SURFACE_ARGUMENTS, casting, &ray, &found, RECORDS, team);
    casting = must_cast_again(ANSWER_ARGUMENTS, &found, team);
  } while (PURPOSE == LIST && most_in_group(team, casting));
  answer(SURFACE_ARGUMENTS, ANSWER_ARGUMENTS, mine, &ray, &found, team);
}

#endif
