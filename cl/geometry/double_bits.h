// Results that are doubles, on any device.
#pragma once

#include "real.h"

// The bits of `number` as a double. Integer arithmetic serves devices without double support.
INLINE ulong double_bits(const real number) {
#if DOUBLES
  return as_ulong(number);
#else
  const ulong sign = (ulong)(as_uint(number) >> 31) << 63;
  const uint size = as_uint(number) & 0x7FFFFFFFu;
  if (size == 0) return sign;
  const uint shift = size < 0x800000u ? clz(size) - 8 : 0;
  const ulong bias = size >= 0x7F800000u ? 2047 - 255 : 1023 - 127 - shift;
  return sign | (((ulong)(size << shift) << 29) + (bias << 52));
#endif
}
