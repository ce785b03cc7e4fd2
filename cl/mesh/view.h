// Triangles on the device, as the host's MeshView passes them. `nodes` is null if there is nothing
// to find.
#pragma once

#include "geometry/vector.h"
#include "mesh/links.h"
#include "mesh/mask.h"
#include "mesh/vertices.h"

#define MESH_PARAMETERS                                                          \
  global const MeshNode *restrict nodes, global const uint4 *restrict triangles, \
      VERTEX_PARAMETERS, MASK_PARAMETERS
#define MESH_ARGUMENTS nodes, triangles, VERTEX_ARGUMENTS, MASK_ARGUMENTS

INLINE Triangle triangle_at(MESH_PARAMETERS, const uint slot) {
  return triangle_of(VERTEX_ARGUMENTS, triangles[slot]);
}

// Whether the query's mask sees the triangle, and its corners are finite.
INLINE bool is_visible(MASK_PARAMETERS, const Triangle t) {
  return is_seen(MASK_ARGUMENTS, t.number) && is_finite_point(t.a) && is_finite_point(t.b) &&
         is_finite_point(t.c);
}
