// Exact determinants of reals, summed in integer limbs: no wider type, overflow or underflow.
//
// This is the rare path, so it is written for few registers rather than few steps. Like crossing.h
// it also compiles as C++, so that the host can run the same test.
#pragma once

#include "real.h"

typedef struct {
  real x, y, z;
} Point;

// mantissa * 2^exponent, on a scale that all such numbers share. The mantissa is zero, or between
// 2^FRACTION_BITS and twice that in size.
typedef struct {
  real mantissa;
  int exponent;
} Wide;

#define LIMB_BITS 24
#define LIMB_MASK 0xFFFFFF
// Three exponents span 759 bits and three mantissas 72, or for doubles 6,135 and 159. A sum of 18
// such products has 5 more. The sum of those that start in one limb reaches PRODUCT_LIMBS.
#define LIMBS BY_PRECISION(36, 263)
#define PRODUCT_LIMBS BY_PRECISION(5, 8)

#define FRACTION_MASK (((RealBits)1 << FRACTION_BITS) - 1)
#define EXPONENT_MASK (2 * EXPONENT_BIAS + 1)

INLINE int biased_exponent(const RealBits bits) {
  return max((int)(bits >> FRACTION_BITS & EXPONENT_MASK), 1) - 1;
}

INLINE Int64 mantissa_of(const RealBits bits) {
  const bool normal = (bits & (RealBits)EXPONENT_MASK << FRACTION_BITS) != 0;
  return (Int64)((bits & FRACTION_MASK) | (normal ? FRACTION_MASK + 1 : 0));
}

// Limbs take private memory, so each is only 32 bits. That holds the 24 digits at most added to it.
typedef int Limb;

// add_product() adds x y z, given as bits, and returns the lowest limb that changed: LIMBS if none
// did.
#if DOUBLES

INLINE int add_product(Limb* limbs, const RealBits x, const RealBits y, const RealBits z) {
  if (mantissa_of(x) == 0 || mantissa_of(y) == 0 || mantissa_of(z) == 0) return LIMBS;
  const int exponent = biased_exponent(x) + biased_exponent(y) + biased_exponent(z);
  const int at = exponent / LIMB_BITS;
  // Each factor has room for a third of the shift.
  const int shift = exponent % LIMB_BITS;
  const RealBits a = (RealBits)mantissa_of(x) << shift / 3;
  const RealBits b = (RealBits)mantissa_of(y) << (shift + 1) / 3;
  const RealBits c = (RealBits)mantissa_of(z) << (shift + 2) / 3;
  const RealBits carried = mul_hi(a * b, c);
  RealBits low = a * b * c;
  RealBits middle = mul_hi(a, b) * c + carried;
  RealBits high = mul_hi(mul_hi(a, b), c) + (middle < carried ? 1 : 0);
  const int sign = (x ^ y ^ z) >> SIGN_BIT != 0 ? -1 : 1;
  for (int k = 0; k < PRODUCT_LIMBS; ++k) {
    limbs[at + k] += sign * (int)(low & LIMB_MASK);
    low = low >> LIMB_BITS | middle << (64 - LIMB_BITS);
    middle = middle >> LIMB_BITS | high << (64 - LIMB_BITS);
    high >>= LIMB_BITS;
  }
  return at;
}

#else

INLINE int add_product(Limb* limbs, const RealBits x, const RealBits y, const RealBits z) {
  const Int64 xy = mantissa_of(x) * mantissa_of(y);
  if (xy == 0 || mantissa_of(z) == 0) return LIMBS;
  const int exponent = biased_exponent(x) + biased_exponent(y) + biased_exponent(z);
  const int at = exponent / LIMB_BITS;
  const Int64 shifted = mantissa_of(z) << exponent % LIMB_BITS;
  const int sign = (x ^ y ^ z) >> SIGN_BIT != 0 ? -1 : 1;
  const int a0 = (int)(xy & LIMB_MASK);
  const int a1 = (int)(xy >> LIMB_BITS);
  const int b0 = (int)(shifted & LIMB_MASK);
  const int b1 = (int)(shifted >> LIMB_BITS);
  const Int64 low = (Int64)a0 * b0;
  const Int64 middle = (Int64)a0 * b1 + (Int64)a1 * b0 + (low >> LIMB_BITS);
  const Int64 high = (Int64)a1 * b1 + (middle >> LIMB_BITS);
  limbs[at] += sign * (int)(low & LIMB_MASK);
  limbs[at + 1] += sign * (int)(middle & LIMB_MASK);
  limbs[at + 2] += sign * (int)(high & LIMB_MASK);
  limbs[at + 3] += sign * (int)(high >> LIMB_BITS);
  return at;
}

