#include <utility>

#include "io/mesh_formats.hpp"
#include "runtime/default_floats.hpp"

namespace kerf::io {

MeshData read_mesh(const std::filesystem::path& path) { return read_as_mesh(path, {}); }

MeshData read_as_mesh(const std::filesystem::path& path, const ReadOptions& options) {
  const detail::DefaultFloats floats;
  detail::InputFile file(path);
  auto model = detail::read_any_model(file, path, options);
  if (auto* whole = std::get_if<detail::MeshWithObjects>(&model)) return std::move(whole->mesh);
  const auto& scene = std::get<detail::FileScene>(model);
  // A mesh has no place for remarks, and must not pass for whole.
  if (!scene.remarks.empty()) file.fail(scene.remarks.front());
  return detail::flatten_scene(scene, file);
}

}  // namespace kerf::io
