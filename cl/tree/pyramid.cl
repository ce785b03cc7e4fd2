// Stores heights and fits the pyramid over them, wholly or over a rectangle.
#include "tree/pyramid.h"

// Stores `count` samples, `width` to each item of `given`. They are samples `first` and up of a
// rectangle with `columns` columns at `corner`. A work-item takes `stretch` at a time, many on a
// CPU.
kernel void store_heights(RANGE, SPAN(const float, given), const uint count, const uint stretch,
                          const uint width, const uint first, const uint2 corner,
                          const uint columns, const uint field_columns,
                          global float* restrict heights) {
  heights += corner.y * field_columns + corner.x;
  FOR_EACH_ITEM (i) {
    uint k = i * stretch;
    const uint end = k + min(stretch, count - k);
    if (DEVICE_CPU && given_step == width && columns == field_columns) {
      for (; end - k >= 8; k += 8) {
        const float8 eight = vload8(0, given + given_at + k);
        vstore8(isfinite(eight) ? eight : NAN, 0, heights + first + k);
      }
    }
    ROLLED
    for (; k < end; ++k) {
      const float height = width == 1 ? *ITEM(given, k) : ITEM(given, k / width)[k % width];
      const uint n = first + k;
      const uint place = columns == field_columns ? n : n / columns * field_columns + n % columns;
      heights[place] = isfinite(height) ? height : NAN;
    }
  }
}

INLINE float2 join(const float2 a, const float2 b) {
  return (float2)(fmin(a.x, b.x), fmax(a.y, b.y));
}

// A block's range from the level below. Places past the border stand for the last one. The lowest
// level takes its samples from `given`, if there is one, and stores them.
INLINE float2 block_range(PYRAMID_PARAMETERS, global const float* restrict given,
                          global float* restrict heights, global const float2* ranges,
                          const uint level, const uint2 block) {
  float2 range = NAN;
  if (level == 1) {
    float samples[9];
#pragma unroll
    for (uint k = 0; k < 9; ++k) {
      const uint2 sample = min(2 * block + (uint2)(k % 3, k / 3), cells);
      const uint place = sample.y * (cells.x + 1) + sample.x;
      const float height = (given ? given : heights)[place];
      samples[k] = isfinite(height) ? height : NAN;
      range = join(range, (float2)samples[k]);
    }
#pragma unroll
    for (uint k = 0; k < 9; ++k) {
      const uint2 step = (uint2)(k % 3, k / 3);
      const uint2 sample = 2 * block + step;
      if (given && all((sample == cells) | ((step < 2) & (sample < cells))))
        heights[sample.y * (cells.x + 1) + sample.x] = samples[k];
    }
  } else {
#pragma unroll
    for (uint k = 0; k < 4; ++k) {
      const uint2 below =
          min(2 * block + (uint2)(k % 2, k / 2), blocks_of_level(cells, level - 1) - 1);
      range = join(range, ranges[RANGE_AT(level - 1, below.x, below.y)]);
    }
  }
  return range;
}

// block_range() of four whole blocks in a row, in a CPU's vectors.
INLINE float8 four_ranges(PYRAMID_PARAMETERS, global const float* heights,
                          global const float2* ranges, const uint level, const uint2 block) {
  float4 low;
  float4 high;
  if (level == 1) {
    float8 lows[2] = {NAN, NAN};
    float8 highs[2] = {NAN, NAN};
#pragma unroll
    for (uint k = 0; k < 6; ++k) {
      const float8 row =
          vload8(0, heights + (2 * block.y + k / 2) * (cells.x + 1) + 2 * block.x + k % 2);
      lows[k % 2] = fmin(lows[k % 2], row);
      highs[k % 2] = fmax(highs[k % 2], row);
    }
    low = fmin(fmin(lows[0], lows[1]).even, lows[1].odd);
    high = fmax(fmax(highs[0], highs[1]).even, highs[1].odd);
  } else {
    const float16 south =
        vload16(0, (global const float*)(ranges + RANGE_AT(level - 1, 2 * block.x, 2 * block.y)));
    const float16 north = vload16(
        0, (global const float*)(ranges + RANGE_AT(level - 1, 2 * block.x, 2 * block.y + 1)));
    const float8 lows = fmin(south.even, north.even);
    const float8 highs = fmax(south.odd, north.odd);
    low = fmin(lows.even, lows.odd);
    high = fmax(highs.even, highs.odd);
  }
  return (float8)(low.x, high.x, low.y, high.y, low.z, high.z, low.w, high.w);
}

// Each tile fits one block of level `top` and all blocks within it, from level `bottom` up. The
// tiles cover a rectangle that starts at block `corner` and is `across` blocks wide. `given` is
// null, or has new heights for the whole field, packed.
TILE_KERNEL void fit_pyramid(RANGE, PYRAMID_PARAMETERS, SPAN(const float, given),
                             global float* restrict heights, global float2* ranges,
                             const uint bottom, const uint top, const uint2 corner,
                             const uint across) {
  const uint2 tile = corner + (uint2)((uint)TILE % across, (uint)TILE / across);
  for (uint level = bottom; level <= top; ++level) {
    const uint shift = top - level;
    for (uint k = get_local_id(0); k < 1u << 2 * shift; k += GROUP_SIZE) {
      const uint2 block = (tile << shift) + (uint2)(k & ((1u << shift) - 1), k >> shift);
      if (GROUP_SIZE == 1 && !given && shift >= 2 && k % 4 == 0 &&
          block.x + 4 <= cells.x >> level && block.y < cells.y >> level) {
        vstore8(four_ranges(cells, level_starts, heights, ranges, level, block), 0,
                (global float*)(ranges + RANGE_AT(level, block.x, block.y)));
        k += 3;
      } else if (all(block < blocks_of_level(cells, level))) {
        ranges[RANGE_AT(level, block.x, block.y)] = block_range(
            cells, level_starts, given ? given + given_at : 0, heights, ranges, level, block);
      }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

// Item i counts the holes among `stretch` samples.
kernel void count_holes(RANGE, global const float* heights, const uint count, const uint stretch,
                        global uint* holes) {
  FOR_EACH_ITEM (i) {
    uint found = 0;
    for (ulong k = i * stretch; k < min((i + 1) * stretch, (ulong)count); ++k)
      found += isnan(heights[k]);
    if (found != 0) atomic_add(holes, found);
  }
}