#endif

// The sum of limbs `first` to `last`, rounded to a real in a way that does not depend on where the
// limbs' borders fall, so that scaling by a power of two changes no mantissa.
INLINE Wide round_limbs(const Limb* limbs, const int first, const int last) {
  Int64 carry = 0;
  for (int k = first; k <= last; ++k) carry = (carry + limbs[k]) >> LIMB_BITS;
  const Int64 sign = carry < 0 ? -1 : 1;
  Int64 top = 0;   // The highest digit that is not zero, and the one below it.
  Int64 rest = 0;  // The two below those, which only a double needs.
  int top_at = 0;
  Int64 below = 0;
  Int64 lower = 0;
  carry = 0;
  for (int k = first; k <= last; ++k) {
    carry += sign * limbs[k];
    const Int64 digit = carry & LIMB_MASK;
    carry >>= LIMB_BITS;
    if (digit != 0) {
      top = digit << LIMB_BITS | below;
      rest = lower;
      top_at = k;
    }
    lower = below << LIMB_BITS | lower >> LIMB_BITS;
    below = digit;
  }
  Wide sum = {0, 0};
  if (top == 0) return sum;
  const int excess = 64 - (int)clz(top) - 25;
  // One bit more than a mantissa: 25 or 54.
  const Int64 leading =
      DOUBLES ? top << (29 - excess) | rest >> (2 * LIMB_BITS - 29 + excess) : top >> excess;
  sum.mantissa = (real)(BY_PRECISION(int, Int64))(sign * ((leading + 1) >> 1));
  sum.exponent = top_at * LIMB_BITS + excess;
  return sum;
}

// det[d, p - o, q - r], where r is o or zero: then it is det[d,p,q] + det[d,r,p] + det[d,q,o].
OUT_OF_LINE Wide determinant_in_limbs(const Point d, const Point p, const Point o, const Point q,
                                      const Point r) {
  // Each of the three determinants takes d and two consecutive points of r, p, q, o.
  const real numbers[15] = {r.x, r.y, r.z, p.x, p.y, p.z, q.x, q.y,
                            q.z, o.x, o.y, o.z, d.x, d.y, d.z};
  Limb limbs[LIMBS];
  for (int k = 0; k < LIMBS; ++k) limbs[k] = 0;
  int first = LIMBS;
  int last = 0;
  ROLLED
  for (int term = 0; term < 18; ++term) {
    const int pair = term / 6 * 3;
    const int i = term / 2 % 3;
    const int odd = term % 2;
    const int at = add_product(limbs, AS_REAL_BITS(numbers[12 + i]) ^ (RealBits)odd << SIGN_BIT,
                               AS_REAL_BITS(numbers[pair + (i + 1 + odd) % 3]),
                               AS_REAL_BITS(numbers[pair + 3 + (i + 2 - odd) % 3]));
    first = min(first, at);
    if (at != LIMBS) last = max(last, at + PRODUCT_LIMBS - 1);
  }
  return round_limbs(limbs, first, last);
}

#include "geometry/fixed_point.h"

// det[d, p - o, q - r], where r is o or zero.
OUT_OF_LINE Wide exact_determinant(const Point d, const Point p, const Point o, const Point q,
                                   const Point r) {
#ifdef FIXED_POINT
  const Point zero = {0, 0, 0};
  const FixedVector along = fixed_difference(d, zero);
  const FixedVector u = fixed_difference(p, o);
  const FixedVector v = fixed_difference(q, r);
  if (along.exact && u.exact && v.exact) return fixed_determinant(along, u, v);
#endif
  return determinant_in_limbs(d, p, o, q, r);
}

// `number` / 2^`exponent` as a real; `exponent` is at least the number's own. A nonzero number
// never underflows to zero.
INLINE real narrow(const Wide number, const int exponent) {
  const int scale = max(min(number.exponent - exponent, 0), BY_PRECISION(-100, -900));
  return number.mantissa * AS_REAL((RealBits)(EXPONENT_BIAS + scale) << FRACTION_BITS);
}

INLINE int larger_exponent(const int exponent, const Wide number) {
  return number.mantissa != 0 ? max(exponent, number.exponent) : exponent;
}
