// What lies over and under the air just beside a wall that is parallel to the pull.
//
// The wall's shadow is the segment from its corner a, at zero, to b, with the air on its left. A
// place is a share of that segment. The wall is hidden where one place has a ceiling above a floor.
#pragma once

#include "undercuts/shadow.h"

// What a search has found at the place `probe`, and beyond it.
typedef struct {
  real probe;
  real highest_ceiling, lowest_floor;
  real next_ceiling, next_floor;  // The first places where others start.
} Cover;

INLINE Cover cover_at(const real probe) {
  const Cover cover = {probe, -INFINITY, INFINITY, INFINITY, INFINITY};
  return cover;
}

INLINE bool is_hidden(const Cover cover) { return cover.lowest_floor < cover.highest_ceiling; }

// For a cover that is not hidden: the next place that may be, or infinity.
INLINE real next_probe(const Cover cover) {
  return fmax(fmin(cover.next_ceiling, cover.next_floor),
              fmax(cover.highest_ceiling > -INFINITY ? 0 : cover.next_ceiling,
                   cover.lowest_floor < INFINITY ? 0 : cover.next_floor));
}

typedef struct {
  real from, to;
} Places;

// Keeps the places where a linear function is positive, given its values at 0 and 1.
INLINE Places where_positive(Places places, const real first, const real last) {
  if (!(first > 0)) places.from = fmax(places.from, last > 0 ? first / (first - last) : 2);
  if (!(last > 0) && first > 0) places.to = fmin(places.to, first / (first - last));
  return places;
}

INLINE real place_of(const Shadow wall, const Point p) {
  return flat_dot(p, wall.b) / flat_dot(wall.b, wall.b);
}

// Keeps the places whose air is to the left of the edge from p to q. An edge that lies on the wall
// keeps all or none. One that nearly does is taken at the doubt's distance out in the air, so that
// no place falls between two slivers. Any other must be passed by more than the doubt.
INLINE Places within_edge(const Places places, const Shadow wall, const Point p, const Point q,
                          const Point doubt) {
  const Point edge = minus(q, p);
  const real way = flat_dot(edge, wall.b);
  if (fmax(fabs(left_of(wall.b, p)), fabs(left_of(wall.b, q))) <= slack_across(wall.b, doubt)) {
    return where_positive(places, way, way);
  }
  const real slack = slack_across(edge, doubt);
  const real first = left_of(edge, minus(wall.a, p));
  const real last = left_of(edge, minus(wall.b, p));
  const real least = way > 0 && fabs(first - last) <= 8 * slack ? -slack : slack;
  return where_positive(places, first - least, last - least);
}

// Keeps the places where the line from the height `first` to `last` is above the wall's lower
// edges, if `way` is 1, or below its upper ones. Seen from the material, the wall runs clockwise.
INLINE Places beyond_wall(Places places, const Shadow wall, const real way, const real first,
                          const real last) {
  const real3 at = (real3)(0, 1, place_of(wall, wall.c));
  const real3 z = (real3)(0, wall.b.z, wall.c.z);
  const real3 run = at.yzx - at, rise = z.yzx - z;
  const real3 start = (z - first) * run - at * rise;
  const real3 end = (z - last) * run + (1 - at) * rise;
  if (way * run.x < 0) places = where_positive(places, start.x, end.x);
  if (way * run.y < 0) places = where_positive(places, start.y, end.y);
  if (way * run.z < 0) places = where_positive(places, start.z, end.z);
  return places;
}

// Takes in a triangle that may be a ceiling, a floor or either.
INLINE void add_cover(Cover* cover, const Shadow wall, const Shadow other, const bool as_ceiling,
                      const bool as_floor) {
  const Point doubt = other.doubt;
  const real a = place_of(wall, other.a), b = place_of(wall, other.b), c = place_of(wall, other.c);
  const real margin =
      slack_along(point_of(wall.b.x, wall.b.y, 0), doubt) / flat_dot(wall.b, wall.b);
  Places places = {fmax(fmin(fmin(a, b), c) + margin, cover->probe),
                   fmin(fmax(fmax(a, b), c) - margin, (real)1)};
  places = within_edge(places, wall, other.a, other.b, doubt);
  places = within_edge(places, wall, other.b, other.c, doubt);
  places = within_edge(places, wall, other.c, other.a, doubt);
  const Point normal = normal_of(other);
  if (places.from > places.to || !(normal.z > 0)) return;

  const real first = other.a.z + flat_dot(normal, other.a) / normal.z;
  const real last = other.a.z + flat_dot(normal, minus(other.a, wall.b)) / normal.z;
  const real height =
      into_box(point_of(0, 0, fma(cover->probe, last - first, first)), other.a, other.b, other.c).z;
  const Places over = beyond_wall(places, wall, 1, first - doubt.z, last - doubt.z);
  if (as_ceiling && over.from <= over.to) {
    if (over.from > cover->probe) {
      cover->next_ceiling = fmin(cover->next_ceiling, over.from);
    } else {
      cover->highest_ceiling = fmax(cover->highest_ceiling, height - doubt.z);
    }
  }
  const Places under = beyond_wall(places, wall, -1, first + doubt.z, last + doubt.z);
  if (as_floor && under.from <= under.to) {
    if (under.from > cover->probe) {
      cover->next_floor = fmin(cover->next_floor, under.from);
    } else {
      cover->lowest_floor = fmin(cover->lowest_floor, height + doubt.z);
    }
  }
}
