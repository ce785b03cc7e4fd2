// Exact determinants of floats, summed in 64-bit integer limbs: no double, overflow or underflow.
//
// This is the rare path, so it is written for few registers rather than few steps. Like
// crossing.h it keeps to what C++ also compiles, so that the host can run the same test.
#pragma once

typedef struct {
  float x, y, z;
} Point;

// mantissa * 2^exponent, on a scale that all such numbers share. The mantissa is zero, or between
// 2^23 and 2^24 in size.
typedef struct {
  float mantissa;
  int exponent;
} Wide;

#define LIMB_BITS 24
#define LIMB_MASK 0xFFFFFF
// Three exponents span 759 bits and three mantissas 72; 18 such products add 5 more.
#define LIMBS 36

INLINE int biased_exponent(const uint bits) { return max((int)(bits >> 23 & 0xFF), 1) - 1; }

INLINE long mantissa_of(const uint bits) {
  return (long)((bits & 0x7FFFFF) | ((bits & 0x7F800000) != 0 ? 0x800000u : 0u));
}

// Adds x y z, given as bits, and returns the lowest limb that changed: LIMBS if none did.
INLINE int add_product(long* limbs, const uint x, const uint y, const uint z) {
  const long xy = mantissa_of(x) * mantissa_of(y);
  if (xy == 0 || mantissa_of(z) == 0) return LIMBS;
  const int exponent = biased_exponent(x) + biased_exponent(y) + biased_exponent(z);
  const int at = exponent / LIMB_BITS;
  const long shifted = mantissa_of(z) << exponent % LIMB_BITS;
  const int sign = (x ^ y ^ z) >> 31 != 0 ? -1 : 1;
  const int a0 = sign * (int)(xy & LIMB_MASK);
  const int a1 = sign * (int)(xy >> LIMB_BITS);
  const int b0 = (int)(shifted & LIMB_MASK);
  const int b1 = (int)(shifted >> LIMB_BITS);
  limbs[at] += (long)a0 * b0;
  limbs[at + 1] += (long)a0 * b1 + (long)a1 * b0;
  limbs[at + 2] += (long)a1 * b1;
  return at;
}

// The sum of limbs `first` to `last`, rounded to 24 bits in a way that does not depend on where the
// limbs' borders fall, so that scaling by a power of two changes no mantissa.
INLINE Wide round_limbs(const long* limbs, const int first, const int last) {
  long carry = 0;
  for (int k = first; k <= last; ++k) carry = (carry + limbs[k]) >> LIMB_BITS;
  const long sign = carry < 0 ? -1 : 1;
  long top = 0;  // The highest digit that is not zero, and the one below it.
  int top_at = 0;
  long below = 0;
  carry = 0;
  for (int k = first; k <= last; ++k) {
    carry += sign * limbs[k];
    const long digit = carry & LIMB_MASK;
    carry >>= LIMB_BITS;
    if (digit != 0) {
      top = digit << LIMB_BITS | below;
      top_at = k;
    }
    below = digit;
  }
  Wide sum = {0, 0};
  if (top == 0) return sum;
  const int excess = 64 - (int)clz(top) - 25;
  sum.mantissa = (float)(int)(sign * (((top >> excess) + 1) >> 1));
  sum.exponent = top_at * LIMB_BITS + excess;
  return sum;
}

// det[d, p - o, q - r], where r is o or zero: then it is det[d,p,q] + det[d,r,p] + det[d,q,o].
OUT_OF_LINE Wide exact_determinant(const Point d, const Point p, const Point o, const Point q,
                                   const Point r) {
  // Each of those three takes two neighbours of r, p, q, o.
  const float numbers[15] = {r.x, r.y, r.z, p.x, p.y, p.z, q.x, q.y,
                             q.z, o.x, o.y, o.z, d.x, d.y, d.z};
  long limbs[LIMBS];
  for (int k = 0; k < LIMBS; ++k) limbs[k] = 0;
  int first = LIMBS;
  int last = 0;
  ROLLED
  for (int term = 0; term < 18; ++term) {
    const int pair = term / 6 * 3;
    const int i = term / 2 % 3;
    const int odd = term % 2;
    const int at = add_product(limbs, as_uint(numbers[12 + i]) ^ (uint)odd << 31,
                               as_uint(numbers[pair + (i + 1 + odd) % 3]),
                               as_uint(numbers[pair + 3 + (i + 2 - odd) % 3]));
    first = min(first, at);
    if (at != LIMBS) last = max(last, at + 4);
  }
  return round_limbs(limbs, first, last);
}

// `number` over 2^`exponent`, which is at least its own. What is not zero stays so.
INLINE float narrow(const Wide number, const int exponent) {
  return number.mantissa *
         as_float((uint)(127 + max(min(number.exponent - exponent, 0), -100)) << 23);
}

INLINE int larger_exponent(const int exponent, const Wide number) {
  return number.mantissa != 0 ? max(exponent, number.exponent) : exponent;
}
