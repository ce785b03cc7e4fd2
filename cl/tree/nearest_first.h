// Sorts a node's children by depth, without a branch. The including file defines Link and Links.
#pragma once

#include "common.h"

// Puts the nearer of two children first.
#define ORDER_CHILDREN(i, j)                        \
  {                                                 \
    const bool swap = depths.j < depths.i;          \
    const Link nearer = swap ? links->j : links->i; \
    const float depth = fmin(depths.i, depths.j);   \
    links->j = swap ? links->i : links->j;          \
    depths.j = fmax(depths.i, depths.j);            \
    links->i = nearer;                              \
    depths.i = depth;                               \
  }

INLINE float4 nearest_first(float4 depths, Links* links) {
  ORDER_CHILDREN(x, y)
  ORDER_CHILDREN(z, w)
  ORDER_CHILDREN(x, z)
  ORDER_CHILDREN(y, w)
  ORDER_CHILDREN(y, z)
  return depths;
}
