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

// Whether the box lies on one side of the plane, beyond any doubt from rounding.
INLINE bool surely_clears(const Plane plane, const Point low, const Point high) {
  const Point n = plane.normal;
  const Point p = minus(low, plane.corner);
  const Point q = minus(high, plane.corner);
  const Point front = point_of(n.x > 0 ? q.x : p.x, n.y > 0 ? q.y : p.y, n.z > 0 ? q.z : p.z);
  const Point back = point_of(n.x > 0 ? p.x : q.x, n.y > 0 ? p.y : q.y, n.z > 0 ? p.z : q.z);
  const real error =
      dot_product(plane.doubt, plus_times(sizes_of(p), 1, sizes_of(q))) + 4 * REAL_MIN;
  return sure_sign(dot_product(n, back), error) > 0 || sure_sign(dot_product(n, front), error) < 0;
}

// Whether the triangle meets a cell from `first` to before `end`, all of which meet its box.
INLINE bool cells_meet(QUERY_PARAMETERS, const Query* query, const Triangle t, const uint first,
                       const uint end) {
  const Cells* cells = &query->cells;
  const Point low =
      point_of(cells->low.x, cells->low.y, border_below(QUERY_ARGUMENTS, query, first));
  const Point high =
      point_of(cells->high.x, cells->high.y, border_below(QUERY_ARGUMENTS, query, end));
  return !surely_clears(plane_of(t), low, high) && box_meets(low, high, t);
}

// Marks the cells that the triangle meets, and returns whether any is left. Those cells are
// consecutive, so bisection finds the first and the last. Slivers side by side meet the same cells,
// so only the stretches of unmarked ones are searched.
INLINE bool mark_cells(QUERY_PARAMETERS, Query* query, const Triangle t) {
  Cells* cells = &query->cells;
  if (!boxes_meet(triangle_from(cells->low, cells->high, cells->high), t)) return true;
  const real bottom = lowest_of(t.a, t.b, t.c).z;
  const real ceiling = highest_of(t.a, t.b, t.c).z;
  uint first = 0;
  RAISE_UNTIL(first, cells->run.length, border_below(QUERY_ARGUMENTS, query, k + 1) >= bottom);
  uint end = first;
  RAISE_UNTIL(end, cells->run.length, border_below(QUERY_ARGUMENTS, query, k) > ceiling);
  ulong unmarked = bits_below(end) & ~bits_below(first) & ~cells->met;
  for (; unmarked != 0; unmarked &= ~bits_below(end)) {
    first = lowest_bit(unmarked);
    end = lowest_bit(~(unmarked | bits_below(first)));
    if (!cells_meet(QUERY_ARGUMENTS, query, t, first, end)) continue;
    RAISE_UNTIL(first, end - 1, cells_meet(QUERY_ARGUMENTS, query, t, first, k + 1));
    uint after = first + 1;
    RAISE_UNTIL(after, end, !cells_meet(QUERY_ARGUMENTS, query, t, k, end));
    cells->met |= bits_below(after) & ~bits_below(first);
  }
  return cells->met != bits_below(cells->run.length);
}
