// The shortest path from a face to another triangle that lies within the cone at both ends.
//
// The vectors from one triangle to the other fill a convex polytope, and the two cones leave a
// convex set of directions, so there is one least length. It is found on a face of the polytope or
// on one of its edges:
//
//   a face   is a corner against a triangle, or an edge against an edge. Its plane is nearest in
//            the allowed direction that is closest to the plane's normal.
//   an edge  is a corner against an edge. The cones leave one stretch of it.
//
// Everything is in the face's own frame, where the cone of the start is round +z.
#pragma once

#include "thickness/nearest_pair.h"

typedef struct {
  real length;
  Point from, to;
  bool touches;
  Point contact;  // Where the two touch.
} Path;

// A lower bound on the length of a path to the corners' triangle, from its box in the face's frame.
// It is infinite if the box is outside the cone.
INLINE real least_length(const Face face, const Cone cone, const Point a, const Point b,
                         const Point c) {
  const Point low = lowest_of(a, b, c);
  const Point high = highest_of(a, b, c);
  const real x = fmax(fmax(low.x - face.length, -high.x), (real)0);
  const real y = fmax(fmax(low.y - face.width, -high.y), (real)0);
  const real aside = fma(x, x, y * y);
  const real radius = high.z * cone.tangent;
  if (!(high.z > 0 && aside <= radius * radius)) return INFINITY;
  const real z = fmax(low.z, (real)0);
  return sqrt(fmax(fma(z, z, aside), aside / (cone.sine * cone.sine)));
}

// No triangle that counts as touching the face is further from it than this, in its frame.
INLINE real touching_range(const Face face, const Cone cone) {
  return face.most_doubt * face.scale * (4 / cone.cosine);
}

// The square of the sine of half the angle between +z and the unit vector `n`.
INLINE real half_turn(const Point n) {
  const Point step = point_of(n.x, n.y, n.z - 1);
  return dot_product(step, step) / 4;
}

// Whether the cones round +z and `n` have a direction in common.
INLINE bool cones_meet(const Cone cone, const Point n) {
  return half_turn(n) <= cone.sine * cone.sine;
}

INLINE bool is_in_cone(const Cone cone, const Point axis, const Point v) {
  const real height = dot_product(v, axis);
  const Point aside = plus_times(v, -height, axis);
  const real radius = height * cone.tangent;
  return height > 0 && dot_product(aside, aside) <= radius * radius;
}

// Moves the unit vector `v` onto the rim of the cone round `axis`, if it is outside.
INLINE bool move_into_cone(const Cone cone, const Point axis, Point* v) {
  const real height = dot_product(*v, axis);
  const Point aside = plus_times(*v, -height, axis);
  const real square = dot_product(aside, aside);
  if (height > 0 && square <= cone.sine * cone.sine) return false;
  *v = plus_times(times(cone.cosine, axis), cone.sine / sqrt(square), aside);
  return true;
}

// The direction in both cones that is closest to the unit vector `v`.
INLINE Point closest_direction(const Cone cone, const Point n, const Point v) {
  const Point step = point_of(n.x, n.y, n.z - 1);
  Point one = v;
  Point other = v;
  const bool moved_one = move_into_cone(cone, point_of(0, 0, 1), &one);
  const bool moved_other = move_into_cone(cone, n, &other);
  if (!moved_one && !moved_other) return v;
  // A direction on the rim of one cone is in the other if it is nearer to the other's axis.
  if (moved_one && dot_product(one, step) >= 0) return one;
  if (moved_other && dot_product(other, step) <= 0) return other;
  // That leaves the two directions where the rims cross.
  const real turn = half_turn(n);
  const real aside = sqrt((cone.sine * cone.sine - turn) / ((1 - turn) * fma(n.x, n.x, n.y * n.y)));
  return plus_times(times(cone.cosine / (2 * (1 - turn)), point_of(n.x, n.y, n.z + 1)),
                    n.x * v.y >= n.y * v.x ? aside : -aside, point_of(-n.y, n.x, 0));
}

INLINE void offer_path(Path* best, const Target target, const real length, const Point from,
                       const Point to) {
  if (to.z <= target.doubt) {
    best->touches = true;
    best->contact = from;
  } else if (length < best->length) {
    best->length = length;
    best->from = from;
    best->to = to;
  }
}

