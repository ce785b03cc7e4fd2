// Shares a soup's vertices where they have the same bits. Each tile of triangles, in the tree's
// order, is welded by itself in local memory. That repeats the few vertices between tiles, and
// leaves each triangle's vertices near its neighbours'.
#include "tree/hash_bits.h"

// As in lib/tree/soup.cpp.
#define TILE_TRIANGLES 512
#define SLOT_BITS 11

// `doubles` is null, or has three for each vertex.
#define SOUP_PARAMETERS global const float4 *restrict vertices, global const ulong *restrict doubles

INLINE bool same_bits(SOUP_PARAMETERS, const uint i, const uint j) {
  if (doubles) return all(vload3(i, doubles) == vload3(j, doubles));
  return all(as_uint3(vertices[i].xyz) == as_uint3(vertices[j].xyz));
}

INLINE uint place_of(const uint corner) { return corner / 3 * 4 + corner % 3; }

// Writes the triangles with their new indices to `shared`, and the old index of each new vertex to
// `sources`. `total` starts as zero, and counts the new vertices.
TILE_KERNEL void share_vertices(RANGE, global const uint* restrict triangles, const uint count,
                                SOUP_PARAMETERS, global uint* restrict shared,
                                global uint* restrict sources, global uint* total) {
  local uint table[1 << SLOT_BITS];
  local ushort owners[3 * TILE_TRIANGLES];
  local ushort numbers[3 * TILE_TRIANGLES];
  local uint distinct;
  local uint start;
  const uint me = get_local_id(0);
  const uint corners = 3 * min(count - (uint)TILE * TILE_TRIANGLES, (uint)TILE_TRIANGLES);
  global const uint* given = triangles + 4 * TILE * TILE_TRIANGLES;
  global uint* written = shared + 4 * TILE * TILE_TRIANGLES;
  for (uint slot = me; slot < 1 << SLOT_BITS; slot += GROUP_SIZE) table[slot] = MISS;
  if (me == 0) distinct = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint corner = me; corner < corners; corner += GROUP_SIZE) {
    const uint index = given[place_of(corner)];
    uint slot = hash_bits(0, vertices[index].xyz) >> (32 - SLOT_BITS);
    uint met;
    do {
      met = atomic_cmpxchg(table + slot++ % (1 << SLOT_BITS), MISS, corner);
    } while (met != MISS && !same_bits(vertices, doubles, index, given[place_of(met)]));
    owners[corner] = met == MISS ? corner : met;
    if (met == MISS) numbers[corner] = atomic_inc(&distinct);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me == 0) start = atomic_add(total, distinct);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint corner = me; corner < corners; corner += GROUP_SIZE) {
    const uint place = place_of(corner);
    const uint index = start + numbers[owners[corner]];
    written[place] = index;
    if (corner % 3 == 2) written[place + 1] = given[place + 1];
    if (owners[corner] == corner) sources[index] = given[place];
  }
}

#define COPY_PARAMETERS \
  SOUP_PARAMETERS, global float4 *restrict to, global ulong *restrict doubles_to

INLINE void copy_vertex(COPY_PARAMETERS, const uint from, const uint i) {
  to[i] = vertices[from];
  if (doubles) vstore3(vload3(from, doubles), i, doubles_to);
}

kernel void gather_vertices(RANGE, global const uint* restrict sources, COPY_PARAMETERS) {
  FOR_EACH_ITEM (i) copy_vertex(vertices, doubles, to, doubles_to, sources[i], i);
}

// Gives every triangle its own vertices again, in the caller's order.
kernel void spread_vertices(RANGE, global const uint4* restrict triangles, COPY_PARAMETERS) {
  FOR_EACH_ITEM (i) {
    const uint4 triangle = triangles[i];
    copy_vertex(vertices, doubles, to, doubles_to, triangle.x, 3 * triangle.w);
    copy_vertex(vertices, doubles, to, doubles_to, triangle.y, 3 * triangle.w + 1);
    copy_vertex(vertices, doubles, to, doubles_to, triangle.z, 3 * triangle.w + 2);
  }
}

kernel void index_own_vertices(RANGE, global uint4* triangles) {
  FOR_EACH_ITEM (i) triangles[i].xyz = 3 * triangles[i].w + (uint3)(0, 1, 2);
}
