// The rays that check a wall's path, and look for another where that leaves the material.
//
// Round 0 is one ray along the path. Each later round has PROBES: the first few rounds spread half
// of them over the whole triangle and cone, and the rest lie ever closer to the best path so far.
#pragma once

#include "thickness/wall.h"

#define PROBES 64
#define WIDE_ROUNDS 3
#define LAST_ROUND 10

// The first triangle of its body that a ray meets from behind.
typedef struct {
  real t;
  uint number;  // MISS if there is none.
  uint opposes;
} ProbeHit;

typedef struct {
  Point from, way;  // A unit vector.
  real near, far;
} Probe;

INLINE uint probes_in(const uint round) { return round == 0 ? 1 : PROBES; }

// A number from 0 to 1 of the Kronecker sequence with this step, in units of 2^-32.
INLINE real spread(const uint n, const uint step) { return (real)(n * step >> 8) * 0x1p-24f; }

// Ray `k` of a round after the first.
INLINE Probe aim_near(const Cone cone, const Face face, global const Wall* wall, const uint round,
                      const uint k) {
  const bool wide = round <= WIDE_ROUNDS;
  const uint n = round * PROBES + k;
  // The steps of the R4 sequence (Roberts 2018).
  real u = spread(n, 0xDB4F0B91u), v = spread(n, 0xBBE05633u);
  real x = 2 * spread(n, 0xA0F2EC75u) - 1, y = 2 * spread(n, 0x89E18285u) - 1;

  const Point path = turn_to_frame(face, near_one(minus(wall->to, wall->from)));
  const real to_rim = path.z > 0 ? 1 / (path.z * cone.tangent) : 0;
  Point from = to_frame(face, wall->from);
  if (wide && k < PROBES / 2) {
    if (u + v > 1) u = 1 - u, v = 1 - v;
    from = point_of(fma(u, face.length, v * face.apex), v * face.width, 0);
    if (k % 4 == 0) x = path.x * to_rim, y = path.y * to_rim;
  } else {
    const real radius = (real)1 / (1u << (wide ? k % 8 : round - WIDE_ROUNDS + k % 4));
    // A quarter keep the start, and a quarter the direction.
    const real shift = k / 8 % 4 == 0 ? 0 : radius;
    const real turn = k / 8 % 4 == 1 ? 0 : radius;
    from = point_of(fma((2 * u - 1) * shift, face.length, from.x),
                    fma((2 * v - 1) * shift, face.width, from.y), 0);
    x = fma(x, turn, path.x * to_rim);
    y = fma(y, turn, path.y * to_rim);
  }
  const real slope = cone.tangent / fmax(sqrt(fma(x, x, y * y)), (real)1);
  const Probe probe = {off_the_edges(triangle_of_wall(wall), from_frame(face, from), wall->bound),
                       unit_along(turn_from_frame(face, point_of(x * slope, y * slope, 1))),
                       face.doubt / cone.cosine, wall->length};
  return probe;
}

INLINE Probe aim_probe(RULE_PARAMETERS, global const Wall* wall, const uint round, const uint k) {
  const Cone cone = cone_of(angle);
  const Face face = face_of(RULE_ARGUMENTS, triangle_of_wall(wall));
  if (round != 0) return aim_near(cone, face, wall, round, k);
  const Point path = minus(wall->to, wall->from);
  const real margin = face.doubt / cone.cosine;
  const Probe probe = {wall->from, unit_along(path), margin,
                       fma(length_of(path), (real)(1 - 0x1p-14f), -margin)};
  return probe;
}
