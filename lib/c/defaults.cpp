// The defaults of the C structs as functions, for languages that cannot expand the macros.

#include "c/boundary.hpp"
#include "kerf/kerf.h"

namespace kerf::c {
namespace {

// `defaults` is static, so that its padding is zero and no stray bytes reach the caller.
template <class T>
kerf_status set_defaults(T* to, std::size_t size, const T& defaults, std::string_view what,
                         kerf_error* error) noexcept {
  return guard(error, [&] {
    required(to, what);
    check_struct_size(size, sizeof(T), alignof(T), what);
    std::memcpy(to, &defaults, size);
    to->size = size;
  });
}

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_context_options_init(kerf_context_options* options, size_t size,
                                      kerf_error* error) {
  static constexpr kerf_context_options defaults = KERF_CONTEXT_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_frame_input_init(kerf_frame_input* input, size_t size, kerf_error* error) {
  static constexpr kerf_frame_input defaults = KERF_FRAME_INPUT;
  return c::set_defaults(input, size, defaults, "input", error);
}

kerf_status kerf_frame_views_init(kerf_frame_views* views, size_t size, kerf_error* error) {
  static constexpr kerf_frame_views defaults = KERF_FRAME_VIEWS;
  return c::set_defaults(views, size, defaults, "views", error);
}

kerf_status kerf_frame_options_init(kerf_frame_options* options, size_t size, kerf_error* error) {
  static constexpr kerf_frame_options defaults = KERF_FRAME_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_topology_options_init(kerf_topology_options* options, size_t size,
                                       kerf_error* error) {
  static constexpr kerf_topology_options defaults = KERF_TOPOLOGY_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_point_set_options_init(kerf_point_set_options* options, size_t size,
                                        kerf_error* error) {
  static constexpr kerf_point_set_options defaults = KERF_POINT_SET_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_neighbor_options_init(kerf_neighbor_options* options, size_t size,
                                       kerf_error* error) {
  static constexpr kerf_neighbor_options defaults = KERF_NEIGHBOR_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_mesh_options_init(kerf_mesh_options* options, size_t size, kerf_error* error) {
  static constexpr kerf_mesh_options defaults = KERF_MESH_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_height_field_options_init(kerf_height_field_options* options, size_t size,
                                           kerf_error* error) {
  static constexpr kerf_height_field_options defaults = KERF_HEIGHT_FIELD_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_ray_options_init(kerf_ray_options* options, size_t size, kerf_error* error) {
  static constexpr kerf_ray_options defaults = KERF_RAY_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_distance_options_init(kerf_distance_options* options, size_t size,
                                       kerf_error* error) {
  static constexpr kerf_distance_options defaults = KERF_DISTANCE_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_thickness_options_init(kerf_thickness_options* options, size_t size,
                                        kerf_error* error) {
  static constexpr kerf_thickness_options defaults = KERF_THICKNESS_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_least_wall_options_init(kerf_least_wall_options* options, size_t size,
                                         kerf_error* error) {
  static constexpr kerf_least_wall_options defaults = KERF_LEAST_WALL_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_sample_grid_init(kerf_sample_grid* grid, size_t size, kerf_error* error) {
  static constexpr kerf_sample_grid defaults = KERF_SAMPLE_GRID;
  return c::set_defaults(grid, size, defaults, "grid", error);
}

kerf_status kerf_grid_options_init(kerf_grid_options* options, size_t size, kerf_error* error) {
  static constexpr kerf_grid_options defaults = KERF_GRID_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_undercut_options_init(kerf_undercut_options* options, size_t size,
                                       kerf_error* error) {
  static constexpr kerf_undercut_options defaults = KERF_UNDERCUT_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_mass_options_init(kerf_mass_options* options, size_t size, kerf_error* error) {
  static constexpr kerf_mass_options defaults = KERF_MASS_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_instance_ray_options_init(kerf_instance_ray_options* options, size_t size,
                                           kerf_error* error) {
  static constexpr kerf_instance_ray_options defaults = KERF_INSTANCE_RAY_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_section_options_init(kerf_section_options* options, size_t size,
                                      kerf_error* error) {
  static constexpr kerf_section_options defaults = KERF_SECTION_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_selection_options_init(kerf_selection_options* options, size_t size,
                                        kerf_error* error) {
  static constexpr kerf_selection_options defaults = KERF_SELECTION_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_snap_options_init(kerf_snap_options* options, size_t size, kerf_error* error) {
  static constexpr kerf_snap_options defaults = KERF_SNAP_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_intersection_options_init(kerf_intersection_options* options, size_t size,
                                           kerf_error* error) {
  static constexpr kerf_intersection_options defaults = KERF_INTERSECTION_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_clearance_options_init(kerf_clearance_options* options, size_t size,
                                        kerf_error* error) {
  static constexpr kerf_clearance_options defaults = KERF_CLEARANCE_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_clash_options_init(kerf_clash_options* options, size_t size, kerf_error* error) {
  static constexpr kerf_clash_options defaults = KERF_CLASH_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_tune_options_init(kerf_tune_options* options, size_t size, kerf_error* error) {
  static constexpr kerf_tune_options defaults = KERF_TUNE_OPTIONS;
  return c::set_defaults(options, size, defaults, "options", error);
}

kerf_status kerf_kernel_choice_init(kerf_kernel_choice* choice, size_t size, kerf_error* error) {
  static constexpr kerf_kernel_choice defaults = KERF_KERNEL_CHOICE;
  return c::set_defaults(choice, size, defaults, "choice", error);
}
