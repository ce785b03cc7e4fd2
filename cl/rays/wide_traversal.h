// A CPU's traversal of wide trees. One work-item casts a tile of rays, FLIGHTS of them at a time.
//
// A lone ray would wait for memory and mispredict a branch at nearly every step. So the rays go in
// rounds: each picks its next link and prefetches it, and then each kind of link has a loop over
// the rays that are at one. The common steps have no branches, and the core overlaps them.
//
// The including file defines QUERY_PARAMETERS, a Query with a member `ray`, END_OF_LINKS, and the
// hooks of assembly/rays.cl: start_query(), visit_loaded() and finish_query().
#pragma once

#include "rays/wide_tests.h"

// A set of flights is the bits of a uint.
#define FLIGHTS 32

// The kinds of link besides those of tree/wide_node.h. The last two are as in assembly/level.h.
#define PASSED_KIND 3  // A child that has become too deep.
#define DONE_KIND 4
#define LEAVE_KIND 6
#define INSTANCE_KIND 7

// A node's children that remain to be visited. A key is a depth's bits, with the lane in the
// lowest, or NO_KEY. Negative depths are in no useful order.
typedef struct {
  Ints keys;
  union {
    Row row;
    uint of_lane[LANES];
  } links;
} Children;
#define NO_KEY INT_MAX

// An entry for each level, two marks, and a spare one at either end. The flights' stacks are
// interleaved, which spreads them over the sets of the cache.
#define WIDE_STACK (MOST_LEVELS + 4)

typedef struct {
  Query query;
  Aim aim;
  global const Row* rows;  // The buffer of the tree that the ray is in.
  Children* top;           // Of its stack.
  Link link;
  uint sifted;  // The lanes of a pack that need the triangle test.
} Flight;

#define TARGET(type, flight) ((global const type*)((flight)->rows + LINK_TARGET((flight)->link)))

INLINE uint lowest_bit(const uint bits) { return popcount(~bits & (bits - 1)); }

// Runs a statement for the `flight` and the `bit` of each member of a set.
#define FOR_EACH_FLIGHT(set)                                                                       \
  for (uint left = (set), bit; bit = left & -left, flight = flights + lowest_bit(left), left != 0; \
       left &= left - 1)

INLINE void push_mark(Flight* flight, const uint kind) {
  flight->top += FLIGHTS;
  flight->top->keys = LANE_NUMBERS == 0 ? 0 : (Ints)NO_KEY;
  flight->top->links.of_lane[0] = kind << LINK_BITS;
}

INLINE void clear_flight(Flight* flight, Children* bottom) {
  flight->top = bottom;
  push_mark(flight, DONE_KIND);
}

INLINE void push_children(Flight* flight, const Row links, const WideDepths depths,
                          const uint end) {
  const Ints entered = (depths.near <= depths.far) & (links < end);
  Children* above = flight->top + FLIGHTS;
  above->keys = entered ? (AS_INTS(depths.near) & -LANES) | LANE_NUMBERS : NO_KEY;
  above->links.row = links;
  flight->top += FLIGHTS * (lane_bits(entered) != 0);
}

// Takes the nearest child off the stack, and with the last that is not too deep, its entry.
INLINE Link next_link(Flight* flight) {
  Children* top = flight->top;
  const int deepest = max(as_int(flight->query.ray.far), 0) | (LANES - 1);
  const Ints keys = top->keys;
  const int key = least_lane(keys);
  const uint wanted = lane_bits(keys <= deepest);
  top->keys = keys == key ? NO_KEY : keys;
  flight->top -= FLIGHTS * ((wanted & (wanted - 1)) == 0);
  return wanted != 0 ? top->links.of_lane[key & (LANES - 1)] : PASSED_KIND << LINK_BITS;
}

// As much as a pack takes, whatever the link is: telling them apart costs more than it saves.
INLINE void fetch_target(const Flight* flight) {
#if defined(__x86_64__) || defined(__aarch64__)
#pragma unroll
  for (uint at = 0; at < sizeof(Pack); at += 64) {
    __builtin_prefetch((const void*)((size_t)TARGET(Row, flight) + at));
  }
#endif
}

