#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kerf/io/export.hpp"
#include "kerf/io/rows.hpp"
#include "kerf/mesh.hpp"
#include "kerf/types.hpp"

namespace kerf::io {

/// A mesh on the host, in the file's order and with its degenerate triangles.
struct MeshData {
  Rows vertices;

  /// If set, `triangles` is empty, and vertices 3i, 3i + 1 and 3i + 2 are triangle i.
  bool soup = false;
  std::vector<Triangle> triangles;

  /// Texture coordinates, and for each triangle the numbers of its corners' ones; a corner without
  /// any has kerf::miss. `uv_triangles` is empty if no corner has any.
  std::vector<Double2> uvs;
  std::vector<Triangle> uv_triangles;

  /// The unit of length that the file names: micron, millimeter, centimeter, inch, foot or meter.
  /// Empty if it names none. Coordinates are never converted.
  std::string unit;

  [[nodiscard]] std::size_t triangle_count() const noexcept {
    return soup ? vertices.size() / 3 : triangles.size();
  }

  /// The vertex numbers of triangle `i`, in a soup too.
  [[nodiscard]] Triangle triangle(std::size_t i) const {
    if (!soup) return triangles[i];
    const auto first = static_cast<std::uint32_t>(3 * i);
    return {first, first + 1, first + 2};
  }
};

/// Reads a mesh in the format that the extension names, in any letter case: .stl, .obj, .ply,
/// .off, .gltf, .glb, .3mf, .step or .stp. The parts of a scene become one mesh, each in its place.
KERF_IO_API MeshData read_mesh(const std::filesystem::path& path);

/// Copies the triangles to the device.
inline Mesh make_mesh(const Context& context, const MeshData& data,
                      const MeshOptions& options = {}) {
  if (data.soup) return {context, data.vertices, options};
  return {context, data.vertices, data.triangles, options};
}

struct MeshSummary {
  struct Bounds {
    Double3 min{};
    Double3 max{};
  };

  std::size_t triangles = 0;
  std::size_t vertices = 0;              ///< In a soup, distinct positions.
  std::size_t non_finite_triangles = 0;  ///< Left out of the fields below.
  std::optional<Bounds> bounds;          ///< Of the triangles; unset if there are none.

  /// Edges of an odd number of triangles, once vertices at exactly equal positions are joined.
  std::size_t open_edges = 0;
  bool closed = false;  ///< Watertight: there are triangles, and no edge is open.

  std::size_t non_manifold_edges = 0;  ///< Edges of more than two triangles.

  /// Edges that are not open, along which more triangles run one way than the other: where the
  /// winding of neighbours disagrees.
  std::size_t clashing_edges = 0;

  std::size_t degenerate_triangles = 0;  ///< Whose area is zero.
  double area = 0;

  /// Negative if the triangles face inwards. It has a meaning only without holes or clashing edges.
  double volume = 0;
};

/// Needs no device.
KERF_IO_API MeshSummary summarize(const MeshData& mesh);

struct WeldOptions {
  /// The furthest that a vertex may move. Unset: a millionth of the longest side of the bounds.
  std::optional<double> tolerance;
};

struct WeldResult {
  double tolerance = 0;   ///< The one that was used.
  std::size_t moved = 0;  ///< Distinct positions.
};

/// Closes cracks: each vertex of an open edge moves onto the nearest earlier one within the
/// tolerance that has not moved itself. Vertices and triangles keep their numbers, and a
/// watertight mesh does not change. Needs no device.
KERF_IO_API WeldResult weld(MeshData& mesh, const WeldOptions& options = {});

}  // namespace kerf::io
