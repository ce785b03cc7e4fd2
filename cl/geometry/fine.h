// Numbers of about a double's precision in a program of either precision: a double with DOUBLES,
// and otherwise the sum of two floats (Dekker 1971).
#pragma once

#include "geometry/double_bits.h"

#if DOUBLES

typedef double Fine;

// A bound on the error of a sum of a few products, for each unit of their sizes.
#define FINE_ERROR 0x1p-49

INLINE Fine fine(const real number) { return number; }
INLINE real coarse(const Fine a) { return a; }
INLINE Fine fine_of_bits(const ulong bits) { return as_double(bits); }
INLINE ulong bits_of_fine(const Fine a) { return as_ulong(a + 0); }
INLINE Fine fine_plus(const Fine a, const Fine b) { return a + b; }
INLINE Fine fine_times(const Fine a, const Fine b) { return a * b; }
INLINE Fine fine_over(const Fine a, const Fine b) { return a / b; }

#else

#include "geometry/twofold.h"

typedef float2 Fine;

#define FINE_ERROR 0x1p-42f

INLINE Fine fine(const real number) { return (Fine)(number, 0); }
INLINE real coarse(const Fine a) { return a.x + a.y; }
INLINE Fine fine_of_bits(const ulong bits) { return twofold_of(bits); }
INLINE ulong bits_of_fine(const Fine a) { return double_bits_of_sum(a.x, a.y); }

INLINE Fine fine_plus(const Fine a, const Fine b) {
  const float main = a.x + b.x;
  const float rest = LOST_FROM_SUM(a.x, b.x, main) + (a.y + b.y);
  const float sum = main + rest;
  return (Fine)(sum, LOST_FROM_SUM(main, rest, sum));
}

INLINE Fine fine_times(const Fine a, const Fine b) {
  const float main = a.x * b.x;
  return (Fine)(main, fma(a.x, b.y, fma(a.y, b.x, fma(a.x, b.x, -main))));
}

INLINE Fine fine_over(const Fine a, const Fine b) {
  const float main = a.x / b.x;
  return (Fine)(main, coarse(fine_plus(a, -fine_times(b, fine(main)))) / b.x);
}

#endif

INLINE Fine fine_minus(const Fine a, const Fine b) { return fine_plus(a, -b); }
