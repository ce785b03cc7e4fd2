// A triangle as one end of a wall: its frame, and whether rounding leaves it a reliable normal.
#pragma once

#include "geometry/contact.h"
#include "geometry/triangle.h"
#include "mesh/turns.h"

// The widest angle between a wall's path and the inward normal at either end.
typedef struct {
  real sine, cosine, tangent;
} Cone;

// `earlier` and `origin` are as in geometry/contact.h, and `angle` has the members of the Cone.
#define RULE_PARAMETERS const Earlier earlier, const real3 origin, const real3 angle
#define RULE_ARGUMENTS earlier, origin, angle

INLINE Cone cone_of(const real3 angle) {
  const Cone cone = {angle.x, angle.y, angle.z};
  return cone;
}

// `bodies` has the labels of find_bodies() in lib/solids/solid.hpp, or is null.
#define SOLID_PARAMETERS TURN_PARAMETER, global const uint* restrict bodies
#define SOLID_ARGUMENTS turns, bodies
#define ANY_BODY MISS

INLINE uint body_of(SOLID_PARAMETERS, const uint number) {
  return bodies ? bodies[number] : ANY_BODY;
}

INLINE bool same_body(const uint one, const uint other) {
  return one == other || one == ANY_BODY || other == ANY_BODY;
}

// The triangle, wound so that it faces out of the material.
INLINE Triangle facing_out(TURN_PARAMETER, const Triangle t) {
  const bool reversed = turns && (turns[t.number] & REVERSED) != 0;
  const Triangle turned = {t.a, either(reversed, t.c, t.b), either(reversed, t.b, t.c), t.number};
  return turned;
}

// The same corners in the same order, starting at the edge with the greatest of three measures:
// those of ab, bc and ca.
INLINE Triangle greatest_first(const Triangle t, const real first, const real second,
                               const real third) {
  const bool from_a = first >= second && first >= third;
  const bool from_b = second >= third;
  const Triangle turned = {either(from_a, t.a, either(from_b, t.b, t.c)),
                           either(from_a, t.b, either(from_b, t.c, t.a)),
                           either(from_a, t.c, either(from_b, t.a, t.b)), t.number};
  return turned;
}

INLINE Triangle longest_edge_first(const Triangle t) {
  const Point ab = minus(t.b, t.a), bc = minus(t.c, t.b), ca = minus(t.a, t.c);
  const real scale = inverse_power(power_below(sum_of_sizes(ab) + sum_of_sizes(bc)));
  const real first = dot_product(times(scale, ab), times(scale, ab));
  const real second = dot_product(times(scale, bc), times(scale, bc));
  const real third = dot_product(times(scale, ca), times(scale, ca));
  return greatest_first(t, first, second, third);
}

// A vector along an axis becomes exactly that axis. The zero vector gives NaN.
INLINE Point unit_along(const Point p) {
  const Point scaled = near_one(p);
  const real size = sqrt(dot_product(scaled, scaled));
  return point_of(scaled.x / size, scaled.y / size, scaled.z / size);
}

// In its own frame, a face has its corners at (0, 0, 0), (length, 0, 0) and (apex, width, 0), with
// the apex between the other two, and the material lies towards +z.
typedef struct {
  Point corner;
  Point along, across, inward;
  real scale;  // A power of two that takes lengths into the frame, where `length` is near 1.
  real length, apex, width;
  real doubt;       // A surface as near as this touches the face. It is not scaled.
  real most_doubt;  // The most that is allowed for the rounding of that surface instead.
  bool reliable;
} Face;

INLINE Point sizes_of(const Point p) { return point_of(fabs(p.x), fabs(p.y), fabs(p.z)); }

// The least width along one axis at which rounding turns a triangle by a few degrees at most.
INLINE real least_width(const Earlier earlier, const real a, const real b, const real c,
                        const real origin) {
  return fma(largest_size(a, b, c), 16 * ROUNDOFF, 6 * earlier_rounding(earlier, a, b, c, origin));
}

// `t` is finite, faces out and has its longest edge first.
INLINE Face face_of(RULE_PARAMETERS, const Triangle t) {
  Face face;
  const Point outward = unit_along(fine_normal(t.a, t.b, t.c));
  face.corner = t.a;
  face.along = unit_along(minus(t.b, t.a));
  face.across = cross_product(outward, face.along);
  face.inward = times(-1, outward);
  face.scale = scale_to_one(minus(t.b, t.a));
  face.length = dot_product(times(face.scale, minus(t.b, t.a)), face.along);
  face.apex = dot_product(times(face.scale, minus(t.c, t.a)), face.along);
  face.width = dot_product(times(face.scale, minus(t.c, t.a)), face.across);
  face.doubt =
      fmax(plane_doubt(outward, t.a, t.b, t.c),
           earlier_doubt(earlier, outward, t.a, t.b, t.c, point_of(origin.x, origin.y, origin.z)));
  const Point least = point_of(least_width(earlier, t.a.x, t.b.x, t.c.x, origin.x),
                               least_width(earlier, t.a.y, t.b.y, t.c.y, origin.y),
                               least_width(earlier, t.a.z, t.b.z, t.c.z, origin.z));
  const real noise =
      fmax(dot_product(least, sizes_of(face.across)), dot_product(least, sizes_of(outward)));
  face.most_doubt = 16 * sum_of_sizes(least);
  // Doubles may have been computed, and so be wrong by much more than one rounding.
  face.reliable = face.width > noise * face.scale && face.width > face.length * 0x1p-24f;
  return face;
}

INLINE Point turn_to_frame(const Face face, const Point v) {
  return point_of(dot_product(v, face.along), dot_product(v, face.across),
                  dot_product(v, face.inward));
}

INLINE Point turn_from_frame(const Face face, const Point v) {
  return plus_times(plus_times(times(v.x, face.along), v.y, face.across), v.z, face.inward);
}

INLINE Point to_frame(const Face face, const Point p) {
  return turn_to_frame(face, times(face.scale, minus(p, face.corner)));
}

INLINE Point from_frame(const Face face, const Point p) {
  return plus_times(face.corner, inverse_power(face.scale), turn_from_frame(face, p));
}
