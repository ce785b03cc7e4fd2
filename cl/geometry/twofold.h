// Numbers with twice a float's precision, as the sum of two floats (Dekker 1971). They round alike
// on every device, whether it has doubles or not. For programs without DOUBLES.
#pragma once

#include "geometry/double_bits.h"
#include "geometry/vector.h"

// Three such numbers. `rest` is small beside the numbers that they were computed from.
typedef struct {
  float3 main;
  float3 rest;
} Twofold3;

// The exact rounding error of `sum`, which is a + b (Knuth's two-sum). For floats and vectors.
#define LOST_FROM_SUM(a, b, sum) (((a) - ((sum) - ((sum) - (a)))) + ((b) - ((sum) - (a))))

// The double with these bits. Beyond the normal floats it becomes zero or infinite.
INLINE float2 twofold_of(const ulong bits) {
  const uint upper = bits >> 32;
  const int exponent = (int)(upper >> 20 & 0x7FF) - 1023;
  const ulong fraction = bits & 0xFFFFFFFFFFFFFul;
  if (exponent == 1024 && fraction != 0) return NAN;
  const float scale = as_float((upper & 0x80000000u) | (uint)clamp(exponent + 127, 0, 255) << 23);
  const uint leading = (fraction + (1u << 28)) >> 29;
  const int trailing = as_int((uint)bits << 3) / 8;
  return (float2)(fma((float)leading, 0x1p-23f, 1.0f), (float)trailing * 0x1p-52f) * scale;
}

// Three floats, or else three doubles.
INLINE Twofold3 load_twofold(global const float* floats, global const ulong* doubles,
                             const ulong first) {
  if (floats) {
    const Twofold3 given = {vload3(0, floats + first), (float3)0};
    return given;
  }
  const float2 x = twofold_of(doubles[first]);
  const float2 y = twofold_of(doubles[first + 1]);
  const float2 z = twofold_of(doubles[first + 2]);
  const Twofold3 split = {(float3)(x.s0, y.s0, z.s0), (float3)(x.s1, y.s1, z.s1)};
  return split;
}

INLINE float3 rounded(const Twofold3 p) { return p.main + p.rest; }

INLINE Twofold3 twofold_minus(const Twofold3 p, const Twofold3 q) {
  const float3 main = p.main - q.main;
  const Twofold3 difference = {main, LOST_FROM_SUM(p.main, -q.main, main) + (p.rest - q.rest)};
  return difference;
}

// p (factor + factor_rest).
INLINE Twofold3 twofold_times(const Twofold3 p, const float factor, const float factor_rest) {
  const float3 main = p.main * factor;
  const float3 lost = fma(p.main, (float3)factor, -main);
  const Twofold3 product = {main,
                            fma(p.main, (float3)factor_rest, fma(p.rest, (float3)factor, lost))};
  return product;
}

INLINE Twofold3 twofold_plus(const Twofold3 p, const Twofold3 q) {
  const float3 main = p.main + q.main;
  const Twofold3 sum = {main, LOST_FROM_SUM(p.main, q.main, main) + (p.rest + q.rest)};
  return sum;
}

// The bits of a + b as a double. Adding zero turns -0 into 0.
INLINE ulong double_bits_of_sum(const float a, const float b) {
  const float sum = a + b;
  const float lost = isfinite(sum) ? LOST_FROM_SUM(a, b, sum) : 0;
  const float share = (sum < 0 ? -lost : lost) * inverse_power(power_below(fmin(fabs(sum), 1e38f)));
  // Just below a power of two, doubles are twice as dense.
  const bool denser = share < 0 && (as_uint(sum) & 0x7FFFFFu) == 0;
  return double_bits(sum + 0.0f) + (long)(int)rint(share * (denser ? 0x1p53f : 0x1p52f));
}

// Integers in the order of the doubles with these bits. Both zeros become 0.
INLINE long ordered_double(const ulong bits) {
  const long size = bits & 0x7FFFFFFFFFFFFFFFul;
  return bits >> 63 ? -size : size;
}

INLINE ulong bits_of_ordered(const long key) { return key < 0 ? 1ul << 63 | -key : key; }
