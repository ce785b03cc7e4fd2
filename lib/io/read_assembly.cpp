#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "io/mesh_formats.hpp"
#include "runtime/default_floats.hpp"
#include "runtime/path_text.hpp"

namespace kerf::io {
namespace {

/// Bytes that are not UTF-8 become U+FFFD.
void make_utf8(std::string& text) {
  if (std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x80; })) return;
  using Text = nlohmann::json;
  text = Text::parse(Text(text).dump(-1, ' ', false, Text::error_handler_t::replace));
}

AssemblyData with_utf8_names(AssemblyData data) {
  for (PartData& part : data.parts) make_utf8(part.name);
  for (InstanceData& instance : data.instances) make_utf8(instance.name);
  for (GroupData& group : data.groups) make_utf8(group.name);
  return data;
}

/// The faces of each instance are numbered on from those of the one before.
std::vector<std::uint32_t> flattened_faces(const AssemblyData& data) {
  std::vector<std::uint32_t> faces;
  std::uint32_t next = 0;
  for (const InstanceData& instance : data.instances) {
    const std::uint32_t first = next;
    for (const std::uint32_t face : data.parts[instance.part].faces) {
      faces.push_back(first + face);
      next = std::max(next, first + face + 1);
    }
  }
  return faces;
}

PartData file_as_part(const std::filesystem::path& path, const ReadOptions& options,
                      std::vector<std::string>& remarks) {
  detail::InputFile file(path);
  auto model = detail::read_any_model(file, path, options);
  const std::string name = detail::path_text(path.filename());
  if (auto* whole = std::get_if<detail::MeshWithObjects>(&model)) {
    return {std::move(whole->mesh), name};
  }
  const auto& scene = std::get<detail::FileScene>(model);
  for (const std::string& remark : scene.remarks) {
    remarks.push_back(std::string(name).append(": ").append(remark));
  }
  PartData part{detail::flatten_scene(scene, file), name};
  const auto has_faces = [](const detail::SceneNode& node) { return !node.faces.empty(); };
  if (std::any_of(scene.nodes.begin(), scene.nodes.end(), has_faces)) {
    part.faces = flattened_faces(detail::assemble_scene(scene, file));
  }
  return part;
}

}  // namespace

AssemblyData read_assembly(const std::filesystem::path& path, const ReadOptions& options) {
  const detail::DefaultFloats floats;
  detail::InputFile file(path);
  auto model = detail::read_any_model(file, path, options);
  if (auto* whole = std::get_if<detail::MeshWithObjects>(&model)) {
    return with_utf8_names(
        detail::assemble_objects(std::move(*whole), detail::path_text(path.filename())));
  }
  return with_utf8_names(detail::assemble_scene(std::get<detail::FileScene>(model), file));
}

AssemblyData read_assembly(const std::vector<std::filesystem::path>& paths,
                           const ReadOptions& options) {
  const detail::DefaultFloats floats;
  AssemblyData data;
  std::map<std::filesystem::path, std::uint32_t> parts;
  std::set<std::string> units;
  for (const std::filesystem::path& path : paths) {
    std::error_code unresolved;
    const std::filesystem::path real = std::filesystem::canonical(path, unresolved);
    const auto [found, is_new] =
        parts.try_emplace(unresolved ? path : real, static_cast<std::uint32_t>(parts.size()));
    if (is_new) {
      const PartData& part = data.parts.emplace_back(file_as_part(path, options, data.remarks));
      if (!part.mesh.unit.empty()) units.insert(part.mesh.unit);
    }
    data.instances.push_back({found->second, identity_pose, detail::path_text(path.filename())});
  }
  if (units.size() == 1) data.unit = *units.begin();
  if (units.size() > 1) {
    data.remarks.push_back("the files are in different units, such as " + *units.begin() + " and " +
                           *units.rbegin() + ", and none is converted");
  }
  return with_utf8_names(std::move(data));
}

}  // namespace kerf::io
