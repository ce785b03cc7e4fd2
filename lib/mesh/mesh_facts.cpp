#include "mesh/mesh_facts.hpp"

#include <algorithm>

#include "arrays/local_origin.hpp"
#include "arrays/stream.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

// `triangles` is unset for a soup.
std::uint64_t checked_triangle_count(const View& vertices, const std::optional<View>& triangles) {
  const std::uint64_t count = triangles ? triangles->size() : vertices.size() / 3;
  if (!triangles && vertices.size() % 3 != 0) {
    refuse("a soup needs three vertices to a triangle, but has {}", vertices.size());
  }
  if (count > miss) refuse("a mesh can have {} triangles at most, not {}", miss, count);
  // With this limit, an index that was negative or too wide for 32 bits is always out of range.
  constexpr std::uint64_t most_vertices = std::uint64_t{1} << 31;
  if (triangles && vertices.size() > most_vertices) {
    refuse("an indexed mesh can have {} vertices at most, not {}", most_vertices, vertices.size());
  }
  return count;
}

// Whether two triangles or more, each with three different corners, lie within `distance` of zero.
bool has_part_near_zero(Call& call, const View& vertices, const std::optional<View>& triangles,
                        double distance) {
  std::vector<Triangle> indices(triangles ? triangles->size() : 0);
  if (triangles) convert_on_host(call, {*triangles, Scalar::uint32}, indices);
  int found = 0;
  for (std::size_t i = 0; i < (triangles ? indices.size() : vertices.size() / 3) && found < 2;
       ++i) {
    std::array<Double3, 3> corners{};
    Bounds bounds;
    for (std::size_t k = 0; k < 3; ++k) {
      const std::size_t vertex = triangles ? indices[i][k] : 3 * i + k;
      corners[k] = point_at(vertices, std::min(vertex, vertices.size() - 1));
      bounds.add({corners[k], corners[k]});
    }
    const auto& [a, b, c] = corners;
    const bool real = a != b && b != c && c != a && std::ranges::all_of(corners, all_finite);
    found += real && bounds.reach() < distance ? 1 : 0;
  }
  return found == 2;
}

}  // namespace

SurfaceFacts mesh_facts(Call& call, const View& vertices, const std::optional<View>& triangles,
                        const MeshOptions& options) {
  const std::uint64_t count = checked_triangle_count(vertices, triangles);
  const bool doubles = vertices.scalar() == Scalar::float64;
  const OnHost on_host(call, doubles ? vertices : View());
  const View& given = doubles ? on_host.view() : vertices;
  const std::vector<Double3> sample =
      doubles ? sample_points(call, given, triangles.value_or(View())) : std::vector<Double3>();
  LocalOrigin origin = local_origin(call, options.local_origin, given, sample);
  // A part that was drawn at zero is no stray, however few of the vertices it has.
  if (origin.most_reach != Bounds::infinity &&
      has_part_near_zero(call, given, triangles, Bounds{origin.point, origin.point}.reach() / 16)) {
    origin = {};
  }
  if (options.precision == Precision::float32) {
    warn_of_merged_points(call, given, origin.point, "vertices",
                          "double precision, or another origin, keeps them apart");
  }
  return {
      count,
      vertices.size(),
      origin.point,
      origin.most_reach,
      doubles ? earlier_rounding(sample) : rounding_of_floats,
      doubles && options.precision == Precision::float32 && rounding_moves(given, origin.point)};
}

}  // namespace kerf::detail
