// Probes: questions about one part each, in that part's frame, by which the host searches for the
// largest ball in two solids. See lib/collisions/prober.hpp.
#pragma once

#include "assembly/view.h"
#include "collisions/stretch.h"
#include "geometry/normal.h"

// A part as one instance has it.
typedef struct {
  PartPlace place;
  PartPlace faces;  // Its skin, or else the same. See lib/collisions/skin.hpp.
  Stretch stretch;
  float shortening;  // The stretch makes no length shorter than this share of it.
  uint part;
} Target;

#define PROBE_PARAMETERS                                                             \
  global const uint4 *restrict nodes, global const uint4 *restrict triangles,        \
      global const float4 *restrict vertices, global const Target *restrict targets, \
      SPAN(const uint, probes)
#define PROBE_ARGUMENTS nodes, triangles, vertices, targets, PASS_SPAN(probes)

// A part's tree has 18 levels at most.
#define MOST_WAITING (3 * 18 + 1)

// A segment or a point bounds no solid, so it is in the way of no ball.
INLINE bool is_face(const Triangle t) { return sum_of_sizes(rough_normal(t.a, t.b, t.c)) > 0; }

// A probe is its target's number, and then floats. This returns three of those.
INLINE Point probe_point(PROBE_PARAMETERS, const uint row, const uint first) {
  return as_point(as_float3(vload3(0, ITEM(probes, row) + 1 + first)));
}

INLINE global const Target* target_of(PROBE_PARAMETERS, const uint row) {
  return targets + *ITEM(probes, row);
}
