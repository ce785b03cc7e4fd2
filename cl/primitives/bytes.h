// Bytes as floats.
#pragma once

#include "common.h"

// Unpacks a word, lowest byte first. NVIDIA converts a byte in one instruction only in this form.
INLINE float4 unpack_bytes(const uint word) {
#if DEVICE_NVIDIA
  float second;
  float third;
  asm("{ .reg .b32 b; bfe.u32 b, %1, 8, 8; cvt.rn.f32.u32 %0, b; }" : "=f"(second) : "r"(word));
  asm("{ .reg .b32 b; bfe.u32 b, %1, 16, 8; cvt.rn.f32.u32 %0, b; }" : "=f"(third) : "r"(word));
  return (float4)(word & 0xFFu, second, third, word >> 24);
#elif DEVICE_CPU && defined(__ENDIAN_LITTLE__)
  return convert_float4(convert_int4(as_uchar4(word)));
#else
  return convert_float4((uint4)(word, word >> 8, word >> 16, word >> 24) & 0xFFu);
#endif
}
