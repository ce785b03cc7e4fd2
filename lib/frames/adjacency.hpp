#pragma once

#include <cstdint>

#include "runtime/call.hpp"

namespace kerf::detail {

/// How triangles meet. Corners and edges are numbered as in cl/frames/corner.h.
struct Adjacency {
  Adjacency() = default;

  /// `vertices` has the vertex, below `vertex_total`, of each of `corner_count` >= 3 corners.
  Adjacency(Call& call, const Buffer& vertices, std::uint32_t corner_count,
            std::uint32_t vertex_total);

  std::uint32_t vertex_count = 0;
  Buffer offsets;        ///< Vertex v has corners `offsets[v]` to `offsets[v + 1] - 1` of these:
  Buffer corners;        ///< By vertex, then by the vertex that the edge leads to, then by number.
  Buffer opposite;       ///< For each edge, the one that runs the other way, or kerf::miss.
  bool crowded = false;  ///< Whether two edges anywhere have the same start and end.
};

}  // namespace kerf::detail
