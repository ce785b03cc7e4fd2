// The vectors that fill a CPU's registers, of 8 or 16 LANES.
#pragma once

#include "common.h"

#if LANES == 16
typedef float16 Floats;
typedef int16 Ints;
typedef uint16 Row;
#define AS_FLOATS as_float16
#define AS_INTS as_int16
#define LANE_NUMBERS (Ints)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define EIGHT_LANES(JOIN, lanes) JOIN(lanes.lo, lanes.hi)
#else
typedef float8 Floats;
typedef int8 Ints;
typedef uint8 Row;
#define AS_FLOATS as_float8
#define AS_INTS as_int8
#define LANE_NUMBERS (Ints)(0, 1, 2, 3, 4, 5, 6, 7)
#define EIGHT_LANES(JOIN, lanes) lanes
#endif

// On x86 the first two are one instruction each, which fmin and fmax are not. They pass over a NaN
// in `a`.
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define EITHER(a, b) ((a) | (b))

#define REDUCTION(name, JOIN)                    \
  INLINE int name(const Ints lanes) {            \
    const int8 eight = EIGHT_LANES(JOIN, lanes); \
    const int4 four = JOIN(eight.lo, eight.hi);  \
    const int2 two = JOIN(four.lo, four.hi);     \
    return JOIN(two.x, two.y);                   \
  }
REDUCTION(least_lane, LESSER)
REDUCTION(joined_lanes, EITHER)

// A bit for each lane in which a comparison holds.
INLINE uint lane_bits(const Ints holds) {
#if LANES == 16 && defined(__AVX512DQ__)
  return __builtin_ia32_cvtd2mask512(holds);
#elif LANES == 8 && defined(__AVX__)
  return __builtin_ia32_movmskps256(AS_FLOATS(holds));
#else
  return joined_lanes(holds & (Ints)1 << LANE_NUMBERS);
#endif
}
