// Checks of the caller's indices. A kernel runs safely to its end, and the host then refuses.
#pragma once

#include "common.h"

// The lowest triangles with a bad index, or MISS.
typedef struct {
  uint vertex;
  uint uv;
} BadIndices;

// There is at least one vertex.
INLINE uint checked_vertex(const uint vertex, const uint count, const uint triangle,
                           global BadIndices* bad) {
  if (vertex < count) return vertex;
  atomic_min(&bad->vertex, triangle);
  return 0;
}

INLINE bool has_uv(const uint uv, const uint count, const uint triangle, global BadIndices* bad) {
  if (uv >= count && uv != MISS) atomic_min(&bad->uv, triangle);
  return uv < count;
}
