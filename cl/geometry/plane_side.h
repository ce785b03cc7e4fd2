// The exact side of a plane whose coefficients are doubles, on any device.
#pragma once

#include "geometry/double_bits.h"

// A product of two finite doubles: `sign` (`high` 2^64 + `low`) 2^`exponent`.
typedef struct {
  ulong low, high;
  int exponent, sign;
} LongProduct;

INLINE LongProduct long_product(const ulong a, const ulong b) {
  const ulong one = 1ul << 52;
  const int a_exponent = a >> 52 & 0x7FF;
  const int b_exponent = b >> 52 & 0x7FF;
  const ulong x = a % one + (a_exponent != 0 ? one : 0);
  const ulong y = b % one + (b_exponent != 0 ? one : 0);
  const LongProduct product = {x * y, mul_hi(x, y), max(a_exponent, 1) + max(b_exponent, 1),
                               x == 0 || y == 0 ? 0 : 1 - 2 * (int)((a ^ b) >> 63)};
  return product;
}

// The 32 bits of a product that stand for 2^`exponent` and up, with its sign.
INLINE long digit_at(const LongProduct product, const int exponent) {
  const int shift = exponent - product.exponent;
  if (shift <= -32 || shift >= 128) return 0;
  const ulong bits = shift < 0    ? product.low << -shift
                     : shift < 64 ? product.low >> shift | product.high << 1 << (63 - shift)
                                  : product.high >> (shift - 64);
  return product.sign * (long)(uint)bits;
}

// The sign of row . (p, 1) - offset, where all numbers are doubles' bits. The sum is taken digit by
// digit from the lowest, so only its carry is kept.
OUT_OF_LINE int exact_plane_side(global const ulong* row, const ulong x, const ulong y,
                                 const ulong z, const ulong offset) {
  const LongProduct terms[5] = {long_product(row[0], x), long_product(row[1], y),
                                long_product(row[2], z), long_product(row[3], double_bits(1)),
                                long_product(offset, double_bits(-1))};
  int lowest = INT_MAX;
  int highest = 0;
#pragma unroll
  for (int k = 0; k < 5; ++k) {
    lowest = terms[k].sign != 0 ? min(lowest, terms[k].exponent) : lowest;
    highest = terms[k].sign != 0 ? max(highest, terms[k].exponent) : highest;
  }
  long carry = 0;
  uint digits = 0;
  for (int exponent = lowest; exponent < highest + 106; exponent += 32) {
#pragma unroll
    for (int k = 0; k < 5; ++k) carry += digit_at(terms[k], exponent);
    digits |= (uint)carry;
    carry >>= 32;
  }
  return carry < 0 ? -1 : carry > 0 || digits != 0;
}
