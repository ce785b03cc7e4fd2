#include "kerf/io/height_map.hpp"

#include <utility>

#include "io/npy.hpp"
#include "io/text.hpp"

namespace kerf::io {

bool is_height_map(const std::filesystem::path& path) {
  return detail::extension_of(path) == ".npy";
}

HeightMap read_height_map(const std::filesystem::path& path) {
  detail::InputFile file(path);
  if (!is_height_map(path)) file.fail("unknown height map format: the name must end in .npy");
  detail::NpyReader array(std::move(file),
                          "a height map is (rows, columns) numbers, at least 2 of each");
  if (array.rows() < 2 || array.columns() < 2) array.refuse_shape();
  return {array.read(array.rows()), Grid{array.columns(), array.rows()}};
}

}  // namespace kerf::io
