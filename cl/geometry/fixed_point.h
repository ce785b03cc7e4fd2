// The determinants of geometry/exact.h in fixed point, which fits in registers. It applies where
// the exponents within each row differ by at most 37, as they nearly always do, and gives the same
// results as the multi-limb form.
#pragma once

// The host always uses the multi-limb form, so comparing with the host checks this code.
#if !DOUBLES && !defined(__cplusplus)
#define FIXED_POINT

// A vector times 2^`scale`, as integers. It is valid only if `exact`.
typedef struct {
  long x, y, z;
  int scale;
  bool exact;
} FixedVector;

INLINE float largest_coordinate(const Point p) {
  return fmax(fmax(fabs(p.x), fabs(p.y)), fabs(p.z));
}

// From 2^23 up, every float is whole.
INLINE bool is_whole(const float x, const float factor) {
  return x == 0 || fabs(x * factor) >= 0x1p23f;
}

// p - o in fixed point, for finite points. Each coordinate is below 2^62 in magnitude.
INLINE FixedVector fixed_difference(const Point p, const Point o) {
  const float largest = fmax(largest_coordinate(p), largest_coordinate(o));
  const int scale =
      min(60 + EXPONENT_BIAS - (int)(as_uint(largest) >> FRACTION_BITS), EXPONENT_BIAS);
  const float factor = as_float((uint)(scale + EXPONENT_BIAS) << FRACTION_BITS);
  const FixedVector fixed = {
      (long)(p.x * factor) - (long)(o.x * factor), (long)(p.y * factor) - (long)(o.y * factor),
      (long)(p.z * factor) - (long)(o.z * factor), scale,
      is_whole(p.x, factor) && is_whole(p.y, factor) && is_whole(p.z, factor) &&
          is_whole(o.x, factor) && is_whole(o.y, factor) && is_whole(o.z, factor)};
  return fixed;
}

// Two's complement.
typedef struct {
  ulong low, middle, high;
} Int192;

// Adds d (a b - c e).
INLINE void add_minor(Int192* sum, const long d, const ulong a, const ulong b, const ulong c,
                      const ulong e) {
  if (d == 0) return;
  const ulong size = d < 0 ? -d : d;
  const ulong left = d < 0 ? -a : a;
  const ulong right = d < 0 ? -c : c;
  const ulong low = left * b - right * e;
  const ulong high = (ulong)mul_hi((long)left, (long)b) - (ulong)mul_hi((long)right, (long)e) -
                     (left * b < right * e ? 1 : 0);
  sum->low += low * size;
  // This cannot wrap, since `size` is below 2^61.
  const ulong carried = mul_hi(low, size) + (sum->low < low * size ? 1 : 0);
  const ulong middle = high * size + carried;
  sum->middle += middle;
  sum->high += (ulong)mul_hi((long)high, (long)size) + (middle < carried ? 1 : 0) +
               (sum->middle < middle ? 1 : 0);
}

INLINE Wide fixed_determinant(const FixedVector d, const FixedVector u, const FixedVector v) {
  Int192 sum = {0, 0, 0};
  add_minor(&sum, d.x, u.y, v.z, u.z, v.y);
  add_minor(&sum, d.y, u.z, v.x, u.x, v.z);
  add_minor(&sum, d.z, u.x, v.y, u.y, v.x);
  const bool negative = (long)sum.high < 0;
  if (negative) {
    sum.high = ~sum.high + (sum.middle == 0 && sum.low == 0 ? 1 : 0);
    sum.middle = ~sum.middle + (sum.low == 0 ? 1 : 0);
    sum.low = -sum.low;
  }
  const int words = sum.high != 0 ? 3 : sum.middle != 0 ? 2 : 1;
  const ulong top = words == 3 ? sum.high : words == 2 ? sum.middle : sum.low;
  const ulong below = words == 3 ? sum.middle : words == 2 ? sum.low : 0;
  Wide rounded = {0, 0};
  if (top == 0) return rounded;
  const int zeros = (int)clz(top);
  const int leading = (int)((top << zeros | below >> 1 >> (63 - zeros)) >> (64 - 25));
  rounded.mantissa = (float)((negative ? -1 : 1) * ((leading + 1) >> 1));
  // Match the multi-limb form's scale, whose unit is 2^-149 for each of the three factors.
  rounded.exponent = 64 * words - zeros - 1 + 3 * 149 - d.scale - u.scale - v.scale;
  return rounded;
}

#endif
