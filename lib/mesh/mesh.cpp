#include "kerf/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "arrays/async.hpp"
#include "arrays/rounding.hpp"
#include "arrays/views.hpp"
#include "mesh/mesh_state.hpp"
#include "runtime/fail.hpp"

namespace kerf {
namespace {

detail::Column vertex_column(const detail::MeshState& mesh, const View& vertices) {
  return mesh.coordinates(detail::real_items(vertices, 3, "vertices"));
}

}  // namespace

Mesh::Mesh(const Context& context, View vertices, View triangles, const MeshOptions& options)
    : Surface(std::make_shared<detail::MeshState>(context, vertices, triangles, options)) {}

Mesh::Mesh(const Context& context, View soup, const MeshOptions& options)
    : Surface(std::make_shared<detail::MeshState>(context, soup, std::nullopt, options)) {}

void Mesh::update_vertices(View vertices) {
  auto& mesh = detail::mesh_of(state());
  mesh.update(std::nullopt, vertex_column(mesh, vertices));
}

Pending Mesh::update_vertices_async(BorrowedView vertices) {
  auto& mesh = detail::mesh_of(state());
  return detail::run_after_upload(
      *mesh.runtime, "update_vertices", vertex_column(mesh, vertices),
      [&mesh](const detail::Column& uploaded) { mesh.update(std::nullopt, uploaded); });
}

void Mesh::update_vertices(std::size_t first, View vertices) {
  auto& mesh = detail::mesh_of(state());
  mesh.update(first, vertex_column(mesh, vertices));
}

void Mesh::assign(View vertices, View triangles) {
  detail::mesh_of(state()).assign(vertices, triangles);
}

void Mesh::assign(View soup) { detail::mesh_of(state()).assign(soup, std::nullopt); }

void Mesh::set_masks(View masks) {
  auto& mesh = detail::mesh_of(state());
  if (!masks.empty() && masks.scalar() != Scalar::uint32 && masks.scalar() != Scalar::int32) {
    detail::refuse("masks must be 32-bit integers");
  }
  mesh.set_masks(detail::integer_items(masks, 1, "masks"));
}

bool Mesh::is_closed(std::uint32_t mask) const {
  detail::MeshState& mesh = detail::mesh_of(state());
  bool closed = false;
  mesh.run_query("is_closed",
                 [&](detail::Call& call) { closed = mesh.boundary(call, mask).closed(); });
  return closed;
}

Double3 Mesh::rounding_at(const Double3& point) const {
  const detail::SurfaceFacts facts = state()->facts();
  Double3 rounding{};
  for (std::size_t k = 0; k < 3; ++k) {
    const double held = precision() == Precision::float64
                            ? std::abs(point[k]) * detail::double_roundoff
                            : std::abs(point[k] - facts.origin[k]) * detail::float_roundoff;
    rounding[k] = std::max(std::abs(point[k]) * facts.earlier_rounding, 4 * held);
  }
  return rounding;
}

std::size_t Mesh::vertex_count() const { return state()->facts().vertex_count; }

Precision Mesh::precision() const { return detail::mesh_of(state()).precision(); }

std::size_t Mesh::non_finite_triangles() const {
  const detail::Call call(*state()->runtime, "non_finite_triangles");
  return detail::mesh_of(state()).non_finite();
}

}  // namespace kerf
