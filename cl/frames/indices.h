// Checks of the caller's indices. A kernel notes a bad index and runs safely to its end, and the
// host then reports the error.
#pragma once

#include "common.h"

// The first triangle with a bad vertex index and the first with a bad UV index, or MISS.
typedef struct {
  uint vertex;
  uint uv;
} BadIndices;

// Replaces a bad index by 0, so the mesh must have at least one vertex.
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
