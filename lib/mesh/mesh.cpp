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
  mesh.update(std::nullopt, vertex_column(mesh, vertices), vertices.scalar());
}

Pending Mesh::update_vertices_async(BorrowedView vertices) {
  auto& mesh = detail::mesh_of(state());
  return detail::run_after_upload(
      *mesh.runtime, "update_vertices", vertex_column(mesh, vertices),
      [&mesh, given = vertices.scalar()](const detail::Column& uploaded) {
        mesh.update(std::nullopt, uploaded, given);
      });
}

void Mesh::update_vertices(std::size_t first, View vertices) {
  auto& mesh = detail::mesh_of(state());
  mesh.update(first, vertex_column(mesh, vertices), vertices.scalar());
}

void Mesh::assign(View vertices, View triangles) {
  detail::mesh_of(state()).assign(vertices, triangles);
}

void Mesh::assign(View soup) { detail::mesh_of(state()).assign(soup, std::nullopt); }

void Mesh::optimize() {
  detail::MeshState& mesh = detail::mesh_of(state());
  mesh.run_query("optimize", [&](detail::Call& call) { mesh.optimize(call); });
}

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

double Mesh::face_rounding(const Double3& a, const Double3& b, const Double3& c) const {
  const detail::DefaultFloats floats;
  const detail::EarlierRounding earlier = state()->facts().earlier_rounding;
  const Double3 origin = detail::mesh_of(state()).coordinates({}).origin;
  const bool doubles = precision() == Precision::float64;
  Double3 normal{};
  double sum = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    const std::size_t u = (k + 1) % 3;
    const std::size_t v = (k + 2) % 3;
    normal[k] = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
    const auto [low, high] = std::minmax({a[k], b[k], c[k]});
    // A coordinate that the corners share is rounded once. Measuring rounds any other further.
    const double held = std::max(high - origin[k], origin[k] - low) * (low == high ? 2 : 4) *
                        (doubles ? detail::double_roundoff : detail::float_roundoff);
    sum += std::abs(normal[k]) * std::max(held, earlier.of(std::max(high, -low), low == high));
  }
  return sum == 0 ? 0 : sum / std::hypot(normal[0], normal[1], normal[2]);
}

std::size_t Mesh::vertex_count() const { return state()->facts().vertex_count; }

Precision Mesh::precision() const { return detail::mesh_of(state()).precision(); }

std::size_t Mesh::non_finite_triangles() const {
  const detail::Call call(*state()->runtime, "non_finite_triangles");
  return detail::mesh_of(state()).non_finite();
}

}  // namespace kerf
