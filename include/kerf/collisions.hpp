#pragma once

// One mesh against another, and against itself.
//
// Triangles are closed sets, and one with no area is its segment or point. The poses are composed
// in double, and the second mesh is rounded once into the frame of the first. Whether two triangles
// meet there is exact. Both meshes belong to one context, and may be the same. Distances and points
// are in the world's frame. A triangle with a NaN or infinite vertex takes no part.

#include <cstddef>
#include <cstdint>
#include <limits>

#include "kerf/array.hpp"
#include "kerf/detail/later_fields.hpp"
#include "kerf/export.hpp"
#include "kerf/mesh.hpp"
#include "kerf/pending.hpp"
#include "kerf/pose.hpp"
#include "kerf/types.hpp"

namespace kerf {

struct IntersectionOptions {
  /// Which triangles of each mesh are seen: see Mesh::set_masks(). Within one mesh, a triangle must
  /// pass both.
  std::uint32_t mask_a = 0xFFFFFFFF;
  std::uint32_t mask_b = 0xFFFFFFFF;

  detail::LaterFields later{};
};

/// Pairs of triangles, in order of `a` and then of `b`. Passing the same object to another query
/// reuses its storage.
struct TrianglePairs {
  Array<std::uint32_t> a;
  Array<std::uint32_t> b;
  detail::LaterFields later{};

  /// Results in host memory.
  TrianglePairs() = default;
  TrianglePairs(const Context& context, Memory memory) : a(context, memory), b(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return a.size(); }
};

/// Every pair of a triangle of `a` and one of `b` that have a point in common.
[[nodiscard]] KERF_API TrianglePairs intersections(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                                   const Pose& pose_b,
                                                   const IntersectionOptions& options = {});
KERF_API void intersections(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                            TrianglePairs& pairs, const IntersectionOptions& options = {});
KERF_API Pending intersections_async(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                     const Pose& pose_b, TrianglePairs& pairs,
                                     const IntersectionOptions& options = {});

/// Whether intersections() has a pair. It stops at the first.
[[nodiscard]] KERF_API bool intersects(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                       const Pose& pose_b, const IntersectionOptions& options = {});

/// Every pair of the mesh's triangles, with `a < b`, that share more than a common edge or vertex.
/// Those are matched by position, so a sound soup has none. Folds and copies count.
[[nodiscard]] KERF_API TrianglePairs self_intersections(const Mesh& mesh,
                                                        const IntersectionOptions& options = {});
KERF_API void self_intersections(const Mesh& mesh, TrianglePairs& pairs,
                                 const IntersectionOptions& options = {});
KERF_API Pending self_intersections_async(const Mesh& mesh, TrianglePairs& pairs,
                                          const IntersectionOptions& options = {});

/// Whether self_intersections() has a pair. It stops at the first.
[[nodiscard]] KERF_API bool intersects_itself(const Mesh& mesh,
                                              const IntersectionOptions& options = {});

struct ClearanceOptions {
  /// Meshes that are further apart than this give no answer, which is quicker.
  double max_distance = std::numeric_limits<double>::infinity();

  /// Which triangles of each mesh are seen: see Mesh::set_masks().
  std::uint32_t mask_a = 0xFFFFFFFF;
  std::uint32_t mask_b = 0xFFFFFFFF;

  detail::LaterFields later{};
};

/// The nearest points of two meshes, or none.
struct Clearance {
  double distance = std::numeric_limits<double>::infinity();

  /// Of equally near pairs, the first. Where one solid is buried in the other and no triangles
  /// meet, both points are a corner of a buried triangle, and the other triangle is kerf::miss.
  std::uint32_t triangle_a = miss;
  std::uint32_t triangle_b = miss;

  /// A query gives NaN for none.
  Double3 point_a{};
  Double3 point_b{};

  detail::LaterFields later{};

  explicit operator bool() const noexcept { return triangle_a != miss || triangle_b != miss; }
};

/// The least distance between the meshes, edge against edge included. It is 0 where their triangles
/// meet, and where one is inside the other.
[[nodiscard]] KERF_API Clearance clearance(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                           const Pose& pose_b,
                                           const ClearanceOptions& options = {});
KERF_API Pending clearance_async(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                 const Pose& pose_b, Clearance& nearest,
                                 const ClearanceOptions& options = {});

}  // namespace kerf
