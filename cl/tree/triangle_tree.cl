// The tree over a mesh. The device keeps each vertex as a float4, and each triangle, in the tree's
// order, as three vertex numbers and its own.
#define REPEATS 1
#include "tree/bounds.h"
#include "tree/corners.h"
#include "tree/extent.h"
#include "tree/hash_bits.h"

// Also clears `status`, if there is one, which saves a launch.
kernel void store_vertices(RANGE, SPAN(const float, given), SPAN(float4, vertices),
                           global uint* status) {
  FOR_EACH_ITEM (i) *ITEM(vertices, i) = (float4)(vload3(0, ITEM(given, i)), 0);
  if (!status || get_global_id(0) != 0) return;
  for (uint k = 0; k < sizeof(Status) / 4; ++k) status[k] = 0;
}

// Triangle i of a soup (no `given`), of the caller's list, or of an earlier tree (`numbered`).
INLINE uint4 given_triangle(SPAN(const uint, given), const uint numbered, const uint i) {
  if (!given) return (uint4)(3 * i, 3 * i + 1, 3 * i + 2, i);
  return (uint4)(vload3(0, ITEM(given, i)), numbered ? ITEM(given, i)[3] : i);
}

// The centre of each triangle's box, and the bounds of the centres. This is also where indices are
// checked.
TILE_KERNEL void centre_triangles(RANGE, SPAN(const uint, given), const uint numbered,
                                  const uint count, const uint items,
                                  global const float4* restrict vertices, const uint vertex_count,
                                  global float* restrict centres, global Status* status) {
  local float4 corners[2 * GROUP_SIZE];
  float3 low = INFINITY;
  float3 high = -INFINITY;
  uint bad_index = 0;
  const uint first = TILE * GROUP_SIZE * items;
  const uint end = min(first + GROUP_SIZE * items, count);
#pragma unroll 2
  for (uint i = first + get_local_id(0); i < end; i += GROUP_SIZE) {
    const uint3 numbers = given_triangle(given, given_at, given_step, numbered, i).xyz;
    if (any(numbers >= vertex_count)) bad_index = max(bad_index, ~i);
    const float3 a = vertices[min(numbers.x, vertex_count - 1)].xyz;
    const float3 b = vertices[min(numbers.y, vertex_count - 1)].xyz;
    const float3 c = vertices[min(numbers.z, vertex_count - 1)].xyz;
    float3 centre = 0.5f * fmin(fmin(a, b), c) + 0.5f * fmax(fmax(a, b), c);
    if (!all_finite(a, b, c)) centre = NAN;
    vstore3(centre, i, centres);
    low = fmin(low, centre);
    high = fmax(high, centre);
  }
  if (bad_index != 0) atomic_max(&status->bad_index, bad_index);
  join_bounds(corners, &low, &high);
  if (get_local_id(0) == 0) merge_bounds(status->bounds, low, high);
}

// `doubles` is null, or has the bits of three for each vertex.
#define LEAF_PARAMETERS                                                           \
  global const uint4 *restrict triangles, global const float4 *restrict vertices, \
      global const ulong *restrict doubles
#define LEAF_ARGUMENTS triangles, vertices, doubles

INLINE bool same_corners(const Corners p, const Corners q) {
  return all((p.a == q.a) & (p.b == q.b) & (p.c == q.c));
}

INLINE bool is_lost_in_its_box(const Corners p) {
  const float3 u = p.b - p.a;
  const float3 v = p.c - p.a;
  const float3 shadows = fabs(fma(u.yzx, v.zxy, -u.zxy * v.yzx));
  return box_area(fmin(fmin(p.a, p.b), p.c), fmax(fmax(p.a, p.b), p.c)) >
         12 * (shadows.x + shadows.y + shadows.z);
}

#define ORDER_PARAMETERS                                                           \
  SPAN(const uint, given), const uint numbered, global const uint *restrict order, \
      const uint vertex_count
#define ORDER_ARGUMENTS PASS_SPAN(given), numbered, order, vertex_count

// Indices are clamped so that a build with a bad index, which the host then rejects, still runs
// safely to its end.
INLINE uint4 ordered_triangle(ORDER_PARAMETERS, const uint i) {
  const uint4 triangle = given_triangle(PASS_SPAN(given), numbered, order[i]);
  return (uint4)(min(triangle.xyz, (uint3)(vertex_count - 1)), triangle.w);
}

