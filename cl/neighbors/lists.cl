// Neighbour lists of any length, in two passes: count each, then fill a space of that size.
#include "neighbors/key.h"
#include "neighbors/traversal.h"
#include "primitives/lists.h"

// Counts each query's neighbours, up to `most`. A subtree wholly within the radius is counted
// without being entered. `longest`, unless null, gets the largest count above FIRST_RUN.
kernel void count_neighbors(RANGE, SEARCH_PARAMETERS, global const uint4* restrict sizes,
                            const uint most, SPAN(uint, counts), global uint* longest) {
  FOR_EACH_ITEM (place) {
    const Query query = QUERY(shuffled(range_order, place));
    const uint reach = KEY_SQUARE(query.limit);
    const uint own = query.position != MISS;
    uint stack[STACK_SIZE];
    stack[0] = 0;
    uint depth = query.limit != 0 && most != 0;
    uint count = 0;
    while (depth != 0 && count < most + own) {
      const uint link = stack[--depth];
      if (LEAF_SIZE(link) != 0) {
        for (uint j = 0; j < LEAF_SIZE(link); ++j) {
          count += square_to_point(query.at, points[LINK_TARGET(link) + j]) <= reach;
        }
        continue;
      }
      const uint4 size = sizes[link];
      const uint4 links = nodes[link].children;
      const uint4 near = least_squares(query.at, nodes + link);
      const uint4 far = greatest_squares(query.at, nodes + link);
#define TALLY(c)                               \
  if (far.c <= reach) {                        \
    count += size.c;                           \
  } else if (near.c <= reach && size.c != 0) { \
    stack[depth++] = links.c;                  \
  }
      TALLY(x) TALLY(y) TALLY(z) TALLY(w)
    }
    count = min(sub_sat(count, own), most);
    *ITEM(counts, query.row) = count;
    if (longest && count > FIRST_RUN) atomic_max(longest, count);
  }
}

// Puts `key` at `hole` or below it, in a heap whose largest key is first.
INLINE void sift_down(global Key* heap, const uint size, uint hole, const Key key) {
  for (uint child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
    const Key left = heap[child];
    const Key right = heap[min(child + 1, size - 1)];
    if (max(left, right) < key) break;
    heap[hole] = max(left, right);
    hole = child + (right > left);
  }
  heap[hole] = key;
}

// Writes each list's keys, in no order.
// Only a list of `k` can have been cut short: once full, it becomes a heap of the nearest so far.
kernel void collect_neighbors(RANGE, SEARCH_PARAMETERS, LISTS, const uint k,
                              global Key* restrict keys) {
  FOR_EACH_ITEM (place) {
    const Query query = QUERY(shuffled(range_order, place));
    const uint start = list_start(THE_LISTS, query.row);
    const uint room = list_start(THE_LISTS, query.row + 1) - start;
    global Key* list = keys + start;
    const Stretch none = {0, 0};
    Key bound = query.limit;
    uint size = 0;
    START_TRAVERSAL(traversal, query);
    while ((size < room || room == k) && traversal.depth != 0) {
      queue_leaves(&traversal, nodes, lowest, query.at, bound);
      for (Stretch leaf; take_leaf(&traversal, bound, none, &leaf);) {
        for (uint position = leaf.first; position < leaf.first + leaf.size; ++position) {
          const Key key = upsample(square_to_point(query.at, points[position]), numbers[position]);
          if (key >= bound || position == query.position) continue;
          if (size == room) {
            sift_down(list, size, 0, key);
          } else {
            list[size++] = key;
            if (size != k) continue;
            for (uint hole = size / 2; hole-- != 0;) sift_down(list, size, hole, list[hole]);
          }
          bound = list[0];
        }
      }
    }
  }
}
