// A CPU's traversal of wide trees. One work-item casts a tile of rays, FLIGHTS of them at a time.
//
// A lone ray would wait for memory and mispredict a branch at nearly every step. So the rays go in
// rounds: each picks its next link and prefetches it, and then each kind of link has a loop over
// the rays that are at one. The common steps have no branches, and the core overlaps them.
//
// The including file defines QUERY_PARAMETERS, a Query with a member `ray`, END_OF_LINKS, and
// start_query(), visit_loaded() and finish_query() as for assembly/traversal.h.
#pragma once

#include "rays/wide_tests.h"

#ifndef FETCH
#define FETCH 2
#endif
#ifndef HINT
#define HINT 3
#endif
#ifndef FLIGHTS
#define FLIGHTS 32
#endif

// The kinds of link that are in no node.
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

typedef struct {
  Query query;
  Aim aim;
  global const Row* rows;  // The buffer of the tree that the ray is in.
  Children* top;           // Of its stack.
  Link link;
  uint sifted;
} Flight;

// The stacks are interleaved, which spreads them over the cache's sets.
#define WIDE_STACK (MOST_LEVELS + 4)

#define TARGET(type, flight) ((global const type*)((flight)->rows + LINK_TARGET((flight)->link)))

// Runs a statement for the `flight` and the `bit` of each ray of a set.
#define FOR_EACH_FLIGHT(set)                                                           \
  for (uint left = (set), bit;                                                         \
       bit = left & -left, flight = flights + popcount(~left & (left - 1)), left != 0; \
       left &= left - 1)

INLINE void push_mark(Flight* flight, const uint kind) {
  flight->top += FLIGHTS;
  flight->top->keys = LANE_NUMBERS == 0 ? 0 : (Ints)NO_KEY;
  flight->top->links.of_lane[0] = kind << LINK_BITS;
}

INLINE void push_children(Flight* flight, const Row links, const WideDepths depths,
                          const uint end) {
  const Ints entered = (depths.near <= depths.far) & (links < end);
  Children* above = flight->top + FLIGHTS;
  above->keys = entered ? (AS_INTS(depths.near) & -LANES) | LANE_NUMBERS : NO_KEY;
  above->links.row = links;
  flight->top += FLIGHTS * (lane_bits(entered) != 0);
}

// Takes the nearest child off the stack.
INLINE Link next_link(Flight* flight) {
  Children* top = flight->top;
  const int deepest = max(as_int(flight->query.ray.far), 0) | (LANES - 1);
  const Ints keys = top->keys;
  const int key = least_lane(keys);
  const uint wanted = lane_bits(keys <= deepest);
  top->keys = keys == key ? NO_KEY : keys;
  flight->top -= FLIGHTS * ((wanted & (wanted - 1)) == 0);
  const Link link = top->links.of_lane[key & (LANES - 1)];
  return PURPOSE != CLOSEST || wanted != 0 ? link : PASSED_KIND << LINK_BITS;
}

INLINE void fetch_rows(const Flight* flight, const uint first, const uint end) {
#if defined(__x86_64__) || defined(__aarch64__)
#pragma unroll
  for (uint at = first; at < end; at += 64) {
    __builtin_prefetch((const void*)((size_t)TARGET(Row, flight) + at), 0, HINT);
  }
#endif
}

// Returns the root's kind.
INLINE uint enter_tree(Flight* flight, global const Row* rows, const uint tree) {
  const WideRoot root = ((global const WideRoot*)rows)[tree];
  flight->rows = rows;
  flight->aim = aim_at_tree(&flight->query.ray, root);
  flight->link = root.link;
  return KIND_OF(root.link);
}

// `parts` is for an assembly. A tile has `tile_size` of the `count` rays.
#define WIDE_PARAMETERS                                                                     \
  global const Row *restrict outer, global const Row *restrict parts, const uint tile_size, \
      const uint count

