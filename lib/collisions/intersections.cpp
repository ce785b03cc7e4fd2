// The pairs of triangles that meet, between two meshes and within one.

#include <algorithm>

#include "arrays/async.hpp"
#include "collisions/mesh_couple.hpp"
#include "collisions/pair_keys.hpp"
#include "kerf/collisions.hpp"

namespace kerf {
namespace detail {
namespace {

void list_intersections(const MeshCouple& meshes, TrianglePairs& pairs) {
  meshes.run_query(meshes.within ? "self_intersections" : "intersections", [&](Call& call) {
    std::vector<std::uint64_t> keys;
    meshes.for_each(call, [&](const ViewCouple& views) {
      views.front.find_all_meeting(views.sides, [&](std::span<const Found> found) {
        for (const Found& pair : found) {
          const std::uint32_t a = views.first_a + pair.a;
          const std::uint32_t b = views.first_b + pair.b;
          keys.push_back(meshes.within ? unordered_key(a, b) : ordered_key(a, b));
        }
      });
      return true;
    });
    keys = sorted_keys(call.copiers(), keys);
    std::vector<std::uint32_t> numbers(keys.size());
    std::ranges::transform(keys, numbers.begin(), first_of_key);
    put_result(call, pairs.a, numbers);
    std::ranges::transform(keys, numbers.begin(), second_of_key);
    put_result(call, pairs.b, numbers);
  });
}

Pending list_intersections_later(const MeshCouple& meshes, TrianglePairs& pairs) {
  return query_later(meshes.runtime(), [meshes, &pairs] { list_intersections(meshes, pairs); });
}

bool has_intersection(const MeshCouple& meshes) {
  bool found = false;
  meshes.run_query(meshes.within ? "intersects_itself" : "intersects", [&](Call& call) {
    meshes.for_each(call, [&](const ViewCouple& views) {
      found = views.front.any_meets(views.sides);
      return !found;
    });
  });
  return found;
}

}  // namespace
}  // namespace detail

TrianglePairs intersections(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                            const IntersectionOptions& options) {
  TrianglePairs pairs;
  intersections(a, pose_a, b, pose_b, pairs, options);
  return pairs;
}

void intersections(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                   TrianglePairs& pairs, const IntersectionOptions& options) {
  detail::list_intersections({a, pose_a, options.mask_a, b, pose_b, options.mask_b}, pairs);
}

Pending intersections_async(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                            TrianglePairs& pairs, const IntersectionOptions& options) {
  return detail::list_intersections_later({a, pose_a, options.mask_a, b, pose_b, options.mask_b},
                                          pairs);
}

bool intersects(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                const IntersectionOptions& options) {
  return detail::has_intersection({a, pose_a, options.mask_a, b, pose_b, options.mask_b});
}

TrianglePairs self_intersections(const Mesh& mesh, const IntersectionOptions& options) {
  TrianglePairs pairs;
  self_intersections(mesh, pairs, options);
  return pairs;
}

void self_intersections(const Mesh& mesh, TrianglePairs& pairs,
                        const IntersectionOptions& options) {
  detail::list_intersections({mesh, options.mask_a, options.mask_b}, pairs);
}

Pending self_intersections_async(const Mesh& mesh, TrianglePairs& pairs,
                                 const IntersectionOptions& options) {
  return detail::list_intersections_later({mesh, options.mask_a, options.mask_b}, pairs);
}

bool intersects_itself(const Mesh& mesh, const IntersectionOptions& options) {
  return detail::has_intersection({mesh, options.mask_a, options.mask_b});
}

}  // namespace kerf
