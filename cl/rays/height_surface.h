// A height field, behind the interface through which the ray kernels read a surface. The min-max
// pyramid is its tree, a cell is a leaf, and a slot is a triangle's number.
#pragma once

#include "rays/ray.h"
#include "tree/pyramid.h"

// `places` has the x of each column, and then the y of each row.
#define SURFACE_PARAMETERS                                                       \
  PYRAMID_PARAMETERS, const uint top_level, global const float *restrict places, \
      global const float *restrict heights, global const float2 *restrict ranges
#define SURFACE_ARGUMENTS cells, level_starts, top_level, places, heights, ranges

// The high word is a block's row. The low word is its column, below a marker bit that moves down
// one place with each level. A cell has no marker: its high word is all ones and its low its slot.
typedef ulong Link;
typedef ulong4 Links;

// A field of at most 2^p by 2^q cells, with p <= q and p + q <= 31, has p levels that leave three
// links waiting and q - p that leave one.
#define MOST_WAITING (31 + 15 + 1)

#define SURFACE_EMPTY (top_level == 0)
#define SURFACE_ROOT ((Link)(0x80000000u >> top_level))

INLINE bool is_node(const Link link) { return (long)link >= 0; }
INLINE uint leaf_slot(const Link link) { return (uint)link; }

// Drops a cell's first triangle. Returns whether any is left.
INLINE bool advance_in_leaf(Link* link) { return ++*link % 2 != 0; }

INLINE bool is_long_leaf(const Link link) { return false; }
INLINE int4 split_leaf(const Link link, Links* parts) { return 0; }

INLINE uint triangle_number(SURFACE_PARAMETERS, const uint slot) { return slot; }

#define HEIGHT(i, j) heights[(j) * (cells.x + 1) + (i)]
#define PLACE_X(i) places[i]
#define PLACE_Y(j) places[cells.x + 1 + (j)]

INLINE Triangle load_triangle(SURFACE_PARAMETERS, const uint slot) {
  const uint j = slot / 2 / cells.x;
  const uint i = slot / 2 - j * cells.x;
  const uint second = slot % 2;
  const Triangle triangle = {
      {PLACE_X(i), PLACE_Y(j), HEIGHT(i, j)},
      {PLACE_X(i + 1), PLACE_Y(j + second), HEIGHT(i + 1, j + second)},
      {PLACE_X(i + 1 - second), PLACE_Y(j + 1), HEIGHT(i + 1 - second, j + 1)},
      slot};
  return triangle;
}

// `one` and `other` are the depths of the children's planes along an axis, in either order.
INLINE void clip_blocks(Depths* depths, const float4 one, const float4 other, const float4 depth,
                        const float inverse) {
  const float4 padding = SLAB_PADDING(float4, fabs(one) + fabs(other), depth, inverse);
  clip(depths, fmin(one, other) - padding, fmax(one, other) + padding);
}

// The depth at which the ray enters each quarter of a block, or infinity.
INLINE float4 open_node(SURFACE_PARAMETERS, const Ray* ray, const Link link, Links* children) {
  const uint level = clz((uint)link) - 1;  // The level of the four quarters.
  const uint marker = 0x80000000u >> level;
  const uint2 first = (uint2)(2 * (uint)link ^ marker, 2 * (uint)(link >> 32));
  const uint4 column = first.x + (uint4)(0, 1, 0, 1);
  const uint4 row = first.y + (uint4)(0, 0, 1, 1);
  const uint2 blocks = blocks_of_level(cells, level);
  const uint3 i = min((first.x + (uint3)(0, 1, 2)) << level, (uint3)cells.x);
  const uint3 j = min((first.y + (uint3)(0, 1, 2)) << level, (uint3)cells.y);

  float4 low;
  float4 high;
  if (level == 0) {
    const float3 south = (float3)(HEIGHT(i.x, j.x), HEIGHT(i.y, j.x), HEIGHT(i.z, j.x));
    const float3 middle = (float3)(HEIGHT(i.x, j.y), HEIGHT(i.y, j.y), HEIGHT(i.z, j.y));
    const float3 north = (float3)(HEIGHT(i.x, j.z), HEIGHT(i.y, j.z), HEIGHT(i.z, j.z));
    const float4 a = (float4)(south.xy, middle.xy);
    const float4 b = (float4)(south.yz, middle.yz);
    const float4 c = (float4)(middle.xy, north.xy);
    const float4 d = (float4)(middle.yz, north.yz);
    low = fmin(fmin(a, b), fmin(c, d));
    high = fmax(fmax(a, b), fmax(c, d));
    *children = upsample((uint4)0xFFFFFFFFu, 2 * (row * cells.x + column));
  } else {
    const uint2 last = min(first + 1, blocks - 1);
    const float8 both =
        (float8)(ranges[RANGE_AT(level, first.x, first.y)],
                 ranges[RANGE_AT(level, last.x, first.y)], ranges[RANGE_AT(level, first.x, last.y)],
                 ranges[RANGE_AT(level, last.x, last.y)]);
    low = both.even;
    high = both.odd;
    *children = upsample(row, column | marker);
  }

  const float3 x =
      ((float3)(PLACE_X(i.x), PLACE_X(i.y), PLACE_X(i.z)) - ray->origin.x) * ray->inverse.x;
  const float3 y =
      ((float3)(PLACE_Y(j.x), PLACE_Y(j.y), PLACE_Y(j.z)) - ray->origin.y) * ray->inverse.y;
  const float4 bottom = (low - ray->origin.z) * ray->inverse.z;
  const float4 top = (high - ray->origin.z) * ray->inverse.z;
  const float4 depth = ALONG_RAY(ray, fabs(x.xyxy) + fabs(x.yzyz), fabs(y.xxyy) + fabs(y.yyzz),
                                 fabs(bottom) + fabs(top));
  Depths depths = whole_ray(ray);
  clip_blocks(&depths, x.xyxy, x.yzyz, depth, ray->inverse.x);
  clip_blocks(&depths, y.xxyy, y.yyzz, depth, ray->inverse.y);
  clip_blocks(&depths, bottom, top, depth, ray->inverse.z);
  return entries(depths, (column < blocks.x) & (row < blocks.y) & (low <= high));
}
