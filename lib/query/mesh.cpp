#include "kerf/mesh.hpp"

#include <optional>

#include "query/surface_state.hpp"
#include "runtime/access.hpp"
#include "runtime/async.hpp"
#include "runtime/fail.hpp"
#include "runtime/local_origin.hpp"
#include "runtime/views.hpp"
#include "tree/triangle_tree.hpp"

namespace kerf {
namespace detail {
namespace {

View checked_vertices(const View& vertices) { return real_items(vertices, 3, "vertices"); }

struct MeshState final : SurfaceState {
  /// `triangles` is unset for a soup.
  MeshState(const Context& context, const View& vertices, const std::optional<View>& triangles,
            const MeshOptions& options)
      : SurfaceState(Access::runtime(context)), purpose(options.purpose) {
    Call call(*runtime, "build_mesh");
    origin = local_origin(call, options.local_origin, checked_vertices(vertices));
    assign(call, vertices, triangles);
  }

  [[nodiscard]] Column column(const View& vertices) const {
    return {checked_vertices(vertices), Scalar::float32, origin};
  }

  void assign(Call& call, const View& vertices, std::optional<View> triangles) {
    if (triangles) triangles = integer_items(*triangles, 3, "triangles");
    TriangleTree built(call, column(vertices), triangles ? &*triangles : nullptr, purpose);
    call.finish();
    tree = std::move(built);
  }

  /// Without `first`, all of them.
  void update(std::optional<std::size_t> first, const Column& vertices) {
    Call call(*runtime, "update_vertices");
    const std::size_t count = vertices.view.size();
    const std::size_t all = tree.vertex_count();
    if (!first && count != all) refuse("the mesh has {} vertices, but {} were given", all, count);
    if (first && (*first > all || count > all - *first)) {
      refuse("the mesh has {} vertices, so not {} from number {} on", all, count, *first);
    }
    tree.move_vertices(call, vertices, first.value_or(0));
    call.finish();
  }

  [[nodiscard]] std::string_view ray_program() const override { return "query/mesh_rays.cl"; }

  [[nodiscard]] std::vector<Argument> arguments(Call& call) override {
    tree.repair(call);
    return {tree.nodes(), tree.triangles(), tree.vertices()};
  }

  [[nodiscard]] std::size_t triangle_count() const override { return tree.triangle_count(); }
  [[nodiscard]] std::uint64_t bytes() const override { return tree.bytes(); }

  Purpose purpose;
  TriangleTree tree;
};

MeshState& mesh_of(const std::shared_ptr<SurfaceState>& state) {
  return static_cast<MeshState&>(*state);
}

}  // namespace
}  // namespace detail

Mesh::Mesh(const Context& context, View vertices, View triangles, const MeshOptions& options)
    : Surface(std::make_shared<detail::MeshState>(context, vertices, triangles, options)) {}

Mesh::Mesh(const Context& context, View soup, const MeshOptions& options)
    : Surface(std::make_shared<detail::MeshState>(context, soup, std::nullopt, options)) {}

void Mesh::update_vertices(View vertices) {
  auto& mesh = detail::mesh_of(state());
  mesh.update(std::nullopt, mesh.column(vertices));
}

Pending Mesh::update_vertices_async(View vertices) {
  auto& mesh = detail::mesh_of(state());
  return detail::run_after_upload(
      *mesh.runtime, "update_vertices", mesh.column(vertices),
      [&mesh](const detail::Column& uploaded) { mesh.update(std::nullopt, uploaded); });
}

void Mesh::update_vertices(std::size_t first, View vertices) {
  auto& mesh = detail::mesh_of(state());
  mesh.update(first, mesh.column(vertices));
}

void Mesh::assign(View vertices, View triangles) {
  detail::Call call(*state()->runtime, "build_mesh");
  detail::mesh_of(state()).assign(call, vertices, triangles);
}

void Mesh::assign(View soup) {
  detail::Call call(*state()->runtime, "build_mesh");
  detail::mesh_of(state()).assign(call, soup, std::nullopt);
}

std::size_t Mesh::vertex_count() const {
  const detail::Call call(*state()->runtime, "vertex_count");
  return detail::mesh_of(state()).tree.vertex_count();
}

std::size_t Mesh::non_finite_triangles() const {
  const detail::Call call(*state()->runtime, "non_finite_triangles");
  return detail::mesh_of(state()).tree.non_finite();
}

}  // namespace kerf
