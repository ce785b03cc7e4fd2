#include "c/handles.hpp"

namespace kerf::c {
namespace {

DistanceOptions distance_options(const kerf_distance_options* given) {
  const auto from = read_struct(given, KERF_DISTANCE_OPTIONS);
  return {.max_distance = from.max_distance,
          .with_sign = from.with_sign != 0,
          .fields = {.distance = from.with_distance != 0, .point = from.with_point != 0},
          .mask = from.mask};
}

ThicknessOptions thickness_options(const kerf_thickness_options* given) {
  const auto from = read_struct(given, KERF_THICKNESS_OPTIONS);
  return {.cone_angle = from.cone_angle, .rays = from.rays, .mask = from.mask};
}

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_closest_points(const kerf_surface* mesh, kerf_view points,
                                const kerf_distance_options* options, kerf_results* results,
                                kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Mesh& target = c::mesh_of(mesh);
    const kerf::View items = c::required_view(points, "points");
    kerf::ClosestPoints& to = c::required(results, "results").closest;
    if (later) return target.closest_points_async(items, to, c::distance_options(options));
    target.closest_points(items, to, c::distance_options(options));
    return kerf::Pending();
  });
}

kerf_status kerf_inside(const kerf_surface* mesh, kerf_view points,
                        const kerf_distance_options* options, kerf_results* results,
                        kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Mesh& target = c::mesh_of(mesh);
    const kerf::View items = c::required_view(points, "points");
    auto& to = c::required(results, "results").inside;
    if (later) return target.inside_async(items, to, c::distance_options(options));
    target.inside(items, to, c::distance_options(options));
    return kerf::Pending();
  });
}

kerf_status kerf_mesh_is_closed(const kerf_surface* mesh, uint32_t mask, int32_t* closed,
                                kerf_error* error) {
  return c::guard(error, [&] { c::required(closed, "closed") = c::mesh_of(mesh).is_closed(mask); });
}

kerf_status kerf_mesh_is_solid(const kerf_surface* mesh, uint32_t mask, int32_t* solid,
                               kerf_error* error) {
  return c::guard(error, [&] { c::required(solid, "solid") = c::mesh_of(mesh).is_solid(mask); });
}

kerf_status kerf_mesh_face_rounding(const kerf_surface* mesh, const double* corners,
                                    double* rounding, kerf_error* error) {
  return c::guard(error, [&] {
    const double* p = &c::required(corners, "corners");
    c::required(rounding, "rounding") =
        c::mesh_of(mesh).face_rounding({p[0], p[1], p[2]}, {p[3], p[4], p[5]}, {p[6], p[7], p[8]});
  });
}

kerf_status kerf_thickness(const kerf_surface* mesh, const kerf_thickness_options* options,
                           kerf_results* results, kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Mesh& target = c::mesh_of(mesh);
    const kerf::ThicknessOptions chosen = c::thickness_options(options);
    kerf::Walls& to = c::required(results, "results").walls;
    if (later) return target.thickness_async(to, chosen);
    target.thickness(to, chosen);
    return kerf::Pending();
  });
}

kerf_status kerf_assembly_closest_points(const kerf_assembly* assembly, kerf_view points,
                                         const kerf_distance_options* options,
                                         kerf_results* results, kerf_pending** pending,
                                         kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Assembly& target = c::assembly_of(assembly);
    const kerf::View items = c::required_view(points, "points");
    kerf::InstancePoints& to = c::required(results, "results").instance_points;
    if (later) return target.closest_points_async(items, to, c::distance_options(options));
    target.closest_points(items, to, c::distance_options(options));
    return kerf::Pending();
  });
}

kerf_status kerf_assembly_inside(const kerf_assembly* assembly, kerf_view points,
                                 const kerf_distance_options* options, kerf_results* results,
                                 kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Assembly& target = c::assembly_of(assembly);
    const kerf::View items = c::required_view(points, "points");
    kerf::Containment& to = c::required(results, "results").containment;
    if (later) return target.inside_async(items, to, c::distance_options(options));
    target.inside(items, to, c::distance_options(options));
    return kerf::Pending();
  });
}

kerf_status kerf_assembly_part_thickness(const kerf_assembly* assembly, uint32_t part,
                                         const kerf_thickness_options* options,
                                         kerf_results* results, kerf_pending** pending,
                                         kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Assembly& target = c::assembly_of(assembly);
    kerf::Walls& to = c::required(results, "results").walls;
    if (later) return target.part_thickness_async(part, to, c::thickness_options(options));
    target.part_thickness(part, to, c::thickness_options(options));
    return kerf::Pending();
  });
}

kerf_status kerf_assembly_instance_thickness(const kerf_assembly* assembly, uint32_t instance,
                                             const kerf_thickness_options* options,
                                             kerf_results* results, kerf_pending** pending,
                                             kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Assembly& target = c::assembly_of(assembly);
    kerf::Walls& to = c::required(results, "results").walls;
    if (later) return target.instance_thickness_async(instance, to, c::thickness_options(options));
    target.instance_thickness(instance, to, c::thickness_options(options));
    return kerf::Pending();
  });
}
