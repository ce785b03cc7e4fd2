// Hashes of positions, by which the edges of a soup are matched.
#pragma once

#include "geometry/exact.h"

// The mixing step of SplitMix64 (Steele, Lea and Flood 2014).
INLINE ulong2 mix_bits(ulong2 bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ul;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBul;
  return bits ^ bits >> 31;
}

// Adding zero makes the two zeros equal.
INLINE ulong bits_of_number(const real number) { return AS_REAL_BITS(number + 0); }

INLINE ulong2 hash_point(const Point p) {
  const ulong2 seeds = (ulong2)(0x9E3779B97F4A7C15ul, 0x3C6EF372FE94F82Aul);
#if DOUBLES
  const ulong2 flat = mix_bits(mix_bits(seeds + bits_of_number(p.x)) + bits_of_number(p.y));
#else
  const ulong2 flat = mix_bits(seeds + (bits_of_number(p.x) << 32 | bits_of_number(p.y)));
#endif
  return mix_bits(flat + bits_of_number(p.z));
}
