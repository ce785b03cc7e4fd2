#pragma once

#include <cstdint>
#include <vector>

#include "runtime/stream.hpp"

namespace kerf::detail {

/// A mesh that does not fit on the device, kept on the host as the floats that the device would
/// hold.
class HostMesh {
 public:
  /// `triangles` is null for a soup. Refuses an index that is not a vertex's.
  HostMesh(Call& call, const Column& vertices, const View* triangles);

  void move_vertices(Call& call, const Column& vertices, std::uint64_t first);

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
};

}  // namespace kerf::detail
