// A hash of points by their bits.
#pragma once

#include "common.h"

// Mixes a point into `hash`. The high bits are the best.
INLINE uint hash_bits(uint hash, const float3 point) {
  hash = (rotate(hash, 15u) ^ as_uint(point.x)) * 0x9E3779B1u;
  hash = (rotate(hash, 15u) ^ as_uint(point.y)) * 0x9E3779B1u;
  hash = (rotate(hash, 15u) ^ as_uint(point.z)) * 0x9E3779B1u;
  return (hash ^ hash >> 15) * 0x9E3779B1u;
}
