// The corners at each vertex and the edge opposite each edge, from the edges sorted by their ends.
#include "frames/corner.h"
#include "frames/indices.h"

// Checks the caller's indices, and copies what belongs to each corner. A missing UV is NaN.
kernel void gather_corners(RANGE, SPAN(const uint, triangles), const uint vertex_count,
                           global const uint* restrict welded, SPAN(const float, uvs),
                           SPAN(const uint, uv_triangles), const uint uv_count,
                           global BadIndices* bad, global uint* restrict given_vertices,
                           global uint* restrict vertices, global float2* restrict corner_uvs) {
  FOR_EACH_ITEM (i) {
    const uint triangle = (uint)i / 3;
    const uint k = (uint)i % 3;
    const uint vertex =
        triangles ? checked_vertex(ITEM(triangles, triangle)[k], vertex_count, triangle, bad) : i;
    given_vertices[i] = vertex;
    vertices[i] = welded ? welded[vertex] : vertex;
    const uint uv = uv_triangles ? ITEM(uv_triangles, triangle)[k] : vertex;
    const bool mapped = uv_triangles ? has_uv(uv, uv_count, triangle, bad) : uvs != 0;
    if (corner_uvs) corner_uvs[i] = mapped ? vload2(0, ITEM(uvs, uv)) : (float2)(NAN);
  }
}

// The end vertex of the edge from `corner`, or `nowhere` if its triangle names a vertex twice.
INLINE uint edge_end(global const uint* vertices, const uint corner, const uint nowhere) {
  const uint a = vertices[corner];
  const uint b = vertices[next_corner(corner)];
  const uint c = vertices[previous_corner(corner)];
  return a == b || b == c || c == a ? nowhere : b;
}

// Writes each edge's end vertex. Edges are taken in `order`, or by number if that is null.
kernel void edge_ends(RANGE, global const uint* restrict vertices, const uint vertex_count,
                      global const uint* restrict order, global uint* restrict ends) {
  FOR_EACH_ITEM (i) ends[i] = edge_end(vertices, order ? order[i] : i, vertex_count);
}

kernel void edge_starts(RANGE, global const uint* restrict vertices,
                        global const uint* restrict order, global uint* restrict starts) {
  FOR_EACH_ITEM (i) starts[i] = vertices[order[i]];
}

INLINE uint first_at_least(global const uint* sorted, uint first, uint end, const uint wanted) {
  while (first < end) {
    const uint middle = first + (end - first) / 2;
    if (sorted[middle] < wanted) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

kernel void vertex_offsets(RANGE, global const uint* restrict starts, const uint count,
                           global uint* restrict offsets) {
  FOR_EACH_ITEM (i) offsets[i] = first_at_least(starts, 0, count, i);
}

// The nth edge from a to b is opposite the nth from b to a. `crowded` is set if two edges have the
// same start and end.
kernel void pair_edges(RANGE, global const uint* restrict vertices, const uint vertex_count,
                       global const uint* restrict order, global const uint* restrict ends,
                       global const uint* restrict offsets, global uint* restrict opposite,
                       global uint* crowded) {
  FOR_EACH_ITEM (i) {
    const uint from = vertices[order[i]];
    const uint to = ends[i];
    uint found = MISS;
    if (to != vertex_count) {
      const uint rank = i - first_at_least(ends, offsets[from], i, to);
      if (rank == 1) atomic_or(crowded, 1);
      const uint back = first_at_least(ends, offsets[to], offsets[to + 1], from) + rank;
      if (back < offsets[to + 1] && ends[back] == from) found = order[back];
    }
    opposite[order[i]] = found;
  }
}
