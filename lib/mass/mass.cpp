// The mass properties of a Mesh, of an Assembly and of triangles on the host.

#include <algorithm>
#include <map>
#include <utility>

#include "arrays/async.hpp"
#include "arrays/convert.hpp"
#include "arrays/host_points.hpp"
#include "arrays/views.hpp"
#include "assembly/assembly_state.hpp"
#include "kerf/assembly.hpp"
#include "mass/part_mass.hpp"
#include "runtime/default_floats.hpp"
#include "runtime/fail.hpp"
#include "solids/host_shells.hpp"
#include "solids/outward.hpp"
#include "solids/solid.hpp"

namespace kerf {
namespace detail {
namespace {

MassProperties mass_at(Call& call, MeshState& mesh, std::uint32_t mask,
                       std::span<const Pose> poses) {
  if (mesh.facts().triangle_count == 0) return {};
  const SolidFaces& faces = solid_faces(call, mesh, mask);
  return PartMass(fetch_triangles(call, mesh, mask, false).corners, faces,
                  mesh.coordinates({}).origin)
      .at(poses);
}

void ask_mass(MeshState& mesh, MassProperties& found, const MassOptions& options) {
  mesh.run_query("mass_properties", [&](Call& call) {
    found = mass_at(call, mesh, options.mask, {&identity_pose, 1});
  });
}

void ask_mass(AssemblyState& assembly, MassProperties& found, const MassOptions& options) {
  assembly.run_query("mass_properties", [&](Call& call) {
    std::map<std::uint32_t, std::vector<Pose>> of_part;
    for (const InstanceTable::Entry& entry : assembly.instances().entries()) {
      if (entry.part == miss || entry.hidden || (entry.mask & options.mask) == 0) continue;
      if (assembly.parts().at(entry.part).can_be_found()) of_part[entry.part].push_back(entry.pose);
    }
    MassProperties sum;
    std::size_t left = of_part.size();
    for (const auto& part : of_part) {
      const ProgressScope scope(call.advance(), 1 / static_cast<double>(left--));
      assembly.parts().as_mesh(call, part.first, [&](MeshState& mesh) {
        sum = sum + mass_at(call, mesh, 0xFFFFFFFF, part.second);
      });
    }
    found = sum;
  });
}

const View& host_argument(const View& view, std::string_view what) {
  if (on_device(view)) refuse("the {} are in device memory, but this needs them on the host", what);
  return view;
}

template <class Item>
std::vector<Item> converted_items(const View& view, std::string_view what) {
  std::vector<Item> items(view.size());
  convert(host_argument(view, what), items, {});
  return items;
}

HostItems<std::array<double, 9>> corners_on_host(const View& vertices,
                                                 const std::optional<View>& triangles) {
  std::vector<Triangle> indices;
  if (triangles) {
    indices = converted_items<Triangle>(integer_items(*triangles, 3, "triangles"), "triangles");
  } else if (vertices.size() % 3 != 0) {
    refuse("a soup needs three vertices to a triangle, but has {}", vertices.size());
  }
  const std::size_t count = triangles ? indices.size() : vertices.size() / 3;
  if (count > most_shell_triangles) {
    refuse("without a device there can be {} triangles at most, not {}", most_shell_triangles,
           count);
  }
  HostItems<std::array<double, 9>> corners(count, nullptr);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t k = 0; k < 3; ++k) {
      const std::size_t vertex = triangles ? indices[i][k] : 3 * i + k;
      if (vertex >= vertices.size()) {
        refuse("triangle {} has a vertex index past the {} vertices", i, vertices.size());
      }
      const Double3 point = point_at(vertices, vertex);
      std::ranges::copy(point, &corners[i][3 * k]);
      if (!all_finite(point)) corners[i][0] = NAN;
    }
  }
  return corners;
}

}  // namespace
}  // namespace detail

MassProperties mass_properties(View vertices, const std::optional<View>& triangles,
                               const std::optional<View>& poses) {
  const detail::DefaultFloats floats;
  std::vector<Pose> places{identity_pose};
  if (poses)
    places = detail::converted_items<Pose>(detail::real_items(*poses, 12, "poses"), "poses");
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (const char* fault = detail::pose_fault(places[i])) detail::refuse("pose {} {}", i, fault);
  }
  vertices = detail::real_items(detail::host_argument(vertices, "vertices"), 3, "vertices");
  detail::ShellTriangles all =
      detail::keyed_triangles(detail::corners_on_host(vertices, triangles));
  const Precision precision =
      vertices.scalar() == Scalar::float64 ? Precision::float64 : Precision::float32;
  const detail::SolidFaces faces =
      turn_outwards(nullptr, probing_of(all, precision), all, find_shells(nullptr, all));
  return detail::PartMass(all.corners, faces, {}).at(places);
}

MassProperties Mesh::mass_properties(const MassOptions& options) const {
  MassProperties found;
  mass_properties(found, options);
  return found;
}

void Mesh::mass_properties(MassProperties& found, const MassOptions& options) const {
  detail::ask_mass(detail::mesh_of(state()), found, options);
}

Pending Mesh::mass_properties_async(MassProperties& found, const MassOptions& options) const {
  auto& mesh = detail::mesh_of(state());
  return detail::query_later(*mesh.runtime,
                             [&mesh, &found, options] { detail::ask_mass(mesh, found, options); });
}

MassProperties Assembly::mass_properties(const MassOptions& options) const {
  MassProperties found;
  mass_properties(found, options);
  return found;
}

void Assembly::mass_properties(MassProperties& found, const MassOptions& options) const {
  detail::ask_mass(state(), found, options);
}

Pending Assembly::mass_properties_async(MassProperties& found, const MassOptions& options) const {
  auto& assembly = state();
  return detail::query_later(*assembly.runtime, [&assembly, &found, options] {
    detail::ask_mass(assembly, found, options);
  });
}

}  // namespace kerf
