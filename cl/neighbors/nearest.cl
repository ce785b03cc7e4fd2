// Up to SLOTS nearest neighbours, kept in order in registers.
#include "neighbors/traversal.h"

// How many points on each side of a query, in Z-order, are read to get its first distance bound.
#define EACH_SIDE (SLOTS * (2 * DIMENSIONS - 1) / 2)

#define EACH_SLOT(j) _Pragma("unroll") for (uint j = 0; j < SLOTS; ++j)

// Keys sort the same when read as non-negative doubles, which some devices compare faster. fabs()
// clears the sign bit that a NaN distance may have set.
#if DEVICE_QUICK_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define BELOW(key, other) (fabs(as_double(key)) < as_double(other))
#else
#define BELOW(key, other) ((key) < (other))
#endif

// Inserts `key` into the sorted `best` and drops the largest, which may be `key` itself.
INLINE void insert(Key* best, const Key key) {
  bool moves = BELOW(key, best[SLOTS - 1]);
#pragma unroll
  for (uint j = SLOTS - 1; j != 0; --j) {
    const bool next_moves = BELOW(key, best[j - 1]);
    if (moves) best[j] = next_moves ? best[j - 1] : key;
    moves = next_moves;
  }
  if (moves) best[0] = key;
}

// A position in Z-order near `at`: the middle of the leaf reached by always taking the nearest
// child.
INLINE uint position_near(global const PointNode* restrict nodes, const Point at) {
  uint link = 0;
  while (LEAF_SIZE(link) == 0) {
    const uint4 squares = least_squares(at, nodes + link);
    const uint4 links = nodes[link].children;
    const uint least = min(min(squares.x, squares.y), min(squares.z, squares.w));
    link = squares.x == least   ? links.x
           : squares.y == least ? links.y
           : squares.z == least ? links.z
                                : links.w;
  }
  // A query that is not finite may end at NO_CHILD. Any position will do for it.
  return LINK_TARGET(link) + LEAF_SIZE(link) / 2;
}

// Returns a bit for each unseen point of the leaf within `bound`. Marking before inserting lets
// work-items in lockstep insert together, whichever points each has marked. Points are read in
// fours, for which their array has room to spare.
INLINE uint mark_leaf(global const Point* restrict points, const Point at, const Stretch leaf,
                      const Stretch seen, const Key bound) {
  uint marks = 0;
  global const Point* four = points + leaf.first;
  ROLLED
  for (uint j = 0; j < leaf.size; j += 4, four += 4) {
#define MARK(k) (square_to_point(at, four[k]) <= KEY_SQUARE(bound) ? 1u << k : 0)
    marks |= (MARK(0) | MARK(1) | MARK(2) | MARK(3)) << j;
  }
#define BITS_BEFORE(position) ((1u << min(sub_sat(position, leaf.first), leaf.size)) - 1)
  const uint after = ((1u << leaf.size) - 1) & ~BITS_BEFORE(seen.first + seen.size);
  return marks & (BITS_BEFORE(seen.first) | after);
}

INLINE Key take_marked(global const Point* restrict points, global const uint* restrict numbers,
                       const Point at, const Stretch leaf, uint* marks) {
  const uint j = 31 - clz(*marks);
  *marks ^= 1u << j;
  return upsample(square_to_point(at, points[leaf.first + j]), numbers[leaf.first + j]);
}

// Each row of `records` has SLOTS keys, of which the last `k` are the answer. Those before are 0,
// which nothing displaces, so the last slot is the bound for any k. `counts` may be null.
kernel void find_nearest(RANGE, SEARCH_PARAMETERS, const uint point_count, const uint k,
                         global ulong2* restrict records, global uint* restrict counts) {
  FOR_EACH_ITEM (place) {
    const Query query = QUERY(shuffled(range_order, place));
    Key best[SLOTS];
    EACH_SLOT(j) best[j] = j + k < SLOTS ? 0 : query.limit;

    // Start with the points next to the query in Z-order. They are most of the answer, and all
    // work-items read them in lockstep.
    const bool own = query.position != MISS;
    const uint centre = own ? query.position : position_near(nodes, query.at);
    Stretch seen;
    seen.size = min(2u * EACH_SIDE + own, point_count);
    seen.first = min(sub_sat(centre, (uint)EACH_SIDE), point_count - seen.size);
    global const Point* point = points + seen.first;
    global const uint* number = numbers + seen.first;
    for (uint j = 0; j < seen.size; ++j, ++point, ++number) {
      const uint square = square_to_point(query.at, *point);
      insert(best, upsample(j == query.position - seen.first ? MISS : square, *number));
    }

    START_TRAVERSAL(traversal, query);
#if SLOTS > 16 && !DEVICE_CPU && !DEVICE_NVIDIA
    // The same steps with `best` in one loop only. AMD's compiler keeps a copy of it for each loop
    // that changes it, and so many slots would then spill.
    Stretch leaf = {0, 0};
    uint marks = 0;
    bool more = true;
    do {
      const Key bound = best[SLOTS - 1];
      while (marks == 0 && more) {
        if (take_leaf(&traversal, bound, seen, &leaf)) {
          marks = mark_leaf(points, query.at, leaf, seen, bound);
        } else if (traversal.depth != 0) {
          queue_leaves(&traversal, nodes, lowest, query.at, bound);
        } else {
          more = false;
        }
      }
      insert(best, more ? take_marked(points, numbers, query.at, leaf, &marks) : bound);
    } while (more);
#else
    while (traversal.depth != 0) {
      queue_leaves(&traversal, nodes, lowest, query.at, best[SLOTS - 1]);
      for (Stretch leaf; take_leaf(&traversal, best[SLOTS - 1], seen, &leaf);) {
        uint marks = mark_leaf(points, query.at, leaf, seen, best[SLOTS - 1]);
        while (marks != 0) insert(best, take_marked(points, numbers, query.at, leaf, &marks));
      }
    }
#endif

    global ulong2* record = records + (ulong)query.row * (SLOTS / 2);
    EACH_SLOT(j) if (j % 2 == 0) record[j / 2] = (ulong2)(best[j], best[j | 1]);
    if (counts) {
      uint count = k;
      EACH_SLOT(j) count -= j + k >= SLOTS && best[j] == query.limit;
      counts[query.row] = count;
    }
  }
}
