// Whether a closed mesh may have an edge of more than two triangles. Every closed mesh runs this
// once, so it is a program of its own, which compiles quickly.
#include "mesh/hashes.h"
#include "mesh/view.h"
#include "solids/edges.h"

kernel void find_crowded_edges(RANGE, MESH_PARAMETERS, global uint* set, const uint slots,
                               global uint* found) {
  FOR_EACH_ITEM (i) {
    const Triangle t = triangle_at(MESH_ARGUMENTS, i);
    if (is_visible(MASK_ARGUMENTS, t) &&
        repeats_an_edge(hash_point(t.a).x, hash_point(t.b).x, hash_point(t.c).x, set, slots)) {
      atomic_or(found, 1);
    }
  }
}
