#pragma once

// What the question "inside or outside?" needs to know of a mesh.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tree/triangle_tree.hpp"

namespace kerf::detail {

/// The triangles of a tree that a mask sees. See cl/mesh/view.h.
struct SeenTriangles {
  const TriangleTree& tree;
  std::uint32_t mask;

  /// Runs a kernel whose parameters are MESH_PARAMETERS and then `more`.
  void launch(Call& call, std::string_view file, std::string_view name, std::uint64_t count,
              const std::vector<Argument>& more, Work work = Work::uneven) const;
};

/// A fingerprint of the edges that have no opposite. See cl/mesh/boundary.cl.
class Boundary {
 public:
  /// Takes in a mesh, or one more piece of it.
  void add(Call& call, const SeenTriangles& seen);

  [[nodiscard]] bool closed() const { return triangles_ != 0 && low_ == 0 && high_ == 0; }

 private:
  std::uint64_t low_ = 0;
  std::uint64_t high_ = 0;
  std::uint64_t triangles_ = 0;
};

/// The Moments of cl/distances/open_winding.cl for each node.
Buffer sum_moments(Call& call, const SeenTriangles& seen);

/// Both, as worked out on demand for the last mask that was asked about.
struct Solid {
  std::uint32_t mask = 0;
  std::optional<bool> closed;
  Buffer moments;  ///< Only of an open mesh on the device.
};

}  // namespace kerf::detail
