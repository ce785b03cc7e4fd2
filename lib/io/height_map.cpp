#include "kerf/io/height_map.hpp"

#include <cmath>
#include <utility>

#include "io/height_formats.hpp"
#include "io/known_formats.hpp"
#include "io/npy.hpp"
#include "io/text.hpp"
#include "kerf/error.hpp"
#include "runtime/default_floats.hpp"

namespace kerf::detail {

void check_map_size(const InputFile& file, const Grid& grid) {
  constexpr std::size_t most_samples = std::size_t{1} << 30;
  const std::string claim = "the header announces " + std::to_string(grid.columns) + " by " +
                            std::to_string(grid.rows) + " samples, but ";
  if (grid.columns < 2 || grid.rows < 2) file.fail(claim + "a height map is at least 2 by 2");
  if (grid.rows > most_samples / grid.columns) {
    file.fail(claim + "the limit of a height map is 1,073,741,824; crop it or resample it");
  }
}

}  // namespace kerf::detail

namespace kerf::io {
namespace {

detail::StoredMap read_npy_map(const detail::InputFile& file, const std::filesystem::path& path) {
  detail::NpyReader array(detail::InputFile(path),
                          "a height map is (rows, columns) numbers, at least 2 of each");
  if (array.rows() < 2 || array.columns() < 2) array.refuse_shape();
  const Grid grid{array.columns(), array.rows()};
  detail::check_map_size(file, grid);
  return {{array.read(array.rows()), grid}};
}

detail::StoredMap read_stored_map(const std::filesystem::path& path) {
  detail::InputFile file(path);
  const std::string extension = detail::extension_of(path);
  if (extension == ".npy") return read_npy_map(file, path);
  if (extension == ".asc") return detail::read_esri_grid(std::move(file));
  if (extension == ".png") {
#ifdef KERF_HAS_PNG
    return {detail::read_png_map(std::move(file))};
#else
    file.fail_left_out("PNG", "libpng");
#endif
  }
  if (extension == ".tif" || extension == ".tiff") {
#ifdef KERF_HAS_TIFF
    return detail::read_tiff_map(std::move(file), path);
#else
    file.fail_left_out("GeoTIFF", "libtiff");
#endif
  }
  detail::refuse_known_format(file, extension);
  file.fail("unknown height map format: the name must end in .npy, .png, .asc, .tif or .tiff");
}

}  // namespace

bool is_height_map(const std::filesystem::path& path) {
  const std::string extension = detail::extension_of(path);
  return extension == ".npy" || extension == ".png" || extension == ".asc" || extension == ".tif" ||
         extension == ".tiff";
}

HeightMap read_height_map(const std::filesystem::path& path, const HeightMapOptions& options) {
  return read_height_map(path, options, {});
}

HeightMap read_height_map(const std::filesystem::path& path, const HeightMapOptions& options,
                          const HoleOptions& holes) {
  const detail::DefaultFloats floats;
  if (!std::isfinite(options.height_scale)) {
    throw Error(ErrorCode::invalid_argument, "the height scale must be finite");
  }
  detail::StoredMap stored = read_stored_map(path);
  detail::mark_holes(stored, holes);
  HeightMap map = std::move(stored.map);
  const bool coded = stored.scale != 1 || stored.offset != 0;
  if (options.height_scale == 1 && !coded) return map;
  std::vector<double> scaled;
  scaled.reserve(map.grid.rows * map.grid.columns);
  for (std::size_t row = 0; row < map.grid.rows; ++row) {
    for (std::size_t column = 0; column < map.grid.columns; ++column) {
      const double sample = map.heights(row, column);
      scaled.push_back(options.height_scale *
                       (coded ? stored.scale * sample + stored.offset : sample));
    }
  }
  map.heights = Rows(std::move(scaled), map.grid.columns);
  return map;
}

}  // namespace kerf::io
