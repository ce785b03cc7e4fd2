// The steps of a grid's query that take each sample of a block by itself. They move the bits of
// numbers, so one program serves floats and doubles.
#include "grids/run.h"

// Writes each sample as a point of three numbers, of `words` words each. The `schedule` lists them
// brick by brick, each from its middle, so that work-items which run together traverse the same
// nodes. `shape.w` is the side of a brick.
kernel void place_samples(RANGE, const uint4 shape, global const uint* restrict table,
                          const uint words, global uint* restrict points,
                          global uint* restrict schedule) {
  FOR_EACH_ITEM (n) {
    const uint3 at = indices_of(shape, n);
    for (uint word = 0; word < words; ++word) {
      points[3 * n * words + word] = table[3 * at.x * words + word];
      points[(3 * n + 1) * words + word] = table[(3 * at.y + 1) * words + word];
      points[(3 * n + 2) * words + word] = table[(3 * at.z + 2) * words + word];
    }
    const uint3 brick = at - at % shape.w;
    const uint3 sides = min(shape.xyz - brick, (uint3)shape.w);
    const uint3 within = (at - brick + sides / 2) % sides;
    const uint before =
        (brick.x * shape.y + brick.y * sides.x) * shape.z + brick.z * sides.x * sides.y;
    schedule[before + (within.x * sides.y + within.y) * sides.z + within.z] = n;
  }
}

// A byte for each sample, from the bits of its run.
kernel void unpack_runs(RANGE, const uint4 shape, global const ulong* restrict bits,
                        SPAN(uchar, flags)) {
  FOR_EACH_ITEM (n) {
    const uint row = (uint)n / shape.z;
    const uint k = (uint)n - row * shape.z;
    // The length of runs is a power of two.
    const uint run = row * runs_in_a_row(shape) + (k >> (31 - clz(shape.w)));
    *ITEM(flags, n) = bits[run] >> (k & (shape.w - 1)) & 1;
  }
}

// A sample whose brick has no `nearest` triangle takes the brick's flag. The others are added to
// the `schedule`, which has `listed` of them. `shape.w` is the side of a brick.
kernel void settle_bricks(RANGE, const uint4 shape, global const uint* restrict nearest,
                          global const uchar* restrict brick_flags, SPAN(uchar, flags),
                          global uint* restrict schedule, global uint* listed) {
  const uint3 bricks = (shape.xyz + shape.w - 1) / shape.w;
  FOR_EACH_ITEM (n) {
    const uint3 at = indices_of(shape, n) / shape.w;
    const uint brick = (at.x * bricks.y + at.y) * bricks.z + at.z;
    if (nearest[brick] == MISS) {
      *ITEM(flags, n) = brick_flags[brick];
    } else {
      schedule[atomic_inc(listed)] = n;
    }
  }
}

// The inverse of double_bits(), for a number with no sign.
INLINE uint float_bits(const ulong bits) {
  const uint exponent = bits >> 52;
  if (exponent == 0 || exponent == 2047) return exponent == 0 ? 0 : 0x7F800000u;
  if (exponent > 1023 - 127) return (bits - ((ulong)(1023 - 127) << 52)) >> 29;
  return (((uint)(bits >> 29) & 0x7FFFFFu) | 0x800000u) >> (1023 - 126 - exponent);
}

// Writes the distances that were `found` as `floats` or `doubles`. With `resumes`, a lesser one
// that is there stays. `inside` is null, or says which are negative.
kernel void keep_distances(RANGE, global const ulong* restrict found, SPAN(const uchar, inside),
                           const uint resumes, SPAN(uint, floats), SPAN(ulong, doubles)) {
  const ulong sign = doubles ? 1ul << 63 : 1ul << 31;
  FOR_EACH_ITEM (n) {
    ulong bits = doubles ? found[n] : float_bits(found[n]);
    if (resumes) bits = min(bits, (doubles ? *ITEM(doubles, n) : *ITEM(floats, n)) & ~sign);
    if (inside && *ITEM(inside, n) && bits != 0) bits |= sign;
    if (doubles) *ITEM(doubles, n) = bits;
    if (floats) *ITEM(floats, n) = bits;
  }
}
