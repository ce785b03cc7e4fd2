// A fingerprint of a mesh's boundary: the sum over its edges of a hash of their ends' positions
// that changes sign with their direction (an additive multiset hash; Clarke et al. 2003). It is
// zero if every edge is used equally often in both directions, and otherwise only by a coincidence
// in 128 bits. Unlike a sorted list of edges it takes no memory, and the pieces of a mesh add up.
#include "mesh/view.h"

// The mixing step of SplitMix64 (Steele, Lea and Flood 2014).
INLINE ulong2 mix_bits(ulong2 bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ul;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBul;
  return bits ^ bits >> 31;
}

// Adding zero makes the two zeros equal.
INLINE ulong2 hash_number(const ulong2 hash, const real number) {
  return mix_bits(hash + AS_REAL_BITS(number + 0));
}

INLINE ulong2 hash_point(const Point p) {
  const ulong2 seeds = (ulong2)(0x9E3779B97F4A7C15ul, 0x3C6EF372FE94F82Aul);
  return hash_number(hash_number(hash_number(seeds, p.x), p.y), p.z);
}

INLINE ulong2 hash_edge(const ulong2 from, const ulong2 to) {
  return mix_bits(from + 3 * to.yx) - mix_bits(to + 3 * from.yx);
}

// Item i writes the fingerprint of `each` triangles, and then how many of them were visible.
// lib/mesh/boundary.cpp reads this layout.
kernel void hash_boundary(RANGE, MESH_PARAMETERS, const uint count, const uint each,
                          global ulong* restrict sums) {
  FOR_EACH_ITEM (i) {
    ulong2 sum = 0;
    ulong taken = 0;
    for (uint slot = i * each; slot < min((uint)(i + 1) * each, count); ++slot) {
      const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
      if (!is_visible(MASK_ARGUMENTS, t)) continue;
      const ulong2 a = hash_point(t.a);
      const ulong2 b = hash_point(t.b);
      const ulong2 c = hash_point(t.c);
      sum += hash_edge(a, b) + hash_edge(b, c) + hash_edge(c, a);
      ++taken;
    }
    vstore3((ulong3)(sum, taken), i, sums);
  }
}
