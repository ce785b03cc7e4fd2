// Floats as unsigned integers of the same order, for integer atomics and radix sorts.
#pragma once

#include "common.h"

INLINE uint ordered_bits(const float value) {
  const uint bits = as_uint(value);
  return bits >> 31 ? ~bits : bits | 0x80000000u;
}

INLINE float ordered_value(const uint bits) {
  return as_float(bits >> 31 ? bits & 0x7FFFFFFFu : ~bits);
}