// Returns the kind of the root.
INLINE uint enter_tree(Flight* flight, global const Row* rows, const uint tree) {
  const WideRoot root = ((global const WideRoot*)rows)[tree];
  flight->rows = rows;
  flight->aim = aim_at_tree(&flight->query.ray, root);
  flight->link = root.link;
  return KIND_OF(root.link);
}

// Returns false if the query ends early.
INLINE bool visit_sifted(QUERY_PARAMETERS, Flight* flight) {
  uint lanes = flight->sifted;
  do {
    global const uint* slot = TARGET(uint, flight) + lowest_bit(lanes);
    if (!visit_loaded(QUERY_ARGUMENTS, &flight->query, triangle_in_lane(slot), *slot)) return false;
    lanes &= lanes - 1;
  } while (lanes != 0);
  return true;
}

// `outer` is a mesh's tree, or that over an assembly's instances. A tile has `tile_size` of the
// `count` rays.
#define WIDE_PARAMETERS                                                                     \
  global const Row *restrict outer, global const Row *restrict parts, const uint tile_size, \
      const uint count
#define WIDE_ARGUMENTS outer, parts, tile_size, count

INLINE void cast_tile(RANGE, QUERY_PARAMETERS, WIDE_PARAMETERS) {
  Flight flights[FLIGHTS];
  Children stacks[WIDE_STACK * FLIGHTS];
  Flight* flight;
  uint next = shuffled(range_order, TILE) * tile_size;
  const uint end = min(next + tile_size, count);
  uint flying = 0;
  uint at_kind[8] = {0};
  at_kind[DONE_KIND] = MISS;
  do {
    FOR_EACH_FLIGHT (at_kind[DONE_KIND]) {
      Query* query = &flight->query;
      bool casts = (flying & bit) != 0 && !finish_query(QUERY_ARGUMENTS, query);
      while (!casts && next != end) {
        casts = start_query(QUERY_ARGUMENTS, next++, query);
        if (!casts) finish_query(QUERY_ARGUMENTS, query);
      }
      flying = casts ? flying | bit : flying & ~bit;
      if (!casts) continue;
      clear_flight(flight, stacks + (flight - flights));
      at_kind[enter_tree(flight, outer, 0)] |= bit;
    }
#ifdef INSTANCE_LINK
    FOR_EACH_FLIGHT (at_kind[LEAVE_KIND]) {
      leave_instance(QUERY_ARGUMENTS, &flight->query);
      enter_tree(flight, outer, 0);
    }
    FOR_EACH_FLIGHT (at_kind[INSTANCE_KIND]) {
      const uint instance = LINK_TARGET(flight->link);
      if ((instances[instance].mask & mask) == 0) continue;
      if (!enter_instance(QUERY_ARGUMENTS, &flight->query, instance)) continue;
      flight->query.level.instance = instance;
      push_mark(flight, LEAVE_KIND);
      at_kind[enter_tree(flight, parts, instances[instance].part)] |= bit;
    }
#endif
    FOR_EACH_FLIGHT (at_kind[ALIGNED_KIND]) {
      global const AlignedRows* node = TARGET(AlignedRows, flight);
      push_children(flight, node->links, aligned_depths(&flight->query.ray, &flight->aim, node),
                    END_OF_LINKS);
    }
    FOR_EACH_FLIGHT (at_kind[ORIENTED_KIND]) {
      global const OrientedRows* node = TARGET(OrientedRows, flight);
      push_children(flight, node->links, oriented_depths(&flight->query.ray, node), END_OF_LINKS);
    }
    uint close = 0;
    FOR_EACH_FLIGHT (at_kind[PACK_KIND]) {
      flight->sifted = sift_pack(&flight->query.ray.line, &flight->aim, TARGET(Pack, flight));
      close |= flight->sifted != 0 ? bit : 0;
    }
    FOR_EACH_FLIGHT (close) {
      if (!visit_sifted(QUERY_ARGUMENTS, flight)) clear_flight(flight, stacks + (flight - flights));
    }
    for (uint kind = 0; kind < 8; ++kind) at_kind[kind] = 0;
    FOR_EACH_FLIGHT (flying) {
      flight->link = next_link(flight);
      at_kind[KIND_OF(flight->link)] |= bit;
      fetch_target(flight);
    }
  } while (flying != 0);
}