// Counts triangle i as `weight` slivers or copies. A copy is sought among the 6 triangles before,
// if they share a key.
INLINE void sample_triangle(ORDER_PARAMETERS, global const float4* restrict vertices,
                            global const uint* restrict keys, const uint i, const uint weight,
                            global Status* status) {
  const Corners corners = corners_at(vertices, ordered_triangle(ORDER_ARGUMENTS, i));
  if (is_lost_in_its_box(corners)) atomic_add(&status->slivers, weight);
  if (i < 6 || keys[i] != keys[i - 6]) return;
  bool copied = false;
  ROLLED
  for (uint back = 1; back <= 6 && !copied; ++back) {
    copied =
        same_corners(corners, corners_at(vertices, ordered_triangle(ORDER_ARGUMENTS, i - back)));
  }
  if (copied) atomic_add(&status->copies, weight);
}

// To save launches, the first `samples` items also sample one triangle in each `stride`, and the
// levels of any earlier tree are cleared.
kernel void order_triangles(RANGE, ORDER_PARAMETERS, global uint4* restrict triangles,
                            const uint samples, const uint stride,
                            global const float4* restrict vertices,
                            global const uint* restrict keys, global Status* status) {
  FOR_EACH_ITEM (i) {
    triangles[i] = ordered_triangle(ORDER_ARGUMENTS, i);
    if (i < samples) sample_triangle(ORDER_ARGUMENTS, vertices, keys, i * stride, stride, status);
  }
  if (get_global_id(0) != 0) return;
  for (uint k = 0; k < MOST_LEVELS; ++k) status->level_size[k] = status->top_size[k] = 0;
}

// A word of 31 bits that equal triangles share.
kernel void hash_triangles(RANGE, LEAF_PARAMETERS, global uint* restrict hashes) {
  FOR_EACH_ITEM (i) {
    const Corners p = corners_of(triangles, vertices, i);
    hashes[i] = hash_bits(hash_bits(hash_bits(0, p.a), p.b), p.c) >> 1;
  }
}

INLINE void add_triangle(Extent* extent, const Corners corners) {
  if (!all_finite(corners.a, corners.b, corners.c)) {
    ++extent->non_finite;
    return;
  }
  const float3 low = fmin(fmin(corners.a, corners.b), corners.c);
  const float3 high = fmax(fmax(corners.a, corners.b), corners.c);
  extent->low = fmin(extent->low, low);
  extent->high = fmax(extent->high, high);
  extent->primitive_area += box_area(low, high);
}

INLINE bool same_doubles(global const ulong* restrict doubles, const uint4 p, const uint4 q) {
  return all((vload3(p.x, doubles) == vload3(q.x, doubles)) &
             (vload3(p.y, doubles) == vload3(q.y, doubles)) &
             (vload3(p.z, doubles) == vload3(q.z, doubles)));
}

// Whether each triangle of a leaf repeats the one before it.
INLINE bool leaf_repeats(LEAF_PARAMETERS, const uint first, const uint size) {
  bool repeats = first != 0;
  ROLLED
  for (uint i = first; i < first + size && repeats; ++i) {
    repeats =
        triangles[i - 1].w < triangles[i].w &&
        same_corners(corners_of(triangles, vertices, i - 1), corners_of(triangles, vertices, i)) &&
        (!doubles || same_doubles(doubles, triangles[i - 1], triangles[i]));
  }
  return repeats;
}

INLINE Extent leaf_extent(LEAF_PARAMETERS, const uint first, const uint size) {
  Extent extent = empty_extent();
  const uint last = first + size - 1;
  // Two at a time, so that their loads overlap.
  ROLLED
  for (uint i = first; i <= last; i += 2) {
    const Corners one = corners_of(triangles, vertices, i);
    const Corners other = corners_of(triangles, vertices, min(i + 1, last));
    add_triangle(&extent, one);
    if (i != last) add_triangle(&extent, other);
    extent.repeats &= same_corners(one, other);
  }
  extent.repeats =
      extent.non_finite == size || (extent.repeats && leaf_repeats(LEAF_ARGUMENTS, first, size));
  return extent;
}

// A triangle's low corner, a hash of its corners for spotting repeats, its high corner and its
// box's area. The box is empty unless the triangle is finite.
INLINE float8 marked_box(LEAF_PARAMETERS, const uint i) {
  const Corners p = corners_of(triangles, vertices, i);
  const float3 sum = fma(p.a, (float3)0x1p-4f, fma(p.b, (float3)0x1.4p-4f, p.c * 0x1.cp-4f));
  const float mark = fma(sum.x, 0.618f, fma(sum.y, 0.786f, sum.z));
  if (!isfinite(mark)) return (float8)((float3)INFINITY, 0, (float3)-INFINITY, 0);
  const float3 low = fmin(fmin(p.a, p.b), p.c);
  const float3 high = fmax(fmax(p.a, p.b), p.c);
  const float3 size = high - low;
  return (float8)(low, mark, high, fma(size.x, size.y + size.z, size.y * size.z));
}

#include "tree/fit_treelets.h"
