#include <algorithm>
#include <string>

#include "io/assembly_checks.hpp"
#include "io/faces.hpp"
#include "io/mesh_joiner.hpp"
#include "runtime/default_floats.hpp"

namespace kerf::io {

MeshData flatten(const AssemblyData& data) {
  const detail::DefaultFloats floats;
  detail::check_assembly_data(data);
  std::uint64_t vertices = 0;
  std::uint64_t uvs = 0;
  bool soup = !data.instances.empty();
  for (const InstanceData& instance : data.instances) {
    const MeshData& part = data.parts[instance.part].mesh;
    vertices += part.vertices.size();
    uvs += part.uvs.size();
    soup = soup && part.soup && part.uv_triangles.empty();
  }
  const std::uint64_t triangles = data.triangle_count();
  if (triangles > detail::most_soup_triangles || std::max(vertices, uvs) > miss) {
    throw Error(ErrorCode::invalid_argument, "the instances have " + std::to_string(triangles) +
                                                 " triangles and " + std::to_string(vertices) +
                                                 " vertices, which are too many for one mesh");
  }
  detail::MeshJoiner joiner(vertices, triangles, soup);
  for (const InstanceData& instance : data.instances) {
    if (instance.pose == identity_pose) {
      joiner.append(data.parts[instance.part].mesh);
    } else {
      joiner.append(data.parts[instance.part].mesh, instance.pose);
    }
  }
  MeshData mesh = joiner.finish();
  mesh.unit = data.unit;
  return mesh;
}

}  // namespace kerf::io
