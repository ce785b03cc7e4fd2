// The tree over a mesh. The device keeps each vertex as a float4, and each triangle, in the tree's
// order, as three vertex numbers and its own.
#define REPEATS 1
#include "tree/extent.h"

kernel void store_vertices(RANGE, SPAN(const float, given), SPAN(float4, vertices)) {
  FOR_EACH_ITEM (i) *ITEM(vertices, i) = (float4)(vload3(0, ITEM(given, i)), 0);
}

// Triangle i of a soup (no `given`), of the caller's list, or of an earlier tree (`numbered`).
INLINE uint4 given_triangle(SPAN(const uint, given), const uint numbered, const uint i) {
  if (!given) return (uint4)(3 * i, 3 * i + 1, 3 * i + 2, i);
  return (uint4)(vload3(0, ITEM(given, i)), numbered ? ITEM(given, i)[3] : i);
}

INLINE bool all_finite(const float3 a, const float3 b, const float3 c) {
  return all(isfinite(a) & isfinite(b) & isfinite(c));
}

// The centre of each triangle's box. This is also where indices are checked.
kernel void centre_triangles(RANGE, SPAN(const uint, given), const uint numbered,
                             global const float4* restrict vertices, const uint vertex_count,
                             global float* restrict centres, global Status* status) {
  FOR_EACH_ITEM (i) {
    const uint4 triangle = given_triangle(given, given_at, given_step, numbered, i);
    float3 centre = NAN;
    if (any(triangle.xyz >= vertex_count)) {
      atomic_max(&status->bad_index, ~(uint)i);
    } else {
      const float3 a = vertices[triangle.x].xyz;
      const float3 b = vertices[triangle.y].xyz;
      const float3 c = vertices[triangle.z].xyz;
      if (all_finite(a, b, c)) centre = 0.5f * fmin(fmin(a, b), c) + 0.5f * fmax(fmax(a, b), c);
    }
    vstore3(centre, i, centres);
  }
}

// Indices are clamped so that a build that will be refused still runs safely to its end.
kernel void order_triangles(RANGE, SPAN(const uint, given), const uint numbered,
                            global const uint* restrict order, const uint vertex_count,
                            global uint4* restrict triangles) {
  FOR_EACH_ITEM (i) {
    const uint4 triangle = given_triangle(given, given_at, given_step, numbered, order[i]);
    triangles[i] = (uint4)(min(triangle.xyz, vertex_count - 1), triangle.w);
  }
}

#define LEAF_PARAMETERS \
  global const uint4 *restrict triangles, global const float4 *restrict vertices
#define LEAF_ARGUMENTS triangles, vertices

INLINE Extent leaf_extent(LEAF_PARAMETERS, const uint first, const uint size) {
  Extent extent = empty_extent();
  for (uint i = first; i < first + size; ++i) {
    const uint4 triangle = triangles[i];
    const float3 a = vertices[triangle.x].xyz;
    const float3 b = vertices[triangle.y].xyz;
    const float3 c = vertices[triangle.z].xyz;
    if (!all_finite(a, b, c)) {
      ++extent.non_finite;
      continue;
    }
    const float3 low = fmin(fmin(a, b), c);
    const float3 high = fmax(fmax(a, b), c);
    extent.low = fmin(extent.low, low);
    extent.high = fmax(extent.high, high);
    extent.primitive_area += box_area(low, high);
    if (extent.repeats) {
      const uint4 before = triangles[i == 0 ? 0 : i - 1];
      extent.repeats = before.w < triangle.w && all(vertices[before.z].xyz == c) &&
                       all(vertices[before.y].xyz == b) && all(vertices[before.x].xyz == a);
    }
  }
  return extent;
}

#include "tree/fit.h"