// Narrows the stretch from `low` to `high` of a line to what is in the cone round `axis`. The line
// passes zero at `distance` times the unit vector `nearest`, runs along the unit vector `way`, and
// lies in the plane that has the unit normal `aside`.
INLINE void clip_to_cone(const Cone cone, const Point axis, const real distance,
                         const Point nearest, const Point way, const Point aside, real* low,
                         real* high) {
  const real off = dot_product(axis, aside);
  const real spread = sqrt(fma(-off, off, cone.sine * cone.sine));
  const real x = dot_product(axis, nearest);
  const real y = dot_product(axis, way);
  // The cone cuts that plane in two rays. Each meets the line if its first coordinate is positive.
  const real first = fma(x, cone.cosine, y * spread);
  const real last = fma(x, cone.cosine, -y * spread);
  if (first > 0) *low = fmax(*low, distance * fma(y, cone.cosine, -x * spread) / first);
  if (last > 0) *high = fmin(*high, distance * fma(y, cone.cosine, x * spread) / last);
  if (!(first > 0 || last > 0)) *low = INFINITY;
}

// Tries the paths `start` + s `way` for s from 0 to `span`. They begin at `from`, which moves
// against `way` if `from_moves`.
INLINE void try_segment(Path* best, const Cone cone, const Target target, const Point from,
                        const bool from_moves, const Point start, const Point way,
                        const real span) {
  const real offset = dot_product(start, way);
  const Point foot = plus_times(start, -offset, way);
  const real square = dot_product(foot, foot);
  real low = offset;
  real high = offset + span;
  real s = fmin(fmax((real)0, low), high);
  if (!(fma(s, s, square) < best->length * best->length)) return;
  const real distance = sqrt(square);
  const Point nearest = times(1 / distance, foot);
  const Point aside = cross_product(nearest, way);
  clip_to_cone(cone, point_of(0, 0, 1), distance, nearest, way, aside, &low, &high);
  clip_to_cone(cone, target.normal, distance, nearest, way, aside, &low, &high);
  if (!(low <= high)) return;
  s = fmin(fmax((real)0, low), high);
  const Point moved = plus_times(from, from_moves ? offset - s : 0, way);
  offer_path(best, target, sqrt(fma(s, s, square)), moved,
             plus_times(plus_times(moved, 1, foot), s, way));
}

// An edge from `start`, along a unit vector.
typedef struct {
  Point start, way;
  real span;
} Edge;

INLINE Edge edge_between(const Point start, const Point end) {
  const Point whole = minus(end, start);
  const real span = sqrt(dot_product(whole, whole));
  const Edge edge = {start, times(1 / span, whole), span};
  return edge;
}

INLINE void try_edges(Path* best, const Cone cone, const Target target, const Edge own,
                      const Edge other) {
  const Point between = minus(other.start, own.start);
  const Point product = fine_cross_product(own.way, other.way);
  const real sine = sqrt(dot_product(product, product));
  const Point normal = point_of(product.x / sine, product.y / sine, product.z / sine);
  const real height = dot_product(normal, between);
  // Parallel edges have no plane, and their ends are as near as any other points.
  if (!(fabs(height) < best->length)) return;
  const Point way = closest_direction(cone, target.normal, times(height < 0 ? -1 : 1, normal));
  const real length = height / dot_product(normal, way);
  const Point rest = plus_times(between, -length, way);
  const real s = dot_product(cross_product(rest, other.way), normal) / sine;
  if (!(length >= 0 && length < best->length && s >= 0 && s <= own.span)) return;
  // Between edges that are nearly parallel s is mostly rounding, so the path's end is checked.
  const Point beyond = plus_times(times(-1, rest), s, own.way);
  const real along = fmin(fmax(dot_product(beyond, other.way), (real)0), other.span);
  const real error = sum_of_sizes(plus_times(beyond, -along, other.way));
  if (!(error <= 8 * ROUNDOFF * (sum_of_sizes(between) + length + own.span + other.span))) return;
  const Point from = plus_times(own.start, s, own.way);
  offer_path(best, target, length, from, plus_times(from, length, way));
}

