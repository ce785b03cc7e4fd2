#include "kerf/io/height_map.hpp"

#include <cmath>
#include <utility>

#include "io/height_formats.hpp"
#include "io/npy.hpp"
#include "io/text.hpp"
#include "kerf/error.hpp"

namespace kerf::io {
namespace {

HeightMap read_unscaled(const std::filesystem::path& path) {
  detail::InputFile file(path);
  const std::string extension = detail::extension_of(path);
  if (extension == ".asc") return detail::read_esri_grid(std::move(file));
  if (extension == ".png") {
#ifdef KERF_HAS_PNG
    return detail::read_png_map(std::move(file));
#else
    file.fail_left_out("PNG", "libpng");
#endif
  }
  if (extension != ".npy") {
    file.fail("unknown height map format: the name must end in .npy, .png or .asc");
  }
  detail::NpyReader array(std::move(file),
                          "a height map is (rows, columns) numbers, at least 2 of each");
  if (array.rows() < 2 || array.columns() < 2) array.refuse_shape();
  return {array.read(array.rows()), Grid{array.columns(), array.rows()}};
}

}  // namespace

bool is_height_map(const std::filesystem::path& path) {
  const std::string extension = detail::extension_of(path);
  return extension == ".npy" || extension == ".png" || extension == ".asc";
}

HeightMap read_height_map(const std::filesystem::path& path, const HeightMapOptions& options) {
  if (!std::isfinite(options.height_scale)) {
    throw Error(ErrorCode::invalid_argument, "the height scale must be finite");
  }
  HeightMap map = read_unscaled(path);
  if (options.height_scale == 1) return map;
  std::vector<double> scaled;
  scaled.reserve(map.grid.rows * map.grid.columns);
  for (std::size_t row = 0; row < map.grid.rows; ++row) {
    for (std::size_t column = 0; column < map.grid.columns; ++column) {
      scaled.push_back(options.height_scale * map.heights(row, column));
    }
  }
  map.heights = Rows(std::move(scaled), map.grid.columns);
  return map;
}

}  // namespace kerf::io
