#include "io/edges.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "kerf/error.hpp"

namespace kerf::detail {
namespace {

using PositionBits = std::array<std::uint64_t, 3>;

/// Adding zero turns -0 into 0.
PositionBits position_bits(const io::Rows& vertices, std::size_t i) {
  return std::bit_cast<PositionBits>(
      Double3{vertices(i, 0) + 0.0, vertices(i, 1) + 0.0, vertices(i, 2) + 0.0});
}

}  // namespace

void check_mesh_arrays(const io::MeshData& mesh) {
  const std::size_t count = mesh.vertices.size();
  if (mesh.vertices.width() != 3 || count > miss) {
    throw Error(ErrorCode::invalid_argument, "vertices must be fewer than 2^32 rows of 3 numbers");
  }
  for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
    for (const std::uint32_t vertex : mesh.triangle(i)) {
      if (vertex < count) continue;
      throw Error(ErrorCode::invalid_argument, "triangle " + std::to_string(i) + " uses vertex " +
                                                   std::to_string(vertex) + " of " +
                                                   std::to_string(count));
    }
  }
}

std::vector<std::uint32_t> first_equal_vertices(const io::MeshData& mesh) {
  check_mesh_arrays(mesh);
  const io::Rows& vertices = mesh.vertices;
  std::vector<std::uint32_t> first(vertices.size());
  std::vector<std::uint32_t> table(std::bit_ceil(vertices.size() * 3 / 2 + 1), miss);
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const PositionBits bits = position_bits(vertices, i);
    std::uint64_t hash = 0;
    for (const std::uint64_t word : bits) hash = mix_into(hash, word);
    std::size_t slot = hash & (table.size() - 1);
    while (table[slot] != miss && position_bits(vertices, table[slot]) != bits) {
      slot = (slot + 1) & (table.size() - 1);
    }
    if (table[slot] == miss) table[slot] = static_cast<std::uint32_t>(i);
    first[i] = table[slot];
  }
  return first;
}

bool is_finite_triangle(const io::MeshData& mesh, std::size_t i) {
  bool finite = true;
  for (const std::uint32_t vertex : mesh.triangle(i)) {
    for (std::size_t k = 0; k < 3; ++k) finite = finite && std::isfinite(mesh.vertices(vertex, k));
  }
  return finite;
}

std::optional<io::MeshSummary::Bounds> bounds_of(const io::MeshData& mesh) {
  std::optional<io::MeshSummary::Bounds> bounds;
  for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
    if (!is_finite_triangle(mesh, i)) continue;
    for (const std::uint32_t vertex : mesh.triangle(i)) {
      const Double3 point = position_of(mesh.vertices, vertex);
      if (!bounds) bounds = {point, point};
      for (std::size_t k = 0; k < 3; ++k) {
        bounds->min[k] = std::min(bounds->min[k], point[k]);
        bounds->max[k] = std::max(bounds->max[k], point[k]);
      }
    }
  }
  return bounds;
}

void for_each_edge(const io::MeshData& mesh, const std::vector<std::uint32_t>& joined,
                   const std::function<void(const MeshEdge&)>& visit) {
  // An edge's key has its lower vertex in the high bits, and each direction has its own list. No
  // edge has `last_key`.
  constexpr std::uint64_t last_key = ~std::uint64_t{0};
  std::vector<std::uint64_t> forward = {last_key};
  std::vector<std::uint64_t> backward = {last_key};
  for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
    Triangle corners = mesh.triangle(i);
    for (std::uint32_t& corner : corners) corner = joined[corner];
    const auto [a, b, c] = corners;
    if (a == b || b == c || c == a || !is_finite_triangle(mesh, i)) continue;
    for (std::size_t k = 0; k < 3; ++k) {
      const auto [low, high] = std::minmax(corners[k], corners[(k + 1) % 3]);
      (low == corners[k] ? forward : backward).push_back(std::uint64_t{low} << 32 | high);
    }
  }
  std::sort(forward.begin(), forward.end());
  std::sort(backward.begin(), backward.end());
  for (auto f = forward.begin(), b = backward.begin(); std::min(*f, *b) != last_key;) {
    const std::uint64_t key = std::min(*f, *b);
    MeshEdge edge{static_cast<std::uint32_t>(key >> 32), static_cast<std::uint32_t>(key)};
    for (; *f == key; ++f) ++edge.forward;
    for (; *b == key; ++b) ++edge.backward;
    visit(edge);
  }
}

}  // namespace kerf::detail
