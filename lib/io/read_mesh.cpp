#include <utility>

#include "io/known_formats.hpp"
#include "io/mesh_formats.hpp"
#include "io/text.hpp"
#include "kerf/io/height_map.hpp"
#include "runtime/default_floats.hpp"

namespace kerf::io {

MeshData read_mesh(const std::filesystem::path& path) {
  const detail::DefaultFloats floats;
  detail::InputFile file(path);
  const std::string extension = detail::extension_of(path);
  const auto filled = [&file] {
    if (file.peek() < 0) file.fail("the file is empty");
    return std::move(file);
  };
  if (extension == ".stl") return detail::read_stl(filled());
  if (extension == ".obj") return detail::read_obj(filled());
  if (extension == ".off") return detail::read_off(filled());
  if (extension == ".ply") return detail::read_ply(filled());
  if (extension == ".gltf" || extension == ".glb") {
#ifdef KERF_HAS_GLTF
    return detail::read_gltf(filled(), path.parent_path());
#else
    file.fail_left_out("glTF", "uriparser and libsodium");
#endif
  }
  if (extension == ".3mf") {
#ifdef KERF_HAS_3MF
    return detail::read_3mf(filled());
#else
    file.fail_left_out("3MF", "libzip, pugixml and uriparser");
#endif
  }
  detail::refuse_known_format(file, extension);
  file.fail(std::string(is_height_map(path) ? "a height map is no mesh" : "unknown mesh format") +
            ": the name must end in .stl, .obj, .ply, .off, .gltf, .glb or .3mf");
}

}  // namespace kerf::io
