#include "io/faces.hpp"

#include "io/edges.hpp"
#include "io/polygon.hpp"

namespace kerf::detail {
namespace {

constexpr Triangle no_uvs = {miss, miss, miss};

}  // namespace

void Faces::add_uvs(const Triangle& uvs) {
  mesh_.uv_triangles.resize(mesh_.triangles.size(), no_uvs);
  mesh_.uv_triangles.push_back(uvs);
}

void Faces::finish() {
  if (!mesh_.uv_triangles.empty()) mesh_.uv_triangles.resize(mesh_.triangles.size(), no_uvs);
  for (const Polygon& polygon : polygons_) split(polygon);
}

void Faces::split(const Polygon& polygon) {
  const auto corner_of = [](const Triangle* fan, std::size_t i) {
    return i < 2 ? fan[0][i] : fan[i - 2][2];
  };
  positions_.clear();
  for (std::size_t i = 0; i < polygon.corners; ++i) {
    const std::size_t vertex = corner_of(&mesh_.triangles[polygon.first_triangle], i);
    positions_.push_back(position_of(mesh_.vertices, vertex));
  }
  const std::vector<Triangle> parts = split_if_concave(positions_);
  for (std::vector<Triangle>* list : {&mesh_.triangles, &mesh_.uv_triangles}) {
    if (parts.empty() || list->empty()) continue;
    Triangle* const first = &(*list)[polygon.first_triangle];
    const std::vector<Triangle> fan(first, first + parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
      for (std::size_t k = 0; k < 3; ++k) first[i][k] = corner_of(fan.data(), parts[i][k]);
    }
  }
}

}  // namespace kerf::detail
