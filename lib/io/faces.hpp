#pragma once

#include <cstdint>
#include <vector>

#include "kerf/io/mesh_data.hpp"

namespace kerf::detail {

/// The most triangles of a soup or a scene: each corner has a 32-bit number.
inline constexpr std::size_t most_soup_triangles = miss / 3;

/// The corners of triangle `i` of a strip. Every other one is turned, so that all face one way.
constexpr std::array<std::size_t, 3> strip_triangle(std::size_t i) {
  return {i, i + 1 + i % 2, i + 2 - i % 2};
}

/// Turns the faces of a file into the triangles of a mesh, corner by corner. A face is kept as a
/// fan until finish(), since its positions may come later in the file.
class Faces {
 public:
  /// `mesh` outlives this object.
  explicit Faces(io::MeshData& mesh) : mesh_(mesh) {}

  void add_corner(std::uint32_t vertex, std::uint32_t uv = miss) {
    // Corners are kept as scalars, since a triangle written in parts is slow to read whole.
    const Corner corner{vertex, uv};
    if (corners_ == 0) first_ = corner;
    if (++corners_ >= 3) {
      if ((first_.uv & last_.uv & uv) != miss) add_uvs({first_.uv, last_.uv, uv});
      Triangle& triangle = mesh_.triangles.emplace_back();
      triangle[0] = first_.vertex;
      triangle[1] = last_.vertex;
      triangle[2] = vertex;
    }
    last_ = corner;
  }

  /// Returns what is wrong with the face, or null.
  [[nodiscard]] const char* end_face() {
    if (corners_ < 3) return "a face needs 3 corners or more";
    if (mesh_.triangles.size() >= miss) return "there are too many triangles";
    if (corners_ > 3) polygons_.push_back({mesh_.triangles.size() + 2 - corners_, corners_});
    corners_ = 0;
    return nullptr;
  }

  /// Replaces the fans of concave faces. The mesh must have every vertex that a face uses.
  void finish();

 private:
  struct Corner {
    std::uint32_t vertex = 0;
    std::uint32_t uv = 0;
  };

  struct Polygon {
    std::size_t first_triangle;
    std::size_t corners;
  };

  void add_uvs(const Triangle& uvs);
  void split(const Polygon& polygon);

  io::MeshData& mesh_;
  Corner first_;
  Corner last_;
  std::size_t corners_ = 0;
  std::vector<Polygon> polygons_;  // Those of more than three corners.
  std::vector<Double3> positions_;
};

}  // namespace kerf::detail
