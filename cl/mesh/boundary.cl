// Fingerprints of a mesh's boundary, from a hash of each edge's ends (multiset hashes; Clarke et
// al. 2003). Their sum, with a sign for the edge's direction, is zero if every edge is used equally
// often in both directions. Their exclusive or is zero if every edge has an even number of
// triangles. Otherwise each is zero only by a coincidence in 128 bits. Unlike a sorted list of
// edges they take no memory, and the pieces of a mesh add up.
#include "mesh/hashes.h"
#include "mesh/view.h"

#include "mesh/edge_set.h"

// As in lib/mesh/boundary.hpp.
typedef struct {
  uint4 sum;
  uint4 parity;
  uint4 triangles;  // The visible ones in x, and in y those for which repeats_an_edge().
} Fingerprints;

INLINE void add_edge(Fingerprints* prints, const ulong2 from, const ulong2 to) {
  if (from.x == to.x && from.y == to.y) return;
  const bool forward = from.x != to.x ? from.x < to.x : from.y < to.y;
  const uint4 hash = as_uint4(mix_bits(forward ? from + 3 * to.yx : to + 3 * from.yx));
  prints->sum += forward ? hash : -hash;
  prints->parity ^= hash;
}

// Item i adds `each` triangles to one of `bin_count` Fingerprints, which start as zeros. There are
// many so that atomics seldom wait for each other. `set` is that of mesh/edge_set.h, or null.
kernel void hash_boundary(RANGE, MESH_PARAMETERS, const uint count, const uint each,
                          const uint bin_count, global uint* bins, global uint* set) {
  FOR_EACH_ITEM (i) {
    Fingerprints prints = {(uint4)0, (uint4)0, (uint4)0};
    for (uint slot = i * each; slot < min((uint)(i + 1) * each, count); ++slot) {
      const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
      if (!is_visible(MASK_ARGUMENTS, t)) continue;
      const ulong2 a = hash_point(t.a);
      const ulong2 b = hash_point(t.b);
      const ulong2 c = hash_point(t.c);
      add_edge(&prints, a, b);
      add_edge(&prints, b, c);
      add_edge(&prints, c, a);
      ++prints.triangles.x;
      if (set && repeats_an_edge(first_edge(a.x, b.x, c.x), set, 2 * count)) ++prints.triangles.y;
    }
    global uint* bin = bins + (uint)i % bin_count * 12;
    for (uint k = 0; k < 4; ++k) {
      atomic_add(bin + k, prints.sum.x);
      atomic_xor(bin + 4 + k, prints.parity.x);
      prints.sum = prints.sum.yzwx;
      prints.parity = prints.parity.yzwx;
    }
    atomic_add(bin + 8, prints.triangles.x);
    if (prints.triangles.y != 0) atomic_or(bin + 9, 1);
  }
}
