#pragma once

#include <cstdint>

#include "mesh/mesh_view.hpp"

namespace kerf::detail {

/// A fingerprint of the edges that have no opposite. See cl/mesh/boundary.cl.
class Boundary {
 public:
  /// Adds the edges of a mesh, or of one more piece of it.
  void add(Call& call, const MeshView& view);

  [[nodiscard]] bool closed() const { return triangles_ != 0 && low_ == 0 && high_ == 0; }

 private:
  std::uint64_t low_ = 0;
  std::uint64_t high_ = 0;
  std::uint64_t triangles_ = 0;
};

}  // namespace kerf::detail
