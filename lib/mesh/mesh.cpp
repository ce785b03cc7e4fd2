#include "kerf/mesh.hpp"

#include <optional>

#include "arrays/async.hpp"
#include "arrays/local_origin.hpp"
#include "arrays/views.hpp"
#include "mesh/mesh_state.hpp"
#include "rays/pieces.hpp"
#include "runtime/access.hpp"
#include "runtime/fail.hpp"
#include "runtime/retry.hpp"

namespace kerf {
namespace detail {
namespace {

View checked_vertices(const View& vertices) { return real_items(vertices, 3, "vertices"); }

// `triangles` is unset for a soup.
std::uint64_t checked_triangle_count(const View& vertices, const std::optional<View>& triangles) {
  const std::uint64_t count = triangles ? triangles->size() : vertices.size() / 3;
  if (!triangles && vertices.size() % 3 != 0) {
    refuse("a soup needs three vertices to a triangle, but has {}", vertices.size());
  }
  if (count > miss) refuse("a mesh can have {} triangles at most, not {}", miss, count);
  // Any index that was negative or too wide for 32 bits is then out of range.
  constexpr std::uint64_t most_vertices = std::uint64_t{1} << 31;
  if (triangles && vertices.size() > most_vertices) {
    refuse("an indexed mesh can have {} vertices at most, not {}", most_vertices, vertices.size());
  }
  return count;
}

}  // namespace

MeshState::MeshState(const Context& context, const View& vertices,
                     const std::optional<View>& triangles, const MeshOptions& chosen)
    : SurfaceState(Access::runtime(context)), options(chosen) {
  assign(vertices, triangles);
}

Column MeshState::column(const View& vertices) const {
  if (options.precision == Precision::float64) return {checked_vertices(vertices), Scalar::float64};
  return {checked_vertices(vertices), Scalar::float32, origin};
}

void MeshState::build(Call& call, const View& given, std::optional<View> triangles) {
  if (options.precision == Precision::float64 && !call.device().has_double) {
    refuse("double precision needs a device with cl_khr_fp64, which {} lacks", call.device().name);
  }
  solid = {};
  Column vertices = column(given);
  if (triangles) triangles = integer_items(*triangles, 3, "triangles");
  const View* indices = triangles ? &*triangles : nullptr;
  const std::uint64_t count = checked_triangle_count(vertices.view, triangles);
  const Double3 centre = local_origin(call, options.local_origin, vertices.view);
  if (options.precision == Precision::float32) vertices.origin = centre;
  const auto fits = [&] {
    return TriangleTree::fits(call, vertices.view.size(), count, call.available(),
                              options.precision);
  };
  const bool beside_the_old = fits();
  if (!beside_the_old) {
    large = HostMesh(call, vertices, indices, centre);
    origin = centre;
    // Now that the new mesh is accepted, the old one can make room for it.
    tree = {};
  }
  if (!beside_the_old && !fits()) {
    call.log(LogLevel::info,
             fmt::format("a mesh of {} triangles does not fit on the device, so each query will "
                         "build it piece by piece",
                         count));
    return;
  }
  tree = TriangleTree(call, vertices, indices, options.purpose, centre);
  origin = centre;
  large.reset();
}

void MeshState::assign(const View& vertices, const std::optional<View>& triangles) {
  run_call(*runtime, "build_mesh", [&](Call& call) { build(call, vertices, triangles); });
}

void MeshState::update(std::optional<std::size_t> first, const Column& vertices) {
  run_call(*runtime, "update_vertices", [&](Call& call) {
    const std::size_t count = vertices.view.size();
    const std::size_t all = vertex_count();
    if (!first && count != all) refuse("the mesh has {} vertices, but {} were given", all, count);
    if (first && (*first > all || count > all - *first)) {
      refuse("the mesh has {} vertices, so not {} from number {} on", all, count, *first);
    }
    solid = {};
    if (large) {
      large->move_vertices(call, vertices, first.value_or(0));
    } else {
      tree.move_vertices(call, vertices, first.value_or(0));
    }
  });
}

void MeshState::cast(Call& call, const RayQuery& query) {
  if (large) {
    cast_in_pieces(call, *large, origin, query);
  } else {
    tree.repair(call);
    cast_rays(call, mesh_target(tree, origin, spill_hint), query);
  }
}

}  // namespace detail

Mesh::Mesh(const Context& context, View vertices, View triangles, const MeshOptions& options)
    : Surface(std::make_shared<detail::MeshState>(context, vertices, triangles, options)) {}

Mesh::Mesh(const Context& context, View soup, const MeshOptions& options)
    : Surface(std::make_shared<detail::MeshState>(context, soup, std::nullopt, options)) {}

void Mesh::update_vertices(View vertices) {
  auto& mesh = detail::mesh_of(state());
  mesh.update(std::nullopt, mesh.column(vertices));
}

Pending Mesh::update_vertices_async(BorrowedView vertices) {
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
  detail::mesh_of(state()).assign(vertices, triangles);
}

void Mesh::assign(View soup) { detail::mesh_of(state()).assign(soup, std::nullopt); }

void Mesh::set_masks(View masks) {
  auto& mesh = detail::mesh_of(state());
  if (!masks.empty() && masks.scalar() != Scalar::uint32 && masks.scalar() != Scalar::int32) {
    detail::refuse("masks must be 32-bit integers");
  }
  masks = detail::integer_items(masks, 1, "masks");
  detail::run_call(*mesh.runtime, "set_masks", [&](detail::Call& call) {
    if (!masks.empty() && masks.size() != mesh.triangle_count()) {
      detail::refuse("the mesh has {} triangles, but {} masks were given", mesh.triangle_count(),
                     masks.size());
    }
    mesh.solid = {};
    if (mesh.large) {
      mesh.large->set_masks(call, masks);
    } else {
      mesh.tree.set_masks(call, masks);
    }
  });
}

std::size_t Mesh::vertex_count() const {
  const detail::Call call(*state()->runtime, "vertex_count");
  return detail::mesh_of(state()).vertex_count();
}

Precision Mesh::precision() const { return detail::mesh_of(state()).options.precision; }

std::size_t Mesh::non_finite_triangles() const {
  const detail::Call call(*state()->runtime, "non_finite_triangles");
  return detail::mesh_of(state()).non_finite();
}

}  // namespace kerf
