#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "kerf/error.hpp"
#include "kerf/io/mesh_data.hpp"

namespace kerf::io {
namespace {

using PositionBits = std::array<std::uint64_t, 3>;

/// Adding zero turns -0 into 0.
PositionBits position_bits(const Rows& vertices, std::size_t i) {
  return std::bit_cast<PositionBits>(
      Double3{vertices(i, 0) + 0.0, vertices(i, 1) + 0.0, vertices(i, 2) + 0.0});
}

/// For each vertex, the first one at the same position.
std::vector<std::uint32_t> first_equal_vertices(const Rows& vertices) {
  std::vector<std::uint32_t> first(vertices.size());
  std::vector<std::uint32_t> table(std::bit_ceil(vertices.size() * 3 / 2 + 1), miss);
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const PositionBits bits = position_bits(vertices, i);
    std::uint64_t hash = 0;
    for (const std::uint64_t word : bits) {
      hash = (hash ^ word ^ (word >> 32)) * 0x9E3779B97F4A7C15;
      hash ^= hash >> 32;
    }
    std::size_t slot = hash & (table.size() - 1);
    while (table[slot] != miss && position_bits(vertices, table[slot]) != bits) {
      slot = (slot + 1) & (table.size() - 1);
    }
    if (table[slot] == miss) table[slot] = static_cast<std::uint32_t>(i);
    first[i] = table[slot];
  }
  return first;
}

std::size_t count_odd_runs(std::vector<std::uint64_t>& keys) {
  std::sort(keys.begin(), keys.end());
  std::size_t odd = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i + 1 < keys.size() && keys[i] == keys[i + 1]) {
      ++i;
    } else {
      ++odd;
    }
  }
  return odd;
}

bool is_finite_triangle(const MeshData& mesh, std::size_t i) {
  bool finite = true;
  for (const std::uint32_t vertex : mesh.triangle(i)) {
    if (vertex >= mesh.vertices.size()) {
      throw Error(ErrorCode::invalid_argument, "triangle " + std::to_string(i) + " uses vertex " +
                                                   std::to_string(vertex) + " of " +
                                                   std::to_string(mesh.vertices.size()));
    }
    for (std::size_t k = 0; k < 3; ++k) finite = finite && std::isfinite(mesh.vertices(vertex, k));
  }
  return finite;
}

void extend(std::optional<MeshSummary::Bounds>& bounds, const Rows& vertices, std::size_t i) {
  const Double3 point = {vertices(i, 0), vertices(i, 1), vertices(i, 2)};
  if (!bounds) bounds = {point, point};
  for (std::size_t k = 0; k < 3; ++k) {
    bounds->min[k] = std::min(bounds->min[k], point[k]);
    bounds->max[k] = std::max(bounds->max[k], point[k]);
  }
}

}  // namespace

MeshSummary summarize(const MeshData& mesh) {
  if (mesh.vertices.width() != 3 || mesh.vertices.size() > miss) {
    throw Error(ErrorCode::invalid_argument, "vertices must be fewer than 2^32 rows of 3 numbers");
  }
  MeshSummary summary;
  summary.triangles = mesh.triangle_count();
  const std::vector<std::uint32_t> joined = first_equal_vertices(mesh.vertices);
  for (std::size_t i = 0; i < joined.size(); ++i) {
    if (!mesh.soup || joined[i] == i) ++summary.vertices;
  }

  std::vector<std::uint64_t> edges;
  edges.reserve(3 * summary.triangles);
  for (std::size_t i = 0; i < summary.triangles; ++i) {
    if (!is_finite_triangle(mesh, i)) {
      ++summary.non_finite_triangles;
      continue;
    }
    const Triangle triangle = mesh.triangle(i);
    for (std::size_t k = 0; k < 3; ++k) {
      extend(summary.bounds, mesh.vertices, triangle[k]);
      const auto [low, high] = std::minmax(joined[triangle[k]], joined[triangle[(k + 1) % 3]]);
      if (low != high) edges.push_back(std::uint64_t{low} << 32 | high);
    }
  }
  summary.open_edges = count_odd_runs(edges);
  summary.closed = !edges.empty() && summary.open_edges == 0;
  return summary;
}

}  // namespace kerf::io
