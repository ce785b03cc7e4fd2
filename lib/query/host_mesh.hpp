#pragma once

#include <cstdint>
#include <vector>

#include "runtime/stream.hpp"
#include "tree/triangle_tree.hpp"

namespace kerf::detail {

/// A mesh that does not fit on the device, kept on the host as the floats that the device would
/// hold.
class HostMesh {
 public:
  /// `triangles` is null for a soup. Refuses an index that is not a vertex's.
  HostMesh(Call& call, const Column& vertices, const View* triangles);

  void move_vertices(Call& call, const Column& vertices, std::uint64_t first);

  /// Takes a 32-bit integer for each triangle, or none.
  void set_masks(Call& call, const View& masks);
  [[nodiscard]] View masks() const { return masks_; }

  /// Builds a range of triangles on the device, with their masks. They are numbered from 0.
  [[nodiscard]] TriangleTree piece(Call& call, std::size_t first, std::size_t count) const;

  /// Vertex `k` of a triangle.
  [[nodiscard]] const Float3& corner(std::size_t triangle, std::size_t k) const {
    return vertices_[soup_ ? 3 * triangle + k : triangles_[triangle][k]];
  }

  /// A range of triangles as a soup, which may be put together in `storage`.
  [[nodiscard]] View soup(std::size_t first, std::size_t count, std::vector<Float3>& storage) const;

  [[nodiscard]] std::size_t vertex_count() const { return vertices_.size(); }
  [[nodiscard]] std::size_t triangle_count() const {
    return soup_ ? vertices_.size() / 3 : triangles_.size();
  }
  [[nodiscard]] std::size_t non_finite() const;

 private:
  bool soup_;
  std::vector<Float3> vertices_;
  std::vector<Triangle> triangles_;
  std::vector<std::uint32_t> masks_;
};

}  // namespace kerf::detail