// Keeps what is at most `limit` along (x, y) of the segment from `*p` to `*q`, and returns whether
// anything is left.
INLINE bool keep_below(Point* p, Point* q, const real x, const real y, const real limit) {
  const real at_p = fma(p->x, x, fma(p->y, y, -limit));
  const real at_q = fma(q->x, x, fma(q->y, y, -limit));
  const Point cut = plus_times(*p, at_p / (at_p - at_q), minus(*q, *p));
  *p = either(at_p > 0, cut, *p);
  *q = either(at_q > 0, cut, *q);
  return at_p <= 0 || at_q <= 0;
}

// Notes whether the target, which goes deeper than its doubt, crosses or touches the face.
INLINE void find_contact(Path* best, const Face face, const Target target) {
  Point from = target.a, to = target.b, third = target.c;
  Point p = from, q = from;
  bool found = false;
  ROLLED
  for (uint k = 0; k < 3; ++k) {
    const bool on = fabs(from.z) <= target.doubt;
    if (on || (fabs(to.z) > target.doubt && (from.z < 0) != (to.z < 0))) {
      q = on ? from : plus_times(from, from.z / (from.z - to.z), minus(to, from));
      p = either(found, p, q);
      found = true;
    }
    const Point next = third;
    third = from;
    from = to;
    to = next;
  }
  const real slack = fma(sum_of_sizes(p) + sum_of_sizes(q) + 4, 8 * ROUNDOFF, target.doubt);
  const real rest = face.length - face.apex;
  if (found && keep_below(&p, &q, 0, -1, slack) && keep_below(&p, &q, -1, 0, slack) &&
      keep_below(&p, &q, 1, 0, face.length + slack) &&
      keep_below(&p, &q, -face.width, face.apex, slack * (face.width + face.apex)) &&
      keep_below(&p, &q, face.width, rest,
                 fma(slack, face.width + rest, face.width * face.length))) {
    best->touches = true;
    best->contact = point_of(p.x, p.y, 0);
  }
}

// The shortest path, if it is shorter than `limit`, and otherwise one of just that length. Two
// triangles that touch have paths of any length above zero if they have one at all. Their length is
// 0, and `from` and `to` are those of a short one.
INLINE Path shortest_path(const Face face, const Cone cone, const Target target, const real limit) {
  const Point zero = point_of(0, 0, 0);
  const bool near = fmin(fmin(target.a.z, target.b.z), target.c.z) <= target.doubt;
  Path best = {near ? (real)INFINITY : limit, zero, zero, false, zero};
  real distance = 0;
  if (near) {
    find_contact(&best, face, target);
  } else {
    const NearestPair pair = nearest_pair(face, target);
    // The points slip sideways by a rounding of the triangles' size, which a foil would show.
    const real least = (sum_of_sizes(target.a) + sum_of_sizes(target.b) + 2) * 0x1p-13f;
    distance = pair.square > least * least && pair.square < INFINITY ? sqrt(pair.square) : 0;
    if (distance >= limit) return best;
    if (distance > 0 && is_in_cone(cone, point_of(0, 0, 1), pair.step) &&
        is_in_cone(cone, target.normal, pair.step)) {
      const Path path = {distance, pair.from, plus_times(pair.from, 1, pair.step), false, zero};
      return path;
    }
  }

  const Point up = point_of(0, 0, 1);
  const Point end = point_of(face.length, 0, 0);
  const Point apex = point_of(face.apex, face.width, 0);
  Point own = zero, own_next = end, own_last = apex;
  Point other = target.a, other_next = target.b, other_last = target.c;
  const Point to_face = closest_direction(cone, target.normal, up);
  const Point to_target = closest_direction(cone, target.normal, target.normal);
  ROLLED
  for (uint k = 0; k < 3; ++k) {
    const real back = other.z / to_face.z;
    const Point from = point_of(fma(-back, to_face.x, other.x), fma(-back, to_face.y, other.y), 0);
    if (back >= 0 && is_on(from, zero, end, apex, up)) offer_path(&best, target, back, from, other);
    const real ahead =
        dot_product(target.normal, minus(target.a, own)) / dot_product(target.normal, to_target);
    const Point to = plus_times(own, ahead, to_target);
    if (ahead >= 0 && is_on(to, target.a, target.b, target.c, target.normal)) {
      offer_path(&best, target, ahead, own, to);
    }
    next_corner(&own, &own_next, &own_last);
    next_corner(&other, &other_next, &other_last);
  }
  ROLLED
  for (uint i = 0; i < 3; ++i) {
    const Edge edge = edge_between(own, own_next);
    ROLLED
    for (uint j = 0; j < 3; ++j) {
      const Edge opposite = edge_between(other, other_next);
      const Point between = minus(other, own);
      try_edges(&best, cone, target, edge, opposite);
      try_segment(&best, cone, target, own, false, between, opposite.way, opposite.span);
      try_segment(&best, cone, target, own, true, between, times(-1, edge.way), edge.span);
      next_corner(&other, &other_next, &other_last);
    }
    next_corner(&own, &own_next, &own_last);
  }

  best.touches = best.touches && best.length < INFINITY;
  if (best.touches) {
    best.length = 0;
    best.from = plus_times(best.contact, 0.125f, minus(best.from, best.contact));
    best.to = plus_times(best.contact, 0.125f, minus(best.to, best.contact));
  }
  best.length = fmin(fmax(best.length, distance), limit);
  return best;
}

