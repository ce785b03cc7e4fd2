#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "kerf/io/mesh_data.hpp"

// How the triangles of a mesh on the host meet. Vertices at exactly equal positions count as one.
namespace kerf::detail {

inline Double3 position_of(const io::Rows& vertices, std::size_t i) {
  return {vertices(i, 0), vertices(i, 1), vertices(i, 2)};
}

/// Throws if the mesh's arrays do not fit each other.
void check_mesh_arrays(const io::MeshData& mesh);

/// For each vertex, the first one at the same position. Throws as check_mesh_arrays() does.
std::vector<std::uint32_t> first_equal_vertices(const io::MeshData& mesh);

bool is_finite_triangle(const io::MeshData& mesh, std::size_t i);

/// Of the finite triangles.
std::optional<io::MeshSummary::Bounds> bounds_of(const io::MeshData& mesh);

struct MeshEdge {
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  std::size_t forward = 0;  ///< The triangles that run from `low` to `high`.
  std::size_t backward = 0;

  [[nodiscard]] bool is_open() const { return (forward + backward) % 2 != 0; }
};

/// Visits each edge once. `joined` is from first_equal_vertices(). A triangle has no edges if it is
/// not finite or has two corners at one position.
void for_each_edge(const io::MeshData& mesh, const std::vector<std::uint32_t>& joined,
                   const std::function<void(const MeshEdge&)>& visit);

/// Adds a word to a hash whose low bits are all usable.
constexpr std::uint64_t mix_into(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word ^ (word >> 32)) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 32);
}

}  // namespace kerf::detail
