// Stores points in Z-order, and fits the nodes of tree/point_node.h over them.
#include "tree/point_node.h"

// A point that is not finite becomes NaN, so that no distance to it passes a test.
kernel void order_points(RANGE, SPAN(const float, given), global const uint* restrict order,
                         global Point* restrict points, global uint* restrict numbers) {
  FOR_EACH_ITEM (i) {
    const uint number = order[i];
    const Point point = load_point(ITEM(given, number));
    points[i] = all(isfinite(point)) ? point : (Point)NAN;
    numbers[i] = number;
  }
}

#define FOLD(with, lanes) with(with((lanes).x, (lanes).y), with((lanes).z, (lanes).w))
#define LANE(type, vector) ((global type*)&(vector))[lane]

// An item is one child of the level that begins at node `start`; the level below is done. `sizes`
// gets the number of finite points below each child.
kernel void fit_points(RANGE, const uint start, global const Node* restrict linked,
                       global const Point* restrict points, global const uint* restrict numbers,
                       global PointNode* nodes, global uint4* lowest, global uint4* sizes) {
  FOR_EACH_ITEM (i) {
    const uint index = start + i / 4;
    const uint lane = i % 4;
    const uint link = LANE(const uint, linked[index].children);
    const uint target = LINK_TARGET(link);
    Point low = INFINITY;
    Point high = -INFINITY;
    uint least = MISS;
    uint size = 0;
    if (LEAF_SIZE(link) == 0) {
#define MERGE(k)                               \
  low.s##k = FOLD(fmin, nodes[target].low[k]); \
  high.s##k = FOLD(fmax, nodes[target].high[k]);
      EACH_AXIS(MERGE)
      least = FOLD(min, lowest[target]);
      size = FOLD(add_sat, sizes[target]);
    } else if (link != NO_CHILD) {
      for (uint position = target; position < target + LEAF_SIZE(link); ++position) {
        const Point point = points[position];
        if (isnan(point.x)) continue;
        low = fmin(low, point);
        high = fmax(high, point);
        least = min(least, numbers[position]);
        ++size;
      }
    }
#define STORE(k)                               \
  LANE(float, nodes[index].low[k]) = low.s##k; \
  LANE(float, nodes[index].high[k]) = high.s##k;
    EACH_AXIS(STORE)
    LANE(uint, lowest[index]) = least;
    LANE(uint, nodes[index].children) = link;
    LANE(uint, sizes[index]) = size;
  }
}
