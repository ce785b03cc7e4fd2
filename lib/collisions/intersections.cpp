// The pairs of triangles that meet, between two meshes and within one.

#include <algorithm>
#include <bit>

#include "arrays/async.hpp"
#include "collisions/mesh_couple.hpp"
#include "collisions/pair_keys.hpp"
#include "kerf/collisions.hpp"
#include "primitives/sort.hpp"

namespace kerf {
namespace detail {
namespace {

// From this many pairs on, the device sorts them sooner than the host.
constexpr std::size_t pairs_to_sort_on_device = 4096;

using NumberPairs = std::array<std::vector<std::uint32_t>, 2>;

void sort_on_device(Call& call, const MeshCouple& meshes, const NumberPairs& found,
                    TrianglePairs& pairs) {
  const auto count = static_cast<std::uint32_t>(found[0].size());
  std::array<Buffer, 2> sides;
  for (const std::size_t k : {0, 1}) {
    sides[k] = call.allocate(std::uint64_t{count} * 4);
    upload(call, {found[k], Scalar::uint32}, sides[k]);
  }
  for (const std::size_t k : {1, 0}) {
    const std::size_t triangles = (k == 0 ? meshes.a : meshes.b).mesh->facts().triangle_count;
    sort_pairs(call, sides[k], sides[1 - k], count,
               static_cast<std::uint32_t>(std::bit_width(triangles)));
  }
  size_fields(call, {{&pairs.a}, {&pairs.b}}, count);
  copy_items(call, Access::view(sides[0], Scalar::uint32, count, 1), pairs.a);
  copy_items(call, Access::view(sides[1], Scalar::uint32, count, 1), pairs.b);
}

void sort_on_host(Call& call, NumberPairs& found, TrianglePairs& pairs) {
  std::vector<std::uint64_t> keys(found[0].size());
  std::ranges::transform(found[0], found[1], keys.begin(), ordered_key);
  bucket_sort(&call.copiers(), keys);
  std::ranges::transform(keys, found[0].begin(), first_of_key);
  std::ranges::transform(keys, found[1].begin(), second_of_key);
  put_result(call, pairs.a, found[0]);
  put_result(call, pairs.b, found[1]);
}

void list_intersections(const MeshCouple& meshes, TrianglePairs& pairs) {
  meshes.run_query(meshes.within ? "self_intersections" : "intersections", [&](Call& call) {
    NumberPairs all;
    meshes.for_each(call, [&](const ViewCouple& views) {
      views.front.find_all_meeting(views.sides, [&](std::span<const Found> found) {
        std::size_t at = all[0].size();
        for (std::vector<std::uint32_t>& side : all) side.resize(at + found.size());
        for (const Found& pair : found) {
          all[0][at] = views.first_a + pair.a;
          all[1][at] = views.first_b + pair.b;
          if (meshes.within && all[0][at] > all[1][at]) std::swap(all[0][at], all[1][at]);
          ++at;
        }
      });
      return true;
    });
    const std::uint64_t most =
        std::min({call.available() / 64, call.device().largest_buffer / 4, std::uint64_t{1} << 30});
    if (all[0].size() < pairs_to_sort_on_device || all[0].size() > most) {
      return sort_on_host(call, all, pairs);
    }
    sort_on_device(call, meshes, all, pairs);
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
