#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "mesh/mesh_view.hpp"

namespace kerf::detail {

/// Fingerprints of the edges that have no partner. See cl/mesh/boundary.cl.
class Boundary {
 public:
  /// Adds the edges of the `whole` mesh, or of one more piece of it.
  void add(Call& call, const MeshView& view, bool whole);

  /// There are triangles, and every edge has an even number of them.
  [[nodiscard]] bool watertight() const { return triangles_ != 0 && parity_ == Words{}; }

  /// Watertight, and consistently wound.
  [[nodiscard]] bool closed() const { return triangles_ != 0 && sum_ == Words{}; }

  /// For a closed mesh: false only if no body is written in both windings. It is unset unless the
  /// device had the whole mesh, and room for the set of cl/mesh/edge_set.h.
  [[nodiscard]] std::optional<bool> repeats_edges() const { return repeats_edges_; }

 private:
  using Words = std::array<std::uint32_t, 4>;

  Words sum_{};
  Words parity_{};
  std::uint64_t triangles_ = 0;
  std::optional<bool> repeats_edges_;
};

}  // namespace kerf::detail
