#pragma once

// Closest points and inside, against triangles that are on the device.

#include "kerf/distances.hpp"
#include "mesh/solid.hpp"

namespace kerf::detail {

/// Checked points, and where their answers go. At least one of the three is set.
struct PointQuery {
  Column points;
  DistanceOptions options;
  ClosestPoints* closest = nullptr;
  Array<std::uint8_t>* inside = nullptr;  ///< Not with `closest`.
  Array<float>* windings = nullptr;       ///< Of one piece. See cl/distances/winding.h.

  [[nodiscard]] bool wants_winding() const {
    return closest == nullptr || windings != nullptr ||
           (options.with_sign && options.fields.distance);
  }
};

/// Three floats for each point, in the coordinates of the tree, which is what SpatialOrder can
/// sort.
Buffer round_points(Call& call, const SeenTriangles& seen, const Span& points, std::uint64_t count);

/// `moments` is empty if the mesh is closed or the query wants no winding.
void search_points(Call& call, const TriangleTree& tree, const Buffer& moments,
                   const PointQuery& query);

}  // namespace kerf::detail
