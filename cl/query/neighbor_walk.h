// What the searches of a point set share: their queries, the order of neighbours, and the walk.
#pragma once

#include "query/neighbor_key.h"
#include "tree/point_node.h"

// As QuerySource in lib/query/query_batch.hpp.
#define SEPARATE 0
#define BY_NUMBER 1
#define IN_Z_ORDER 2

// Work-item i takes entry i of `schedule`, if there is one: the row of a separate query, or the
// position of one of the set's points. Row 0 is query number `first`.
#define SEARCH_PARAMETERS                                                                   \
  global const PointNode *restrict nodes, global const Point *restrict points,              \
      global const uint *restrict numbers, const uint source, const uint first,             \
      global const uint *restrict schedule, SPAN(const float, queries), const float radius, \
      SPAN(const float, radii)
#define QUERY(i)                                                                                 \
  load_query(nodes, points, numbers, source, first, schedule, queries, queries_at, queries_step, \
             radius, radii, radii_at, radii_step, i)

typedef struct {
  Point at;
  uint row;
  uint position;  // Its own among the points, or MISS.
  Key limit;      // Neighbours are below it. It is 0 for a query that is not finite.
} Query;

INLINE Query load_query(SEARCH_PARAMETERS, const uint i) {
  Query query;
  const uint entry = schedule ? schedule[i] : source == IN_Z_ORDER ? first + i : i;
  if (source == SEPARATE) {
    query.at = load_point(ITEM(queries, entry));
    query.row = entry;
    query.position = MISS;
  } else {
    query.at = points[entry];
    query.row = (source == IN_Z_ORDER ? entry : numbers[entry]) - first;
    query.position = entry;
  }
  const float reach = radii ? *ITEM(radii, query.row) : radius;
  query.limit = all(isfinite(query.at)) ? upsample(as_uint(reach * reach), MISS) : 0;
  return query;
}

// The one formula for a squared length, given the component along each axis.
#if DIMENSIONS == 2
#define SQUARE(ALONG) fma(ALONG(1), ALONG(1), ALONG(0) * ALONG(0))
#else
#define SQUARE(ALONG) fma(ALONG(2), ALONG(2), fma(ALONG(1), ALONG(1), ALONG(0) * ALONG(0)))
#endif

INLINE uint square_to_point(const Point at, const Point point) {
  const Point step = point - at;
#define STEP(k) step.s##k
  return as_uint(SQUARE(STEP));
}

// The largest of 0, a and b. Integers order floats rightly unless both are negative.
INLINE float4 largest_gap(const float4 a, const float4 b) {
  return as_float4(max(max(as_int4(a), as_int4(b)), (int4)0));
}

// No point of a child is nearer, and none is farther.
INLINE uint4 least_squares(const Point at, global const PointNode* node) {
#define NEAR_GAP(k) largest_gap(node->low[k] - at.s##k, at.s##k - node->high[k])
  return as_uint4(SQUARE(NEAR_GAP));
}
INLINE uint4 greatest_squares(const Point at, global const PointNode* node) {
#define FAR_GAP(k) largest_gap(node->high[k] - at.s##k, at.s##k - node->low[k])
  return as_uint4(SQUARE(FAR_GAP));
}

// Subtrees that wait, each as its least squared distance and its link. A walk starts at the root.
#define START_WALK(stack, depth, query) \
  uint2 stack[STACK_SIZE];              \
  stack[0] = 0;                         \
  uint depth = query.limit != 0

// Of a node's children that may hold a key below `bound`, returns the most promising and stacks
// the others.
INLINE uint enter(global const PointNode* node, const Point at, const Key bound, uint2* stack,
                  uint* depth) {
  const uint4 squares = least_squares(at, node);
  const uint4 least = node->least;
  const uint4 links = node->children;
  Key best = upsample(squares.w, least.w);
  uint link = links.w;
#define WEIGH(c)                                                               \
  {                                                                            \
    const Key key = upsample(squares.c, least.c);                              \
    const bool better = key < best;                                            \
    const Key other = better ? best : key;                                     \
    if (other < bound) {                                                       \
      stack[(*depth)++] = (uint2)(KEY_SQUARE(other), better ? link : links.c); \
    }                                                                          \
    best = better ? key : best;                                                \
    link = better ? links.c : link;                                            \
  }
  WEIGH(z) WEIGH(y) WEIGH(x) return best < bound ? link : NO_CHILD;
}

// Positions `first` to `first + size - 1`.
typedef struct {
  uint first;
  uint size;
} Stretch;

INLINE bool holds(const Stretch stretch, const uint position) {
  return position - stretch.first < stretch.size;
}

// The next leaf that may hold a key below `bound` and is not all `seen`; empty once there is none.
INLINE Stretch next_leaf(global const PointNode* restrict nodes, const Point at, const Key bound,
                         const Stretch seen, uint2* stack, uint* depth) {
  Stretch leaf = {0, 0};
  uint link = NO_CHILD;
  for (;;) {
    while (link == NO_CHILD && *depth != 0) {
      const uint2 waiting = stack[--*depth];
      if (waiting.x <= KEY_SQUARE(bound)) link = waiting.y;
    }
    if (link == NO_CHILD) break;
    if (LEAF_SIZE(link) == 0) link = enter(nodes + link, at, bound, stack, depth);
    if (link == NO_CHILD || LEAF_SIZE(link) == 0) continue;
    const uint first = LINK_TARGET(link);
    if (!holds(seen, first) || !holds(seen, first + LEAF_SIZE(link) - 1)) {
      leaf.first = first;
      leaf.size = LEAF_SIZE(link);
      break;
    }
    link = NO_CHILD;
  }
  return leaf;
}
