#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tree/triangle_tree.hpp"

namespace kerf::detail {

/// See cl/real.h.
inline constexpr Switch<bool> doubles_switch{"DOUBLES"};

/// The nodes that a kernel can take as MeshNode. See cl/mesh/links.h.
enum class Boxes {
  aligned,
  tightest,  ///< Oriented ones if the mesh has them.
};

/// Triangles on the device, as one query sees them: a whole mesh, or one piece of a mesh that is
/// out of core. Kernels number them from 0. See cl/mesh/view.h.
struct MeshView {
  const TriangleTree& tree;
  std::uint32_t mask = 0xFFFFFFFF;
  std::uint32_t first_triangle = 0;  ///< The caller's number of its triangle 0.

  /// Where the Moments of cl/distances/solid_angles.h may be kept for later queries, or null. The
  /// mesh empties it whenever it goes out of date.
  Buffer* moments = nullptr;

  /// The turns of cl/mesh/turns.h, which are null or empty unless the mesh has been oriented.
  const Buffer* turns = nullptr;

  /// Oriented nodes that only some queries gain by, or null.
  const Buffer* fitted = nullptr;

  [[nodiscard]] std::uint32_t triangle_count() const { return tree.triangle_count(); }

  /// The type of the kernels' `real`, and an argument of that type.
  [[nodiscard]] Scalar real_scalar() const;
  [[nodiscard]] Argument real(double value) const;

  /// Whether a kernel that takes `Boxes::tightest` is compiled with ORIENTED.
  [[nodiscard]] bool oriented() const { return fitted != nullptr || tree.oriented_nodes(); }

  /// The nodes, the triangles and the vertices: MESH_PARAMETERS without the masks.
  [[nodiscard]] std::vector<Argument> geometry(Boxes boxes) const;

  /// Runs a kernel whose parameters are MESH_PARAMETERS and then `more`, in the mesh's precision.
  void launch(Call& call, Kernel kernel, std::uint64_t count, const std::vector<Argument>& more,
              Boxes boxes = Boxes::aligned) const;

  /// The same for a kernel on cl/tree/traversal.h, over fewer than 2^31 queries. Its parameters are
  /// MESH_PARAMETERS, `more` and TURNS.
  void traverse(Call& call, std::string_view file, std::string_view name, std::uint64_t count,
                std::vector<Argument> more, Boxes boxes = Boxes::aligned) const;

  /// The same with the tightest boxes, and TEAM_PARAMETERS of cl/tree/teams.h after `more`.
  void traverse_in_teams(Call& call, std::string_view file, std::string_view name,
                         std::uint64_t count, std::uint32_t team,
                         const std::vector<Argument>& more) const;
};

/// A kernel of a file that includes cl/tree/traversal.h. Its groups are small, since each work-item
/// has a stack in local memory.
inline Kernel traversal_kernel(std::string_view file, std::string_view name,
                               Work work = Work::uneven) {
  return {file, name, Unit::item, {}, 64, work};
}

}  // namespace kerf::detail
