// Reading files. Each array keeps the whole of what was read alive.

#include <algorithm>

#include "arrays.hpp"
#include "kerf/io/io.hpp"
#include "runtime/path_text.hpp"

namespace kerf::python {
namespace {

// From os.fsencode().
std::filesystem::path path_of(const nb::bytes& name) {
  return detail::path_from_text({name.c_str(), name.size()});
}

void warn_of(const std::vector<std::string>& remarks) {
  for (const std::string& remark : remarks) log(LogLevel::warning, remark);
}

Fields mesh_fields(const io::MeshData& mesh, const std::shared_ptr<void>& owner) {
  Fields fields;
  fields["vertices"] = numpy_array(mesh.vertices, owner);
  if (!mesh.soup) fields["triangles"] = numpy_array(mesh.triangles, owner);
  if (!mesh.uv_triangles.empty()) {
    fields["uvs"] = numpy_array(mesh.uvs, owner);
    fields["uv_triangles"] = numpy_array(mesh.uv_triangles, owner);
  }
  return fields;
}

Fields read_mesh(const nb::bytes& name, std::optional<double> deflection, bool weld,
                 std::optional<double> tolerance) {
  const std::filesystem::path path = path_of(name);
  const auto mesh = shared_result_of([&] {
    io::MeshData data = io::read_as_mesh(path, {deflection});
    if (weld) io::weld(data, {tolerance});
    return data;
  });
  Fields fields = mesh_fields(*mesh, mesh);
  fields["unit"] = mesh->unit;
  return fields;
}

// With `several`, each file is one instance.
Fields read_assembly(const std::vector<nb::bytes>& names, bool several,
                     std::optional<double> deflection, bool weld, std::optional<double> tolerance) {
  std::vector<std::filesystem::path> paths(names.size());
  std::transform(names.begin(), names.end(), paths.begin(), path_of);
  const auto data = shared_result_of([&] {
    io::AssemblyData read = several ? io::read_assembly(paths, {deflection})
                                    : io::read_assembly(paths.at(0), {deflection});
    warn_of(read.remarks);
    for (io::PartData& part : read.parts) {
      if (weld) io::weld(part.mesh, {tolerance});
    }
    return read;
  });
  nb::list parts;
  for (const io::PartData& part : data->parts) {
    Fields fields = mesh_fields(part.mesh, data);
    fields["name"] = part.name;
    if (!part.faces.empty()) fields["faces"] = numpy_array(part.faces, data);
    parts.append(fields);
  }
  nb::list instances;
  for (const io::InstanceData& each : data->instances) {
    instances.append(nb::make_tuple(each.part, each.pose, each.name, each.group));
  }
  nb::list groups;
  for (const io::GroupData& group : data->groups)
    groups.append(nb::make_tuple(group.name, group.parent));
  Fields fields;
  fields["parts"] = parts;
  fields["instances"] = instances;
  fields["groups"] = groups;
  fields["unit"] = data->unit;
  return fields;
}

Fields read_height_map(const nb::bytes& name, double height_scale, std::optional<double> no_data) {
  const std::filesystem::path path = path_of(name);
  const auto map =
      shared_result_of([&] { return io::read_height_map(path, {height_scale}, {no_data}); });
  Fields fields;
  fields["heights"] = numpy_array(map->heights, map);
  fields["spacing"] = map->grid.spacing;
  fields["origin"] = map->grid.origin;
  return fields;
}

nb::any read_table(const nb::bytes& name, bool rays, const std::vector<std::string>& columns) {
  const std::filesystem::path path = path_of(name);
  const auto rows = shared_result_of([&] {
    io::TableReader reader(path, rays ? io::TableKind::rays : io::TableKind::points, {columns});
    io::Rows read = reader.read();
    warn_of(reader.remarks());
    return read;
  });
  return numpy_array(*rows, rows);
}

}  // namespace

void bind_files(nb::module_& module) {
  module.def("read_mesh", read_mesh);
  module.def("read_assembly", read_assembly);
  module.def("read_height_map", read_height_map);
  module.def("read_table", read_table);
}

}  // namespace kerf::python
