#include "io/mesh_formats.hpp"

#include <cmath>
#include <utility>

#include "io/known_formats.hpp"
#include "io/step.hpp"
#include "io/text.hpp"
#include "kerf/error.hpp"
#include "kerf/io/height_map.hpp"

namespace kerf::detail {

std::variant<MeshWithObjects, FileScene> read_any_model(InputFile& file,
                                                        const std::filesystem::path& path,
                                                        const io::ReadOptions& options) {
  if (options.deflection && !(std::isfinite(*options.deflection) && *options.deflection > 0)) {
    throw Error(ErrorCode::invalid_argument, "the deflection must be finite and above 0");
  }
  const std::string extension = extension_of(path);
  const auto filled = [&file]() -> InputFile& {
    if (file.peek() < 0) file.fail("the file is empty");
    return file;
  };
  if (extension == ".stl") return read_stl(std::move(filled()));
  if (extension == ".obj") return read_obj(std::move(filled()));
  if (extension == ".off") return MeshWithObjects{read_off(std::move(filled()))};
  if (extension == ".ply") return MeshWithObjects{read_ply(std::move(filled()))};
  if (extension == ".gltf" || extension == ".glb") {
#ifdef KERF_HAS_GLTF
    return read_gltf_scene(filled(), path.parent_path());
#else
    file.fail_left_out("glTF", "uriparser and libsodium");
#endif
  }
  if (extension == ".3mf") {
#ifdef KERF_HAS_3MF
    return read_3mf_scene(filled());
#else
    file.fail_left_out("3MF", "libzip, pugixml and uriparser");
#endif
  }
  if (extension == ".step" || extension == ".stp") return read_step_scene(filled(), path, options);
  refuse_known_format(file, extension);
  file.fail(
      std::string(io::is_height_map(path) ? "a height map is no mesh" : "unknown mesh format") +
      ": the name must end in .stl, .obj, .ply, .off, .gltf, .glb, .3mf, .step or .stp");
}

}  // namespace kerf::detail
