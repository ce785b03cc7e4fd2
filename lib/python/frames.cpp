// Normals, tangents and bitangents.

#include <tuple>

#include <nanobind/stl/tuple.h>

#include "results.hpp"

namespace kerf::python {
namespace {

// The positions, the triangles, the UVs and their triangles.
using FrameTuple = std::tuple<View, std::optional<View>, std::optional<View>, std::optional<View>>;
using FrameFlags = std::array<bool, 5>;

FrameInput frame_input(const FrameTuple& given) {
  const auto& [positions, triangles, uvs, uv_triangles] = given;
  return {positions, uvs.value_or(View()), triangles, uv_triangles};
}

FrameFields frame_fields(const FrameFlags& flags) {
  return {flags[0], flags[1], flags[2], flags[3], flags[4]};
}

Fields smooth_frames(const Topology& topology, Place place, bool of_corners, View positions,
                     const FrameFlags& fields, int weighting, double crease_degrees,
                     std::optional<View> vertex_normals, std::optional<View> corner_normals) {
  const SmoothOptions options{frame_fields(fields), static_cast<Weighting>(weighting),
                              crease_degrees, vertex_normals.value_or(View()),
                              corner_normals.value_or(View())};
  return answer<Frames>(place, [&](Frames& found) {
    of_corners ? topology.corner_frames(positions, found, options)
               : topology.vertex_frames(positions, found, options);
  });
}

}  // namespace

void bind_frames(nb::module_& module) {
  module.def("triangle_frames", [](const Context& context, Place place, const FrameTuple& input,
                                   const FrameFlags& fields) {
    return answer<Frames>(place, [&](Frames& found) {
      triangle_frames(context, frame_input(input), found, {frame_fields(fields)});
    });
  });
  nb::class_<Topology> type(module, "Topology");
  type.def_static("build", [](const Context& context, const FrameTuple& input, bool weld) {
    return owned([&] { return Topology(context, frame_input(input), {weld}); });
  });
  type.def("frames", smooth_frames);
  type.def("welded_vertices", [](const Topology& self) {
    return answer<Array<std::uint32_t>>({}, [&](auto& found) { found = self.welded_vertices(); });
  });
  type.def("adjacent_triangles", [](const Topology& self) {
    return answer<Array<Triangle>>({}, [&](auto& found) { found = self.adjacent_triangles(); });
  });
  type.def("triangle_count", released(&Topology::triangle_count));
  type.def("vertex_count", released(&Topology::vertex_count));
}

}  // namespace kerf::python
