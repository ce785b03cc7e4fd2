// The layouts of the C structs on 64-bit targets. Compiled programs and bindings in other languages
// rely on them, so a number here never changes, except the size of a struct that grows.
//
// kerf takes a caller's `size` to say which members the caller knows. A member in what used to be
// padding would be read from older callers too, who never set it. So a struct's last entry must end
// at its size, and the padding at the end of a first version is listed as unused for ever.

#include <cstddef>
#include <initializer_list>
#include <utility>

#include "kerf/kerf.h"

namespace kerf::c {
namespace {

struct Bytes {
  std::size_t first = 0;
  std::size_t count = 0;
  bool is_member = false;
  bool as_listed = true;
};

constexpr Bytes unused(std::size_t first, std::size_t count) { return {first, count}; }

template <std::size_t>
struct AnyValue {
  template <class T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

// Counts the members of an aggregate as the most initialisers that it takes.
template <class T, std::size_t... Taken>
constexpr std::size_t member_count() {
  if constexpr (requires { T{{AnyValue<Taken>()}..., {}}; }) {
    return member_count<T, Taken..., sizeof...(Taken)>();
  } else {
    return sizeof...(Taken);
  }
}

// Whether the entries are all of T's members, each where it is listed, and leave no gap.
template <class T>
constexpr bool fill_the_struct(std::initializer_list<Bytes> entries) {
  std::size_t end = 0;
  std::size_t members = 0;
  for (const Bytes& entry : entries) {
    if (!entry.as_listed || entry.first != end) return false;
    end += entry.count;
    members += entry.is_member ? 1 : 0;
  }
  return end == sizeof(T) && members == member_count<T>();
}

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression)
#define AT(member, first, count) \
  Bytes { first, count, true, offsetof(T, member) == first && sizeof(T::member) == count }

#define LAYOUT(type, size, ...)                                                         \
  static_assert(sizeof(void*) != 8 || sizeof(type) == size, #type " has another size"); \
  static_assert(                                                                        \
      sizeof(void*) != 8 ||                                                             \
          [] {                                                                          \
            using T = type;                                                             \
            return fill_the_struct<T>({__VA_ARGS__});                                   \
          }(),                                                                          \
      #type " has a member that moved or is not listed, or has new padding")

// These have no `size`, and never change.
LAYOUT(kerf_view, 56, AT(data, 0, 8), AT(array, 8, 8), AT(offset, 16, 8), AT(count, 24, 8),
       AT(width, 32, 8), AT(stride, 40, 8), AT(scalar, 48, 4), unused(52, 4));
LAYOUT(kerf_opencl_handles, 24, AT(context, 0, 8), AT(queue, 8, 8), AT(device, 16, 8));
LAYOUT(kerf_error, 4096, AT(status, 0, 4), AT(message, 4, 4092));
LAYOUT(kerf_grid, 48, AT(columns, 0, 8), AT(rows, 8, 8), AT(spacing, 16, 16), AT(origin, 32, 16));
LAYOUT(kerf_grid_region, 32, AT(first_column, 0, 8), AT(first_row, 8, 8), AT(columns, 16, 8),
       AT(rows, 24, 8));
LAYOUT(kerf_tune_trial, 24, AT(group, 0, 4), AT(items, 4, 4), AT(seconds, 8, 8),
       AT(rejected, 16, 4), unused(20, 4));

// These grow at their end.
LAYOUT(kerf_device_info, 88, AT(size, 0, 8), AT(index, 8, 8), AT(name, 16, 8), AT(vendor, 24, 8),
       AT(platform, 32, 8), AT(driver, 40, 8), AT(memory, 48, 8), AT(largest_buffer, 56, 8),
       AT(largest_group, 64, 8), AT(kind, 72, 4), AT(compute_units, 76, 4), AT(has_double, 80, 4),
       AT(correctly_rounded, 84, 4));
LAYOUT(kerf_context_options, 88, AT(size, 0, 8), AT(device, 8, 8), AT(cache_directory, 16, 8),
       AT(log, 24, 8), AT(progress, 32, 8), AT(user, 40, 8), AT(memory_limit, 48, 8),
       AT(launch_budget, 56, 8), AT(chunk, 64, 8), AT(group_size, 72, 8), AT(log_level, 80, 4),
       AT(trace, 84, 4));
LAYOUT(kerf_usage, 64, AT(size, 0, 8), AT(bytes_in_use, 8, 8), AT(bytes_held, 16, 8),
       AT(peak_bytes_held, 24, 8), AT(allocations, 32, 8), AT(programs_compiled, 40, 8),
       AT(programs_from_cache, 48, 8), AT(launches, 56, 8));
LAYOUT(kerf_frame_input, 232, AT(size, 0, 8), AT(positions, 8, 56), AT(uvs, 64, 56),
       AT(triangles, 120, 56), AT(uv_triangles, 176, 56));
LAYOUT(kerf_frame_views, 288, AT(size, 0, 8), AT(normal, 8, 56), AT(tangent, 64, 56),
       AT(bitangent, 120, 56), AT(sign, 176, 56), AT(degenerate, 232, 56));
LAYOUT(kerf_frame_options, 152, AT(size, 0, 8), AT(with_normal, 8, 4), AT(with_tangent, 12, 4),
       AT(with_bitangent, 16, 4), AT(with_sign, 20, 4), AT(with_degenerate, 24, 4),
       AT(weighting, 28, 4), AT(crease_degrees, 32, 8), AT(vertex_normals, 40, 56),
       AT(corner_normals, 96, 56));
LAYOUT(kerf_topology_options, 16, AT(size, 0, 8), AT(weld, 8, 4), unused(12, 4));
LAYOUT(kerf_topology_info, 24, AT(size, 0, 8), AT(triangle_count, 8, 8), AT(vertex_count, 16, 8));
LAYOUT(kerf_point_set_options, 16, AT(size, 0, 8), AT(local_origin, 8, 8));
LAYOUT(kerf_point_set_info, 64, AT(size, 0, 8), AT(point_count, 8, 8), AT(dimensions, 16, 8),
       AT(non_finite_points, 24, 8), AT(device_bytes, 32, 8), AT(local_origin, 40, 24));
LAYOUT(kerf_neighbor_options, 104, AT(size, 0, 8), AT(radii, 8, 56), AT(take_batch, 64, 8),
       AT(user, 72, 8), AT(batch_size, 80, 8), AT(with_distance, 88, 4),
       AT(with_squared_distance, 92, 4), AT(in_z_order, 96, 4), unused(100, 4));
LAYOUT(kerf_mesh_options, 24, AT(size, 0, 8), AT(local_origin, 8, 8), AT(purpose, 16, 4),
       AT(precision, 20, 4));
LAYOUT(kerf_height_field_options, 16, AT(size, 0, 8), AT(local_origin, 8, 8));
LAYOUT(kerf_surface_info, 120, AT(size, 0, 8), AT(triangle_count, 8, 8), AT(vertex_count, 16, 8),
       AT(non_finite_triangles, 24, 8), AT(device_bytes, 32, 8), AT(local_origin, 40, 24),
       AT(grid, 64, 48), AT(precision, 112, 4), unused(116, 4));
LAYOUT(kerf_ray_options, 88, AT(size, 0, 8), AT(with_t, 8, 4), AT(with_uv, 12, 4),
       AT(with_side, 16, 4), AT(with_point, 20, 4), AT(ignore, 24, 56), AT(mask, 80, 4),
       unused(84, 4));
LAYOUT(kerf_distance_options, 32, AT(size, 0, 8), AT(max_distance, 8, 8), AT(with_sign, 16, 4),
       AT(with_distance, 20, 4), AT(with_point, 24, 4), AT(mask, 28, 4));
LAYOUT(kerf_thickness_options, 24, AT(size, 0, 8), AT(cone_angle, 8, 8), AT(rays, 16, 4),
       AT(mask, 20, 4));
LAYOUT(kerf_least_wall_options, 32, AT(size, 0, 8), AT(angle, 8, 8), AT(max_thickness, 16, 8),
       AT(with_ends, 24, 4), AT(mask, 28, 4));
LAYOUT(kerf_sample_grid, 104, AT(size, 0, 8), AT(origin, 8, 24), AT(spacing, 32, 24),
       AT(shape, 56, 24), AT(first, 80, 24));
LAYOUT(kerf_grid_options, 24, AT(size, 0, 8), AT(max_distance, 8, 8), AT(with_sign, 16, 4),
       AT(mask, 20, 4));
LAYOUT(kerf_undercut_options, 16, AT(size, 0, 8), AT(mask, 8, 4), unused(12, 4));
LAYOUT(kerf_mass_options, 16, AT(size, 0, 8), AT(mask, 8, 4), unused(12, 4));
LAYOUT(kerf_mass_info, 128, AT(size, 0, 8), AT(area, 8, 8), AT(volume, 16, 8), AT(centroid, 24, 24),
       AT(inertia, 48, 72), AT(solid, 120, 4), unused(124, 4));
LAYOUT(kerf_assembly_info, 32, AT(size, 0, 8), AT(part_count, 8, 8), AT(instance_count, 16, 8),
       AT(device_bytes, 24, 8));
LAYOUT(kerf_part_info, 24, AT(size, 0, 8), AT(triangle_count, 8, 8),
       AT(non_finite_triangles, 16, 8));
LAYOUT(kerf_instance_info, 120, AT(size, 0, 8), AT(pose, 8, 96), AT(part, 104, 4), AT(mask, 108, 4),
       AT(hidden, 112, 4), unused(116, 4));
LAYOUT(kerf_instance_ray_options, 144, AT(size, 0, 8), AT(with_t, 8, 4), AT(with_uv, 12, 4),
       AT(with_side, 16, 4), AT(with_point, 20, 4), AT(with_normal, 24, 4), AT(mask, 28, 4),
       AT(ignore_instance, 32, 56), AT(ignore_triangle, 88, 56));
LAYOUT(kerf_section_options, 16, AT(size, 0, 8), AT(mask, 8, 4), unused(12, 4));
LAYOUT(kerf_selection_options, 24, AT(size, 0, 8), AT(triangles, 8, 4), AT(wholly_within, 12, 4),
       AT(mask, 16, 4), unused(20, 4));
LAYOUT(kerf_snap_options, 32, AT(size, 0, 8), AT(cone_angle, 8, 8), AT(radius, 16, 8),
       AT(to, 24, 4), AT(mask, 28, 4));
LAYOUT(kerf_intersection_options, 16, AT(size, 0, 8), AT(mask_a, 8, 4), AT(mask_b, 12, 4));
LAYOUT(kerf_clearance_options, 24, AT(size, 0, 8), AT(max_distance, 8, 8), AT(mask_a, 16, 4),
       AT(mask_b, 20, 4));
LAYOUT(kerf_clearance_info, 72, AT(size, 0, 8), AT(distance, 8, 8), AT(point_a, 16, 24),
       AT(point_b, 40, 24), AT(triangle_a, 64, 4), AT(triangle_b, 68, 4));
LAYOUT(kerf_clash_options, 208, AT(size, 0, 8), AT(tolerance, 8, 8), AT(clearance, 16, 8),
       AT(first, 24, 56), AT(second, 80, 56), AT(excluded, 136, 56), AT(with_depth, 192, 4),
       AT(mask, 196, 4), AT(effort, 200, 4), unused(204, 4));
LAYOUT(kerf_kernel_profile, 40, AT(size, 0, 8), AT(name, 8, 8), AT(calls, 16, 8),
       AT(seconds, 24, 8), AT(bytes, 32, 8));
LAYOUT(kerf_program, 56, AT(size, 0, 8), AT(file, 8, 8), AT(options, 16, 8), AT(source, 24, 8),
       AT(build_log, 32, 8), AT(binary, 40, 8), AT(binary_size, 48, 8));
LAYOUT(kerf_tune_options, 32, AT(size, 0, 8), AT(operations, 8, 8), AT(scale, 16, 8),
       AT(exhaustive, 24, 4), AT(save, 28, 4));
LAYOUT(kerf_kernel_tuning, 88, AT(size, 0, 8), AT(name, 8, 8), AT(operation, 16, 8),
       AT(trials, 24, 8), AT(trial_count, 32, 8), AT(before, 40, 24), AT(chosen, 64, 24));
LAYOUT(kerf_tune_report, 48, AT(size, 0, 8), AT(device, 8, 8), AT(kernels, 16, 8),
       AT(kernel_count, 24, 8), AT(few_rays, 32, 8), AT(file, 40, 8));
LAYOUT(kerf_kernel_choice, 32, AT(size, 0, 8), AT(serial_tiles, 8, 8), AT(few_rays, 16, 8),
       AT(many_rays, 24, 8));
// NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression)

#undef AT
#undef LAYOUT

}  // namespace
}  // namespace kerf::c
