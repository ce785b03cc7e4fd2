// Which cells of a run meet a triangle, exactly. The including file defines a Query with a member
// `Cells cells`, and the height of the border below cell k of its run:
//
//   real border_below(QUERY_PARAMETERS, const Query*, uint k)
#pragma once

// turn_around(), with a call only where rounding leaves it in doubt.
INLINE int exact_turn(const Point p, const Point a, const Point b) {
  const int turn = sure_turn(p, a, b);
  return turn != 0 ? turn : turn_along(2, p, a, b);
}

// Whether a closed box meets a finite triangle whose own box it meets. They do unless an edge parts
// them as seen along an axis, or the triangle's plane does (Schwarz and Seidel 2010). A triangle
// that is seen edge-on has edges both ways along its line, so one with no area needs no other test.
OUT_OF_LINE bool box_meets(Point low, Point high, Triangle t) {
  low = into_box(low, t.a, t.b, t.c);
  high = into_box(high, t.a, t.b, t.c);
  if (same_point(into_box(t.a, low, high, high), t.a)) return true;
  Point front = low;  // The corners that lie furthest along the normal, and against it.
  Point back = low;
  ROLLED
  for (int axis = 0; axis < 3; ++axis) {
    const bool up = exact_turn(t.a, t.b, t.c) >= 0;
    ROLLED
    for (int k = 0; k < 3; ++k, t = rolled(t)) {
      const Point inmost = point_of((t.a.y > t.b.y) == up ? high.x : low.x,
                                    (t.b.x > t.a.x) == up ? high.y : low.y, 0);
      if (exact_turn(inmost, t.a, t.b) == (up ? -1 : 1)) return false;
    }
    front = point_of(front.y, up ? high.z : low.z, front.x);
    back = point_of(back.y, up ? low.z : high.z, back.x);
    low = rotate_axes(low, 0);
    high = rotate_axes(high, 0);
    t = seen_along(0, t);
  }
  return side_of(front, t.a, t.b, t.c) * side_of(back, t.a, t.b, t.c) <= 0;
}

// Marks the cells that the triangle meets, and returns whether any is left. They are consecutive,
// so bisection finds the first and the last.
INLINE bool mark_cells(QUERY_PARAMETERS, Query* query, const Triangle t) {
  Cells* cells = &query->cells;
  if (!boxes_meet(triangle_from(cells->low, cells->high, cells->high), t)) return true;
#define BORDER(k) border_below(QUERY_ARGUMENTS, query, k)
#define CELLS_MEET(first, end)                                   \
  box_meets(point_of(cells->low.x, cells->low.y, BORDER(first)), \
            point_of(cells->high.x, cells->high.y, BORDER(end)), t)
  uint first = 0;
  RAISE_UNTIL(first, cells->run.length, BORDER(k + 1) >= lowest_of(t.a, t.b, t.c).z);
  uint end = first;
  RAISE_UNTIL(end, cells->run.length, BORDER(k) > highest_of(t.a, t.b, t.c).z);
  const ulong reached = bits_below(end) & ~bits_below(first);
  ulong unmarked = reached & ~cells->met;
  if (unmarked == 0 || !CELLS_MEET(first, end)) return true;
  const bool all_unmarked = unmarked == reached;
  // Slivers side by side meet the same cells, so only each stretch of unmarked ones is searched.
  for (; unmarked != 0; unmarked &= ~bits_below(end)) {
    first = lowest_bit(unmarked);
    end = lowest_bit(~(unmarked | bits_below(first)));
    if (!all_unmarked && !CELLS_MEET(first, end)) continue;
    RAISE_UNTIL(first, end - 1, CELLS_MEET(first, k + 1));
    uint after = first + 1;
    RAISE_UNTIL(after, end, !CELLS_MEET(k, end));
    cells->met |= bits_below(after) & ~bits_below(first);
  }
  return cells->met != bits_below(cells->run.length);
}
