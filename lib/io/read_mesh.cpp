#include <utility>

#include "io/mesh_formats.hpp"
#include "io/text.hpp"

namespace kerf::io {

MeshData read_mesh(const std::filesystem::path& path) {
  detail::InputFile file(path);
  const std::string extension = detail::extension_of(path);
  if (extension != ".stl" && extension != ".obj") {
    file.fail("unknown mesh format: the name must end in .stl or .obj");
  }
  if (file.peek() < 0) file.fail("the file is empty");
  return extension == ".stl" ? detail::read_stl(std::move(file))
                             : detail::read_obj(std::move(file));
}

}  // namespace kerf::io
