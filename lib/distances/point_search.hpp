#pragma once

// Closest points and inside, against triangles that are on the device.

#include "arrays/results.hpp"
#include "kerf/distances.hpp"
#include "mesh/mesh_view.hpp"
#include "mesh/open_edges.hpp"

namespace kerf::detail {

/// With fewer points than this, sorting them takes longer than it saves.
inline constexpr std::uint64_t fewest_sorted_points = 1U << 14;

/// Checked points, and where their answers go. At least one of the three is set.
struct PointQuery {
  Column points;
  DistanceOptions options;
  ClosestPoints* closest = nullptr;
  Array<std::uint8_t>* inside = nullptr;  ///< Never set together with `closest`.
  Array<float>* windings = nullptr;       ///< See cl/distances/winding.h.
  bool closed = true;                     ///< Whether the whole mesh is a solid.
  bool turned = false;                    ///< Whether it is so only with its views' turns.

  /// Unless it is closed: its open edges, if they are few. See cl/distances/skirt.h.
  const std::vector<DirectedEdge>* open_edges = nullptr;

  /// For the pieces of a mesh: lowered to the error within which each one's winding number is held
  /// at a half. See winding_from() in cl/distances/solid_angles.h.
  double* held_within = nullptr;

  [[nodiscard]] Fields results() const;

  [[nodiscard]] bool wants_winding() const {
    return closest == nullptr || windings != nullptr ||
           (options.with_sign && options.fields.distance);
  }
};

void check_max_distance(const DistanceOptions& options);

/// Three floats for each point, in the coordinates of the tree, as SpatialOrder takes them.
Buffer round_points(Call& call, const MeshView& view, const Span& points, std::uint64_t count);

void search_points(Call& call, const MeshView& view, const PointQuery& query);

class MeshState;

/// The same for a whole mesh, within its run_query(). It finds out how the mesh is closed.
void search_mesh_points(Call& call, MeshState& mesh, PointQuery query);

}  // namespace kerf::detail
