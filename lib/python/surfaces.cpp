// Meshes and height fields.

#include "shared_queries.hpp"

namespace kerf::python {
namespace {

// The fields, the triangles to ignore, and the mask.
using SurfaceRays = std::tuple<std::array<bool, 4>, std::optional<View>, std::uint32_t>;

RayOptions surface_ray_options(const SurfaceRays& given) {
  const auto& [fields, ignore, mask] = given;
  return {{fields[0], fields[1], fields[2], fields[3]}, ignore.value_or(View()), mask};
}

std::shared_ptr<Mesh> build_mesh(const Context& context, View vertices,
                                 std::optional<View> triangles, bool for_updates,
                                 const std::optional<Double3>& local_origin, bool doubles) {
  const MeshOptions options{for_updates ? Purpose::update : Purpose::query, local_origin,
                            doubles ? Precision::float64 : Precision::float32};
  return owned([&] {
    return triangles ? Mesh(context, vertices, *triangles, options)
                     : Mesh(context, vertices, options);
  });
}

void bind_mesh(nb::module_& module) {
  nb::class_<Mesh, Surface> type(module, "Mesh");
  type.def_static("build", build_mesh);
  type.def("update_vertices", [](Mesh& self, std::optional<std::size_t> first, View vertices) {
    work([&] { first ? self.update_vertices(*first, vertices) : self.update_vertices(vertices); });
  });
  type.def("assign", [](Mesh& self, View vertices, std::optional<View> triangles) {
    work([&] { triangles ? self.assign(vertices, *triangles) : self.assign(vertices); });
  });
  type.def("optimize", [](Mesh& self) { work([&] { self.optimize(); }); });
  type.def("set_masks", [](Mesh& self, std::optional<View> masks) {
    work([&] { self.set_masks(masks.value_or(View())); });
  });
  type.def("thickness", [](const Mesh& self, Place place, double cone_angle, std::uint32_t rays,
                           std::uint32_t mask) {
    return answer<Walls>(place, [&](Walls& found) {
      self.thickness(found, {cone_angle, rays, mask});
    });
  });
  type.def("least_walls", [](const Mesh& self, Place place, double angle, double max_thickness,
                             bool with_ends, std::uint32_t mask) {
    return answer<LeastWalls>(place, [&](LeastWalls& found) {
      self.least_walls(found, {angle, max_thickness, with_ends, mask});
    });
  });
  type.def("undercuts",
           [](const Mesh& self, Place place, const Double3& direction, std::uint32_t mask) {
             return answer<Undercuts>(
                 place, [&](Undercuts& found) { self.undercuts(direction, found, {mask}); });
           });
  bind_solid_queries<ClosestPoints, Array<std::uint8_t>>(type);
  type.def("is_closed", released(&Mesh::is_closed));
  type.def("is_solid", released(&Mesh::is_solid));
  type.def("vertex_count", released(&Mesh::vertex_count));
  type.def("non_finite_triangles", released(&Mesh::non_finite_triangles));
}

void bind_height_field(nb::module_& module) {
  using Size2 = std::array<std::size_t, 2>;
  nb::class_<HeightField, Surface> type(module, "HeightField");
  type.def_static("build", [](const Context& context, View heights, const Size2& shape,
                              const Double2& spacing, const Double2& origin,
                              const std::optional<Double3>& local_origin) {
    return owned([&] {
      return HeightField(context, heights, {shape[1], shape[0], spacing, origin}, {local_origin});
    });
  });
  type.def("update_heights",
           [](HeightField& self, View heights) { work([&] { self.update_heights(heights); }); });
  type.def("update_region",
           [](HeightField& self, const Size2& first, const Size2& shape, View heights) {
             work([&] { self.update_heights({first[1], first[0], shape[1], shape[0]}, heights); });
           });
  type.def("holes", released(&HeightField::holes));
}

}  // namespace

void bind_surfaces(nb::module_& module) {
  nb::class_<Surface> type(module, "Surface");
  bind_ray_queries<Hits, HitLists>(type, surface_ray_options);
  type.def("triangle_count", released(&Surface::triangle_count));
  type.def("local_origin", released(&Surface::local_origin));
  type.def("device_bytes", released(&Surface::device_bytes));
  bind_mesh(module);
  bind_height_field(module);

  module.def("mass_properties", [](View vertices, std::optional<View> triangles,
                                   std::optional<View> poses) {
    return fields_of(result_of([&] { return mass_properties(vertices, triangles, poses); }));
  });
}

}  // namespace kerf::python
