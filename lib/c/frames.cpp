#include "c/handles.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct kerf_topology {
  kerf::Topology topology;
};

namespace kerf::c {
namespace {

const Topology& topology_of(const kerf_topology* handle) {
  return required(handle, "topology").topology;
}

FrameInput frame_input(const kerf_frame_input* given) {
  const auto from = read_struct(&required(given, "input"), KERF_FRAME_INPUT, "input");
  return {
      required_view(from.positions, "positions"), optional_view(from.uvs, "uvs").value_or(View()),
      optional_view(from.triangles, "triangles"), optional_view(from.uv_triangles, "uv_triangles")};
}

SmoothOptions smooth_options(const kerf_frame_options* given) {
  const auto from = read_struct(given, KERF_FRAME_OPTIONS);
  return {
      {from.with_normal != 0, from.with_tangent != 0, from.with_bitangent != 0, from.with_sign != 0,
       from.with_degenerate != 0},
      choose(from.weighting, {Weighting::angle, Weighting::area, Weighting::equal}, "weighting"),
      from.crease_degrees,
      optional_view(from.vertex_normals, "vertex_normals").value_or(View()),
      optional_view(from.corner_normals, "corner_normals").value_or(View())};
}

// Calls `fill` with whichever of the two destinations is given.
template <class Fill>
kerf_status fill_frames(kerf_results* results, const kerf_frame_views* views, kerf_error* error,
                        const Fill& fill) {
  return guard(error, [&] {
    if ((results == nullptr) == (views == nullptr)) {
      refuse("one of 'results' and 'views' must be null, and the other not");
    }
    if (results != nullptr) return fill(results->frames);
    const auto to = read_struct(views, KERF_FRAME_VIEWS, "views");
    const FrameViews fields{destination(to.normal, "normal"), destination(to.tangent, "tangent"),
                            destination(to.bitangent, "bitangent"), destination(to.sign, "sign"),
                            destination(to.degenerate, "degenerate")};
    return fill(fields);
  });
}

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_triangle_frames(const kerf_context* context, const kerf_frame_input* input,
                                 const kerf_frame_options* options, kerf_results* results,
                                 const kerf_frame_views* views, kerf_error* error) {
  return c::fill_frames(results, views, error, [&](auto& to) {
    kerf::triangle_frames(c::context_of(context), c::frame_input(input), to,
                          {c::smooth_options(options).fields});
  });
}

kerf_status kerf_topology_create(const kerf_context* context, const kerf_frame_input* input,
                                 const kerf_topology_options* options, kerf_topology** topology,
                                 kerf_error* error) {
  return c::create(topology, "topology", error, [&] {
    const auto from = c::read_struct(options, KERF_TOPOLOGY_OPTIONS);
    return kerf_topology{{c::context_of(context), c::frame_input(input), {from.weld != 0}}};
  });
}

void kerf_topology_destroy(kerf_topology* topology) { delete topology; }

kerf_status kerf_corner_frames(const kerf_topology* topology, kerf_view positions,
                               const kerf_frame_options* options, kerf_results* results,
                               const kerf_frame_views* views, kerf_error* error) {
  return c::fill_frames(results, views, error, [&](auto& to) {
    c::topology_of(topology).corner_frames(c::required_view(positions, "positions"), to,
                                           c::smooth_options(options));
  });
}

kerf_status kerf_vertex_frames(const kerf_topology* topology, kerf_view positions,
                               const kerf_frame_options* options, kerf_results* results,
                               const kerf_frame_views* views, kerf_error* error) {
  return c::fill_frames(results, views, error, [&](auto& to) {
    c::topology_of(topology).vertex_frames(c::required_view(positions, "positions"), to,
                                           c::smooth_options(options));
  });
}

kerf_status kerf_topology_describe(const kerf_topology* topology, kerf_topology_info* info,
                                   kerf_error* error) {
  return c::guard(error, [&] {
    const kerf::Topology& of = c::topology_of(topology);
    c::write_struct(
        info, {.triangle_count = of.triangle_count(), .vertex_count = of.vertex_count()}, "info");
  });
}

kerf_status kerf_topology_welded_vertices(const kerf_topology* topology, kerf_view to,
                                          kerf_error* error) {
  return c::guard(error, [&] {
    kerf::copy(c::topology_of(topology).welded_vertices(), c::destination(to, "to"));
  });
}

kerf_status kerf_topology_adjacent_triangles(const kerf_topology* topology, kerf_view to,
                                             kerf_error* error) {
  return c::guard(error, [&] {
    kerf::copy(c::topology_of(topology).adjacent_triangles(), c::destination(to, "to"));
  });
}
