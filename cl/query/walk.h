// Takes a ray through a surface's tree, whose header comes first.
//
// With TEAM 0 one work-item does so alone. With TEAM 1 a whole group shares the ray, which fills a
// GPU with few of them; every work-item of the group then makes each call. PURPOSE says what is
// kept of the hits. The order of visits differs between the two, and no answer depends on it.
#pragma once

#include "primitives/ordered.h"
#include "tree/node.h"

// A hit of a list. The slot's top bit says that it is on an edge or a vertex.
typedef struct {
  float t;
  uint slot;
} Record;

#define ON_BORDER 0x80000000u

#if TEAM
#define TEAM_STACK (4 * GROUP_SIZE + 2 * STACK_SIZE)
typedef struct {
  Link stack[TEAM_STACK];
  uint size;
  uint count;
  uint t;  // Ordered bits.
  uint number;
} Team;
#define TEAM_PARAMETER , local Team* team
#define TEAM_ARGUMENT , team
#define TEAM_BARRIER barrier(CLK_GLOBAL_MEM_FENCE)
#else
#define TEAM_PARAMETER
#define TEAM_ARGUMENT
#define TEAM_BARRIER
#endif

typedef struct {
  uint slot;  // CLOSEST: the best hit, whose t is the ray's t_max.
  uint number;
  uint count;  // ANY and LIST: the hits so far.
  global Record* records;
  uint room;  // Hits beyond it are counted but not recorded.
} Found;

INLINE Found nothing_found(global Record* records, const uint room) {
  const Found found = {MISS, MISS, 0, records, room};
  return found;
}

INLINE void visit_leaf(SURFACE_PARAMETERS, Ray* ray, const Link link, Found* found TEAM_PARAMETER) {
  const uint end = leaf_slot(link) + leaf_size(link);
  ROLLED
  for (uint slot = leaf_slot(link); slot < end; ++slot) {
    const Triangle triangle = load_triangle(SURFACE_ARGUMENTS, slot);
    const Crossing crossing = cross_triangle(&ray->line, triangle.a, triangle.b, triangle.c);
    if (!in_range(ray, crossing)) continue;
#if PURPOSE == CLOSEST
    if (crossing.t < ray->t_max || triangle.number < found->number) {
      end_ray_at(ray, crossing.t);
      found->slot = slot;
      found->number = triangle.number;
#if TEAM
      atomic_min(&team->t, ordered_bits(crossing.t));
#endif
    }
#else
#if TEAM
    const uint place = atomic_inc(&team->count);
#else
    const uint place = found->count++;
#endif
    if (PURPOSE == ANY) return;
    const Record record = {crossing.t, crossing.weighed == INTERIOR ? slot : slot | ON_BORDER};
    if (place < found->room) found->records[place] = record;
#endif
  }
}

// Puts the nearer of two children first.
#define ORDER_CHILDREN(i, j)                      \
  {                                               \
    const bool swap = depths.j < depths.i;        \
    const Link nearer = swap ? links.j : links.i; \
    const float depth = fmin(depths.i, depths.j); \
    links.j = swap ? links.i : links.j;           \
    depths.j = fmax(depths.i, depths.j);          \
    links.i = nearer;                             \
    depths.i = depth;                             \
  }
#define SORT_CHILDREN  \
  ORDER_CHILDREN(x, y) \
  ORDER_CHILDREN(z, w) ORDER_CHILDREN(x, z) ORDER_CHILDREN(y, w) ORDER_CHILDREN(y, z)

#if !TEAM

typedef struct __attribute__((aligned(8))) {
  Link link;
#if PURPOSE == CLOSEST
  float depth;
#endif
} Waiting;

// No surface has this link, and every surface takes it for a leaf.
#define WALK_DONE ((Link)-1)

INLINE Link pop(const Waiting* stack, uint* size, const Ray* ray) {
  while (*size != 0) {
    const Waiting top = stack[--*size];
#if PURPOSE == CLOSEST
    if (top.depth > ray->far) continue;
#endif
    return top.link;
  }
  return WALK_DONE;
}

#if PURPOSE == CLOSEST
#define PUSH(k)                                  \
  if (depths.k < INFINITY) {                     \
    const Waiting waiting = {links.k, depths.k}; \
    stack[size++] = waiting;                     \
  }
#else
#define PUSH(k) \
  if (depths.k < INFINITY) stack[size++].link = links.k;
#endif

// Nodes until a leaf, then the leaf, so that neighbouring work-items test triangles together
// ("while-while" of Aila and Laine 2009).
INLINE void walk(SURFACE_PARAMETERS, const bool casting, Ray* ray, Found* found) {
  Waiting stack[STACK_SIZE];
  uint size = 0;
  Link link = casting ? SURFACE_ROOT : WALK_DONE;
  while (link != WALK_DONE) {
    while (leaf_size(link) == 0) {
      Links links;
      float4 depths = open_node(SURFACE_ARGUMENTS, ray, link, &links);
#if PURPOSE != LIST
      SORT_CHILDREN
#endif
      PUSH(w)
      PUSH(z)
      PUSH(y)
      link = depths.x < INFINITY ? links.x : pop(stack, &size, ray);
    }
    if (link == WALK_DONE) return;
    visit_leaf(SURFACE_ARGUMENTS, ray, link, found);
    if (PURPOSE == ANY && found->count != 0) return;
    link = pop(stack, &size, ray);
  }
}

#else

// In each step every work-item takes one link from the top of the shared stack. As the stack fills
// fewer do, down to one: that is a depth-first search, which needs STACK_SIZE more at most.
// Afterwards, all have the count; for CLOSEST, the one that found the best hit has its slot.
//
// No barrier is conditional, and loops with barriers test at their end: PoCL miscompiles others.
INLINE void walk(SURFACE_PARAMETERS, const bool casting, Ray* ray, Found* found, local Team* team) {
  const uint me = get_local_id(0);
  uint size = casting ? 1 : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me == 0) {
    team->stack[0] = SURFACE_ROOT;
    team->count = 0;
    team->t = ordered_bits(INFINITY);
    team->number = MISS;
  }
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int free = (int)(TEAM_STACK - STACK_SIZE) - (int)size;
    const uint taken = min(size, (uint)clamp(free / 3, 1, GROUP_SIZE));
    const Link link = team->stack[me < taken ? size - 1 - me : 0];
    if (me == 0) team->size = size - taken;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < taken && leaf_size(link) == 0) {
      Links links;
      float4 depths = open_node(SURFACE_ARGUMENTS, ray, link, &links);
#if PURPOSE != LIST
      SORT_CHILDREN
#endif
      const int4 entered = depths < INFINITY;
      const int count = -(entered.x + entered.y + entered.z + entered.w);
      uint place = count != 0 ? atomic_add(&team->size, count) : 0;
      if (entered.w) team->stack[place++] = links.w;
      if (entered.z) team->stack[place++] = links.z;
      if (entered.y) team->stack[place++] = links.y;
      if (entered.x) team->stack[place] = links.x;
    } else if (me < taken) {
      visit_leaf(SURFACE_ARGUMENTS, ray, link, found, team);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    size = PURPOSE == ANY && team->count != 0 ? 0 : team->size;
    if (PURPOSE == CLOSEST && ordered_value(team->t) < ray->t_max) {
      end_ray_at(ray, ordered_value(team->t));
      found->slot = found->number = MISS;
    }
  } while (size != 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  found->count = team->count;
#if PURPOSE == CLOSEST
  atomic_min(&team->number, found->number);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (found->number != team->number) found->slot = MISS;
  found->number = team->number;
#endif
}

#endif
