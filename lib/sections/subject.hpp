#pragma once

// What a section cuts: a mesh or an assembly, in one form.

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "assembly/assembly_state.hpp"
#include "mesh/mesh_state.hpp"
#include "sections/planes.hpp"

namespace kerf::detail {

/// A mesh, or an instance.
struct PlacedShape {
  Pose pose;  ///< From the kernels' coordinates to the caller's.
  Hull hull;  ///< In the caller's coordinates.
  std::uint32_t instance = 0;
  std::uint32_t part = 0;
  std::uint32_t triangle_count = 0;
  bool was_rounded = false;  ///< As in SurfaceFacts.
  PartPlace place{};
  std::uint32_t faces = miss;  ///< Where its outward_faces() start, if it has any.
};

/// Buffers that hold all of a subject's triangles, or one piece of a mesh that is out of core.
struct TriangleStore {
  /// PIECE_PARAMETERS of cl/sections/cuts.cl, up to and with `first_triangle`.
  std::vector<Argument> arguments;

  /// Set for such a piece.
  std::optional<std::uint32_t> piece_triangles{};
};

struct SectionSubject {
  using StoreWork = std::function<void(const TriangleStore&)>;

  bool doubles = false;
  std::vector<PlacedShape> shapes{};  ///< Those that the query sees, in order.
  std::function<void(const StoreWork&)> for_each_store{};

  /// find_bodies() of a shape.
  std::function<const std::vector<std::uint32_t>&(const PlacedShape&)> bodies{};
};

// A subject is for use within the same call. It lacks the shapes that are far from all `planes`.
SectionSubject subject_of(Call& call, MeshState& mesh, std::uint32_t mask,
                          const SortedPlanes& planes);
SectionSubject subject_of(Call& call, AssemblyState& assembly, std::uint32_t mask,
                          const SortedPlanes& planes);

}  // namespace kerf::detail
