// Triangles as they are seen along a pull, and whether one hides another.
//
// Every test must hold by more than rounding can have moved the corners (geometry/contact.h). So
// what shares an edge or touches an outline hides nothing, also in a part that was turned.
#pragma once

#include "geometry/contact.h"
#include "geometry/triangle.h"

// `earlier` and `origin` are as in geometry/contact.h. The pull is the third of three unit axes.
#define PULL_PARAMETERS                                                              \
  const Earlier earlier, const real3 origin, const real3 pull_x, const real3 pull_y, \
      const real3 pull_z
#define PULL_ARGUMENTS earlier, origin, pull_x, pull_y, pull_z

// Where a triangle is seen from: a corner, a power of two, and -1 to turn x and z round or else 1.
typedef struct {
  Point corner;
  real scale;
  real turn;
} Stand;

// Corners along the pull's axes, and how far rounding may have moved them along each.
typedef struct {
  Point a, b, c;
  Point doubt;
} Shadow;

INLINE Point as_point(const real3 v) { return point_of(v.x, v.y, v.z); }

INLINE Stand stand_at(const Triangle t, const real turn) {
  const real size = sum_of_sizes(minus(t.b, t.a)) + sum_of_sizes(minus(t.c, t.a));
  const Stand stand = {t.a, inverse_power(power_below(size)), turn};
  return stand;
}

INLINE Point along_pull(PULL_PARAMETERS, const real turn, const Point v) {
  return point_of(turn * dot_product(v, as_point(pull_x)), dot_product(v, as_point(pull_y)),
                  turn * dot_product(v, as_point(pull_z)));
}

INLINE Shadow shadow_of(PULL_PARAMETERS, const Stand stand, const Triangle t) {
#define SEEN(p) along_pull(PULL_ARGUMENTS, stand.turn, times(stand.scale, minus(p, stand.corner)))
#define DOUBT(axis)                                             \
  stand.scale* fmax(plane_doubt(as_point(axis), t.a, t.b, t.c), \
                    earlier_doubt(earlier, as_point(axis), t.a, t.b, t.c, as_point(origin)))
  const Shadow shadow = {SEEN(t.a), SEEN(t.b), SEEN(t.c),
                         point_of(DOUBT(pull_x), DOUBT(pull_y), DOUBT(pull_z))};
#undef DOUBT
#undef SEEN
  return shadow;
}

INLINE real flat_dot(const Point p, const Point q) { return fma(p.y, q.y, p.x * q.x); }

// How far `p` is to the left of `edge`, times the edge's length; and how much of that is doubt.
INLINE real left_of(const Point edge, const Point p) { return fma(edge.x, p.y, -(edge.y * p.x)); }
INLINE real slack_across(const Point edge, const Point doubt) {
  return fma(fabs(edge.x), doubt.y, fabs(edge.y) * doubt.x);
}

INLINE real slack_along(const Point v, const Point doubt) {
  return dot_product(point_of(fabs(v.x), fabs(v.y), fabs(v.z)), doubt);
}

// Its z is twice the shadow's signed area.
INLINE Point normal_of(const Shadow s) {
  return fine_cross_product(minus(s.b, s.a), minus(s.c, s.a));
}

// Whether the shadow is wider than so many doubts.
INLINE bool is_wider(const Shadow s, const real doubts) {
  return fabs(normal_of(s).z) > doubts * largest_size(slack_across(minus(s.b, s.a), s.doubt),
                                                      slack_across(minus(s.c, s.b), s.doubt),
                                                      slack_across(minus(s.a, s.c), s.doubt));
}

// The other triangle of a test: wound anticlockwise, and with the greater doubt of the two.
INLINE Shadow as_other(const Shadow own, const Shadow s) {
  const bool clockwise = normal_of(s).z < 0;
  const Shadow other = {s.a, either(clockwise, s.c, s.b), either(clockwise, s.b, s.c),
                        highest_of(own.doubt, s.doubt, s.doubt)};
  return other;
}

// For each corner of `s`, how far it is beyond doubt to the left of the line from p to q.
INLINE real3 depths_in(const Point p, const Point q, const Shadow s, const Point doubt) {
  const Point edge = minus(q, p);
  return (real3)(left_of(edge, minus(s.a, p)), left_of(edge, minus(s.b, p)),
                 left_of(edge, minus(s.c, p))) -
         slack_across(edge, doubt);
}

// The same for the height over the plane of `under`, taken upwards if `way` is 1.
INLINE real3 heights_over(const Shadow under, const real way, const Shadow s, const Point doubt) {
  const Point up = times(way, normal_of(under));
  return (real3)(dot_product(up, minus(s.a, under.a)), dot_product(up, minus(s.b, under.a)),
                 dot_product(up, minus(s.c, under.a))) -
         slack_along(up, doubt);
}

INLINE bool any_positive(const real3 f) { return f.x > 0 || f.y > 0 || f.z > 0; }

// Whether two linear functions, given at a triangle's corners, are both positive somewhere on it.
INLINE bool both_positive(const real3 f, const real3 g) {
#define ON_EDGE(i, j) (f.i > 0 && g.j > 0 && (g.i > 0 || f.j > 0 || f.i * g.j > g.i * f.j))
  return ON_EDGE(x, y) || ON_EDGE(y, x) || ON_EDGE(y, z) || ON_EDGE(z, y) || ON_EDGE(z, x) ||
         ON_EDGE(x, z) || (f.x > 0 && g.x > 0) || (f.y > 0 && g.y > 0) || (f.z > 0 && g.z > 0);
#undef ON_EDGE
}

// Whether some of `other` is over `own`, which faces up: no edge of either parts the shadow of
// `own` from that of what is above its plane.
INLINE bool lies_over(const Shadow own, const Shadow other) {
  const Point doubt = other.doubt;
  const real3 heights = heights_over(own, 1, other, doubt);
  return both_positive(heights, depths_in(own.a, own.b, other, doubt)) &&
         both_positive(heights, depths_in(own.b, own.c, other, doubt)) &&
         both_positive(heights, depths_in(own.c, own.a, other, doubt)) &&
         any_positive(depths_in(other.a, other.b, own, doubt)) &&
         any_positive(depths_in(other.b, other.c, own, doubt)) &&
         any_positive(depths_in(other.c, other.a, own, doubt)) &&
         any_positive(heights_over(other, -1, own, doubt));
}