INLINE void cast_tile(RANGE, QUERY_PARAMETERS, WIDE_PARAMETERS) {
  Flight flights[FLIGHTS];
  Children stacks[WIDE_STACK * FLIGHTS];
  Flight* flight;
  uint next = shuffled(range_order, TILE) * tile_size;
  const uint end = min(next + tile_size, count);
  uint flying = 0;
  uint at_kind[8] = {0};
  at_kind[DONE_KIND] = MISS >> (32 - FLIGHTS);
  do {
    FOR_EACH_FLIGHT(at_kind[DONE_KIND]) {
      Query* query = &flight->query;
      bool casts = (flying & bit) != 0 && !finish_query(QUERY_ARGUMENTS, query);
      while (!casts && next != end) {
        casts =
            start_query(QUERY_ARGUMENTS, next++, query) || !finish_query(QUERY_ARGUMENTS, query);
      }
      flying = casts ? flying | bit : flying & ~bit;
      if (!casts) continue;
      flight->top = stacks + (flight - flights);
      push_mark(flight, DONE_KIND);
      at_kind[enter_tree(flight, outer, 0)] |= bit;
    }
#ifdef INSTANCE_LINK
    FOR_EACH_FLIGHT(at_kind[LEAVE_KIND]) {
      leave_instance(QUERY_ARGUMENTS, &flight->query);
      enter_tree(flight, outer, 0);
    }
    FOR_EACH_FLIGHT(at_kind[INSTANCE_KIND]) {
      const uint instance = LINK_TARGET(flight->link);
      Query* query = &flight->query;
      if ((instances[instance].mask & mask) == 0) continue;
      if (!enter_instance(QUERY_ARGUMENTS, query, instance)) continue;
      query->level.instance = instance;
      query->level.place = instances[instance].place;
      push_mark(flight, LEAVE_KIND);
      at_kind[enter_tree(flight, parts, instances[instance].part)] |= bit;
    }
#endif
    FOR_EACH_FLIGHT(at_kind[ALIGNED_KIND]) {
      global const AlignedRows* node = TARGET(AlignedRows, flight);
      push_children(flight, node->links, aligned_depths(&flight->query.ray, &flight->aim, node),
                    END_OF_LINKS);
    }
    FOR_EACH_FLIGHT(at_kind[ORIENTED_KIND]) {
      global const OrientedRows* node = TARGET(OrientedRows, flight);
      push_children(flight, node->links, oriented_depths(&flight->query.ray, node), END_OF_LINKS);
    }
    uint doubtful = 0;
    FOR_EACH_FLIGHT(at_kind[PACK_KIND]) {
      flight->sifted = sift_pack(&flight->query.ray.line, &flight->aim, TARGET(Pack, flight));
      doubtful |= flight->sifted != 0 ? bit : 0;
    }
    FOR_EACH_FLIGHT(doubtful) {
      uint lanes = flight->sifted;
      do {
        global const uint* lane = TARGET(uint, flight) + popcount(~lanes & (lanes - 1));
        if (!visit_loaded(QUERY_ARGUMENTS, &flight->query, triangle_in_lane(lane), *lane)) {
          flight->top = stacks + (flight - flights);
          push_mark(flight, DONE_KIND);
          break;
        }
      } while ((lanes &= lanes - 1) != 0);
    }
    for (uint kind = 0; kind < 8; ++kind) at_kind[kind] = 0;
    FOR_EACH_FLIGHT(flying) {
      flight->link = next_link(flight);
      at_kind[KIND_OF(flight->link)] |= bit;
#if FETCH == 1
      fetch_rows(flight, 0, sizeof(AlignedRows));
#elif FETCH == 2
      fetch_rows(flight, 0, sizeof(Pack));
#endif
    }
#if FETCH == 5
    FOR_EACH_FLIGHT(at_kind[ALIGNED_KIND]) fetch_rows(flight, 0, sizeof(AlignedRows));
#endif
#if FETCH >= 4
    FOR_EACH_FLIGHT(at_kind[ORIENTED_KIND]) fetch_rows(flight, 0, sizeof(OrientedRows));
#endif
#if FETCH >= 3
    FOR_EACH_FLIGHT(at_kind[PACK_KIND]) fetch_rows(flight, 0, sizeof(Pack));
#endif
  } while (flying != 0);
}
