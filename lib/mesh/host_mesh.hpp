#pragma once

#include <cstdint>
#include <vector>

#include "arrays/stream.hpp"
#include "tree/triangle_tree.hpp"

namespace kerf::detail {

/// A mesh that does not fit on the device, kept on the host as the floats that the device would
/// hold, and as doubles too if it would hold those.
class HostMesh {
 public:
  /// `triangles` is null for a soup. Refuses a vertex index that is out of range. `tree_origin` is
  /// as for a TriangleTree.
  HostMesh(Call& call, const Column& vertices, const View* triangles, const Double3& tree_origin);

  void move_vertices(Call& call, const Column& vertices, std::uint64_t first);

  /// Takes a 32-bit integer for each triangle, or none.
  void set_masks(Call& call, const View& masks);

  /// Builds a range of triangles on the device, with their masks. They are numbered from 0.
  [[nodiscard]] TriangleTree piece(Call& call, std::size_t first, std::size_t count) const;

  /// Builds the whole mesh on the device, with its masks.
  [[nodiscard]] TriangleTree whole(Call& call, Purpose purpose) const;

  /// Vertex `k` of a triangle as queries see it: the double that is kept, or else the float.
  [[nodiscard]] Double3 query_corner(std::size_t triangle, std::size_t k) const;

  [[nodiscard]] Precision precision() const { return precision_; }
  [[nodiscard]] std::size_t vertex_count() const { return vertices_.size(); }
  [[nodiscard]] std::size_t triangle_count() const {
    return soup_ ? vertices_.size() / 3 : triangles_.size();
  }
  [[nodiscard]] std::size_t non_finite() const;

  /// As TriangleTree::bounds().
  [[nodiscard]] Bounds bounds() const;

 private:
  [[nodiscard]] bool is_finite(std::size_t triangle) const;

  [[nodiscard]] std::size_t vertex_of(std::size_t triangle, std::size_t k) const {
    return soup_ ? 3 * triangle + k : triangles_[triangle][k];
  }

  [[nodiscard]] const Float3& corner(std::size_t triangle, std::size_t k) const {
    return vertices_[vertex_of(triangle, k)];
  }

  // A range of triangles as a soup, which may be put together in `storage`.
  template <class Vertex>
  View gather(const std::vector<Vertex>& vertices, std::size_t first, std::size_t count,
              std::vector<Vertex>& storage) const;

  bool soup_;
  Precision precision_;
  Double3 tree_origin_;
  std::vector<Double3> doubles_;
  std::vector<Float3> vertices_;
  std::vector<Triangle> triangles_;
  std::vector<std::uint32_t> masks_;
};

}  // namespace kerf::detail