// False if the face lies well outside the cones that open from the target along its normal.
INLINE bool may_reach(const Face face, const Cone cone, const Target target) {
  const Point middle = times((real)0.5f, plus_times(target.a, 1, target.b));
  const Point way = minus(middle, point_of(face.length / 2, 0, 0));
  const real height = dot_product(way, target.normal);
  const Point aside = plus_times(way, -height, target.normal);
  const Point half_edge = minus(target.a, middle), to_c = minus(target.c, middle);
  const real own = face.apex - face.length / 2;
  const real spread =
      sqrt(fmax(dot_product(half_edge, half_edge), dot_product(to_c, to_c))) +
      sqrt(fmax(face.length * face.length / 4, fma(own, own, face.width * face.width)));
  // The distance from `way` to the cone's side.
  const real beyond = fma(sqrt(dot_product(aside, aside)), cone.cosine, -height * cone.sine);
  return !(beyond > fma(sum_of_sizes(way) + spread, (real)0x1p-16f, spread));
}

// A lower bound on the length that path_to() gives.
INLINE real path_bound(const Face face, const Cone cone, const Triangle t) {
  const real least =
      least_length(face, cone, to_frame(face, t.a), to_frame(face, t.b), to_frame(face, t.c));
  return least <= touching_range(face, cone) ? 0 : least * inverse_power(face.scale);
}

// The shortest path from a face to a finite triangle of its body, with its length not scaled. That
// is infinite if there is none, and may be if it is above `limit`.
INLINE Path path_to(RULE_PARAMETERS, TURN_PARAMETER, const Face face, const Triangle given,
                    const real limit) {
  const Cone cone = cone_of(angle);
  const Point zero = point_of(0, 0, 0);
  const Path none = {INFINITY, zero, zero, false, zero};
  const Triangle t = longest_edge_first(facing_out(turns, given));
  const Face other = face_of(RULE_ARGUMENTS, t);
  Point normal = turn_to_frame(face, times(-1, other.inward));
  if (facing_of(turns, t.number) == 0 && normal.z < 0) normal = times(-1, normal);
  const Target target = {to_frame(face, t.a), to_frame(face, t.b), to_frame(face, t.c), normal,
                         fmax(face.doubt, fmin(other.doubt, face.most_doubt)) * face.scale};
  if (!other.reliable || !cones_meet(cone, normal) || !may_reach(face, cone, target) ||
      !(fmax(fmax(target.a.z, target.b.z), target.c.z) > target.doubt)) {
    return none;
  }
  // The search goes a little further than `limit`, so that rounding cannot hide a tie.
  const real beyond = fma(limit * face.scale, (real)(1 + 0x1p-20f), (real)0x1p-60f);
  Path path = shortest_path(face, cone, target, beyond);
  // So the bound holds for the rounded length too, and skipping by it changes no answer.
  const real least = least_length(face, cone, target.a, target.b, target.c);
  const bool may_be_zero = path.touches && least <= touching_range(face, cone);
  const real length = fmax(path.length, may_be_zero ? 0 : least) * inverse_power(face.scale);
  path.length = path.length < beyond ? length : INFINITY;
  return path;
}
