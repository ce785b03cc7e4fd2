// What the searches of a point set share: their queries, the order of neighbours, and the
// traversal.
#pragma once

#include "neighbors/key.h"
#include "tree/point_node.h"

// As QuerySource in lib/neighbors/query_batch.hpp.
#define SEPARATE 0
#define BY_NUMBER 1
#define IN_Z_ORDER 2

// Work-item i takes entry i of `schedule`, if there is one: the row of a separate query, or the
// position of one of the set's points. Row 0 is query number `first`.
#define SEARCH_PARAMETERS                                                                          \
  global const PointNode *restrict nodes, global const uint4 *restrict lowest,                     \
      global const Point *restrict points, global const uint *restrict numbers, const uint source, \
      const uint first, global const uint *restrict schedule, SPAN(const float, queries),          \
      const float radius, SPAN(const float, radii)
#define QUERY(i)                                                                           \
  load_query(nodes, lowest, points, numbers, source, first, schedule, queries, queries_at, \
             queries_step, radius, radii, radii_at, radii_step, i)

typedef struct {
  Point at;
  uint row;
  uint position;  // The query's own position in the set, or MISS.
  Key limit;      // Neighbours' keys are below this. 0 if the query is not finite.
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

// The largest of 0, a and b. Comparing floats as integers is right unless both are negative, and
// then 0 wins anyway.
INLINE float4 largest_gap(const float4 a, const float4 b) {
  return as_float4(max(max(as_int4(a), as_int4(b)), (int4)0));
}

// Lower bounds on the squared distances from `at` to each child's points; greatest_squares() gives
// upper bounds.
INLINE uint4 least_squares(const Point at, global const PointNode* node) {
#define NEAR_GAP(k) largest_gap(node->low[k] - at.s##k, at.s##k - node->high[k])
  return as_uint4(SQUARE(NEAR_GAP));
}
INLINE uint4 greatest_squares(const Point at, global const PointNode* node) {
#define FAR_GAP(k) largest_gap(node->high[k] - at.s##k, at.s##k - node->low[k])
  return as_uint4(SQUARE(FAR_GAP));
}

// Positions `first` to `first + size - 1`.
typedef struct {
  uint first;
  uint size;
} Stretch;

// A traversal alternates between entering nodes until several leaves are queued, and letting its
// caller read those. Work-items in lockstep are then mostly in the same phase, and seldom wait.
#define QUEUE_SIZE 14

// Each entry of `leaves` is a lower bound on the squared distance, and a link. Keeping such bounds
// for the nodes too costs more than it saves.
typedef struct {
  uint* nodes;
  uint2* leaves;
  uint depth;
  uint queued;
  uint taken;
} Traversal;

// The arrays are apart from the struct, so that its numbers can stay in registers. The last level
// has no nodes below it to stack.
#define START_TRAVERSAL(traversal, query) \
  uint waiting_nodes[STACK_SIZE - 3];     \
  uint2 waiting_leaves[QUEUE_SIZE];       \
  waiting_nodes[0] = 0;                   \
  Traversal traversal = {waiting_nodes, waiting_leaves, query.limit != 0, 0, 0}

// Queues a leaf or stacks a node, if it is `wanted`. The nearest node so far is kept off the stack,
// in `*next` (or NO_CHILD), with its `square` in `*nearest`.
INLINE void file_child(Traversal* traversal, const bool wanted, const uint square, const uint link,
                       uint* nearest, uint* next) {
  const bool is_node = wanted & (LEAF_SIZE(link) == 0);
  const bool nearer = is_node & (square <= *nearest);
  if (wanted & !is_node) traversal->leaves[traversal->queued++] = (uint2)(square, link);
  if (is_node & (*next != NO_CHILD)) traversal->nodes[traversal->depth++] = nearer ? *next : link;
  *nearest = nearer ? square : *nearest;
  *next = nearer ? link : *next;
}

// Queues leaves that may hold a key below `bound`. The traversal is over when its `depth` is 0.
INLINE void queue_leaves(Traversal* traversal, global const PointNode* restrict nodes,
                         global const uint4* restrict lowest, const Point at, const Key bound) {
  traversal->queued = traversal->taken = 0;
  uint next = traversal->nodes[--traversal->depth];
  do {
    const uint4 squares = least_squares(at, nodes + next);
    const uint4 links = nodes[next].children;
#define TIES(c) (squares.c == KEY_SQUARE(bound))
    const uint4 least = (TIES(x) | TIES(y) | TIES(z) | TIES(w)) ? lowest[next] : 0;
    uint nearest = MISS;
    next = NO_CHILD;
#define FILE_CHILD(c) \
  file_child(traversal, upsample(squares.c, least.c) < bound, squares.c, links.c, &nearest, &next)
    FILE_CHILD(w);
    FILE_CHILD(z);
    FILE_CHILD(y);
    FILE_CHILD(x);
    if (next == NO_CHILD && traversal->depth != 0) next = traversal->nodes[--traversal->depth];
  } while (next != NO_CHILD && traversal->queued <= QUEUE_SIZE - 4);
  if (next != NO_CHILD) traversal->nodes[traversal->depth++] = next;
}

// Sets `leaf` to the next in the queue that may still hold a key below `bound` and is not all
// `seen`, if there is one.
INLINE bool take_leaf(Traversal* traversal, const Key bound, const Stretch seen, Stretch* leaf) {
  uint link = 0;
  while (link == 0 && traversal->taken < traversal->queued) {
    const uint2 waiting = traversal->leaves[traversal->taken++];
    const uint first = LINK_TARGET(waiting.y);
    const bool unseen =
        (first < seen.first) | (first + LEAF_SIZE(waiting.y) > seen.first + seen.size);
    if ((waiting.x <= KEY_SQUARE(bound)) & unseen) link = waiting.y;
  }
  leaf->first = LINK_TARGET(link);
  leaf->size = LEAF_SIZE(link);
  return link != 0;
}
