#pragma once

// Finds the shells of a watertight mesh. See cl/solids/edges.h.

#include <array>
#include <cstdint>
#include <vector>

#include "mesh/mesh_state.hpp"
#include "runtime/host_pool.hpp"

namespace kerf::detail {

/// The most triangles whose half-edges and table can be numbered in 32 bits.
inline constexpr std::uint64_t most_shell_triangles = (1U << 30) - 1;

/// What the edges of a triangle show of its shell.
struct ShellFlags {
  bool conflicting = false;  ///< No winding suits all of its edges.
  bool loose = false;        ///< It ends on an edge where it lies on other triangles.
  bool doubled = false;      ///< It has faces that are written more than once.
  bool mixed = false;        ///< It also has others.
  bool unresolved = false;   ///< It has an edge across which nothing was joined.
  bool knotted = false;      ///< It ends on one that is more than the rim of a shared face.
  std::uint32_t border = 0;  ///< A short hash of such edges, which is 0 if it closes by itself.
  bool untied = false;       ///< It was made by untie_knots().
  bool partitions = false;   ///< It is such a one, and has material on both sides.

  /// Whether it has an edge of more than two triangles.
  [[nodiscard]] bool shares_edges() const { return loose || doubled || unresolved; }
};

struct Shells {
  struct Member {
    std::uint32_t shell = 0;
    bool against = false;  ///< Whether it is wound against its shell's first triangle.
    bool doubled = false;  ///< Whether its face is written more than once.

    /// What it counts for in a sum over its shell, once that is consistently wound.
    [[nodiscard]] int weight() const { return (against ? -1 : 1) * (doubled ? 1 : 2); }
  };
  std::vector<Member> members;    ///< For each triangle.
  std::vector<ShellFlags> flags;  ///< For each shell, in the order of their first triangles.
};

using CornerKeys = std::array<std::uint64_t, 3>;

/// The cross product of a triangle's edges, which is twice as long as its area.
inline Double3 area_vector(const std::array<double, 9>& t) {
  const Double3 u{t[3] - t[0], t[4] - t[1], t[5] - t[2]};
  const Double3 v{t[6] - t[0], t[7] - t[1], t[8] - t[2]};
  return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

/// The first coordinate of a triangle that is hidden or not finite is NaN.
struct ShellTriangles {
  HostItems<CornerKeys> keys;
  HostItems<std::array<double, 9>> corners;  ///< In the kernels' coordinates.

  /// False for a triangle that is hidden, is not finite or has two corners at one position.
  [[nodiscard]] bool takes_part(std::size_t i) const;

  /// A hash of the edge from corner `k` to the next, which is the same for both directions.
  [[nodiscard]] std::uint64_t edge(std::size_t i, std::size_t k) const;
  [[nodiscard]] bool runs_forward(std::size_t i, std::size_t k) const {
    return keys[i][k] < keys[i][(k + 1) % 3];
  }

  /// A hash of the triangle's edges that changes sign with its winding. It sums to zero over a
  /// surface that is closed.
  [[nodiscard]] std::uint64_t boundary(std::size_t i) const;
};

/// For a closed mesh: false only if no body is written in both windings.
bool may_be_two_sided(Call& call, MeshState& mesh, std::uint32_t mask);

/// `closed` says that the mesh is consistently wound. It runs on the device if that has room.
Shells find_shells(Call& call, MeshState& mesh, std::uint32_t mask, bool closed);

/// A proof that every triangle is right as it is written, for which none leaves the device: no edge
/// has more than two, neighbours agree, and either each shell has a positive volume or there is
/// one open shell. False proves nothing.
bool plainly_faces_out(Call& call, MeshState& mesh, std::uint32_t mask);

ShellTriangles fetch_triangles(Call& call, MeshState& mesh, std::uint32_t mask,
                               bool with_keys = true);

}  // namespace kerf::detail
