#include "c/handles.hpp"

namespace kerf::c {
namespace {

template <class Handle>
auto& height_field_of(Handle* handle) {
  auto* field = std::get_if<HeightField>(&required(handle, "field").kind);
  if (field == nullptr) refuse("the surface is a mesh, but this needs a height field");
  return *field;
}

MeshOptions mesh_options(const kerf_mesh_options* given) {
  const auto from = read_struct(given, KERF_MESH_OPTIONS);
  MeshOptions options;
  options.purpose = choose(from.purpose, {Purpose::query, Purpose::update}, "purpose");
  options.local_origin = optional_origin(from.local_origin);
  options.precision =
      choose(from.precision, {Precision::float32, Precision::float64}, "precision", KERF_FLOAT32);
  return options;
}

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

void kerf_surface_destroy(kerf_surface* surface) { delete surface; }

kerf_status kerf_mesh_create(const kerf_context* context, kerf_view vertices, kerf_view triangles,
                             const kerf_mesh_options* options, kerf_surface** mesh,
                             kerf_error* error) {
  return c::create(mesh, "mesh", error, [&] {
    const kerf::Context& on = c::context_of(context);
    const kerf::View points = c::required_view(vertices, "vertices");
    const auto indices = c::optional_view(triangles, "triangles");
    const kerf::MeshOptions chosen = c::mesh_options(options);
    return kerf_surface{
        on, indices ? kerf::Mesh(on, points, *indices, chosen) : kerf::Mesh(on, points, chosen)};
  });
}

kerf_status kerf_mesh_assign(kerf_surface* mesh, kerf_view vertices, kerf_view triangles,
                             kerf_error* error) {
  return c::guard(error, [&] {
    kerf::Mesh& target = c::mesh_of(mesh);
    const kerf::View points = c::required_view(vertices, "vertices");
    const auto indices = c::optional_view(triangles, "triangles");
    indices ? target.assign(points, *indices) : target.assign(points);
  });
}

kerf_status kerf_mesh_update(kerf_surface* mesh, kerf_view vertices, kerf_pending** pending,
                             kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    kerf::Mesh& target = c::mesh_of(mesh);
    const kerf::View points = c::required_view(vertices, "vertices");
    if (later) return target.update_vertices_async(points);
    target.update_vertices(points);
    return kerf::Pending();
  });
}

kerf_status kerf_mesh_update_part(kerf_surface* mesh, size_t first, kerf_view vertices,
                                  kerf_error* error) {
  return c::guard(error, [&] {
    c::mesh_of(mesh).update_vertices(first, c::required_view(vertices, "vertices"));
  });
}

kerf_status kerf_mesh_optimize(kerf_surface* mesh, kerf_error* error) {
  return c::guard(error, [&] { c::mesh_of(mesh).optimize(); });
}

kerf_status kerf_mesh_set_masks(kerf_surface* mesh, kerf_view masks, kerf_error* error) {
  return c::guard(error, [&] {
    c::mesh_of(mesh).set_masks(c::optional_view(masks, "masks").value_or(kerf::View()));
  });
}

kerf_status kerf_height_field_create(const kerf_context* context, kerf_view heights, kerf_grid grid,
                                     const kerf_height_field_options* options, kerf_surface** field,
                                     kerf_error* error) {
  return c::create(field, "field", error, [&] {
    const auto from = c::read_struct(options, KERF_HEIGHT_FIELD_OPTIONS);
    return kerf_surface{
        c::context_of(context),
        kerf::HeightField(
            c::context_of(context), c::required_view(heights, "heights"),
            {grid.columns, grid.rows, std::to_array(grid.spacing), std::to_array(grid.origin)},
            {c::optional_origin(from.local_origin)})};
  });
}

kerf_status kerf_height_field_update(kerf_surface* field, kerf_view heights, kerf_pending** pending,
                                     kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    kerf::HeightField& target = c::height_field_of(field);
    const kerf::View samples = c::required_view(heights, "heights");
    if (later) return target.update_heights_async(samples);
    target.update_heights(samples);
    return kerf::Pending();
  });
}

kerf_status kerf_height_field_update_part(kerf_surface* field, kerf_grid_region region,
                                          kerf_view heights, kerf_error* error) {
  return c::guard(error, [&] {
    c::height_field_of(field).update_heights(
        {region.first_column, region.first_row, region.columns, region.rows},
        c::required_view(heights, "heights"));
  });
}

kerf_status kerf_height_field_holes(const kerf_surface* field, size_t* holes, kerf_error* error) {
  return c::guard(error, [&] { c::required(holes, "holes") = c::height_field_of(field).holes(); });
}

kerf_status kerf_surface_describe(const kerf_surface* surface, kerf_surface_info* info,
                                  kerf_error* error) {
  return c::guard(error, [&] {
    const kerf::Surface& any = c::surface_of(surface);
    kerf_surface_info all{.triangle_count = any.triangle_count(),
                          .device_bytes = any.device_bytes(),
                          .precision = KERF_FLOAT32};
    std::ranges::copy(any.local_origin(), all.local_origin);
    if (const auto* mesh = std::get_if<kerf::Mesh>(&surface->kind)) {
      all.vertex_count = mesh->vertex_count();
      all.non_finite_triangles = mesh->non_finite_triangles();
      if (mesh->precision() == kerf::Precision::float64) all.precision = KERF_FLOAT64;
    } else {
      const auto [columns, rows, spacing, origin] = c::height_field_of(surface).grid();
      all.grid = {columns, rows, {spacing[0], spacing[1]}, {origin[0], origin[1]}};
    }
    c::write_struct(info, all, "info");
  });
}
