// What the tags of GeoTIFF and GDAL say of the place and the meaning of the samples.

#include "io/tiff_tags.hpp"

#include <cmath>
#include <optional>

#include "io/text.hpp"
#include "runtime/path_text.hpp"

namespace kerf::detail {
namespace {

constexpr std::uint32_t pixel_scale_tag = 33550;
constexpr std::uint32_t tie_points_tag = 33922;
constexpr std::uint32_t model_matrix_tag = 34264;
constexpr std::uint32_t geo_keys_tag = 34735;
constexpr std::uint32_t gdal_metadata_tag = 42112;
constexpr std::uint32_t gdal_no_data_tag = 42113;
constexpr std::uint32_t sensor_model_tag = 50844;

constexpr std::uint16_t raster_type_key = 1025;
constexpr std::uint16_t pixel_is_point = 2;
constexpr std::uint16_t vertical_system_key = 4096;

constexpr const char* resample_with_gdal = "; resample it with 'gdalwarp FILE heights.tif'";

/// After four numbers of header, each key has its number, a 0 if its value is in place, a count and
/// the value.
std::optional<std::uint16_t> geo_key(const TiffFile& tiff, std::uint16_t key) {
  const std::span<const std::uint16_t> keys = tiff.shorts(geo_keys_tag);
  for (std::size_t i = 4; i + 4 <= keys.size() && i / 4 <= keys[3]; i += 4) {
    if (keys[i] == key && keys[i + 1] == 0) return keys[i + 3];
  }
  return std::nullopt;
}

void refuse_world_file(const TiffFile& tiff, std::filesystem::path path) {
  for (const char* extension : {".tfw", ".TFW", ".tifw", ".tiffw", ".wld"}) {
    std::error_code ignored;
    if (!exists(path.replace_extension(path_from_text(extension)), ignored)) continue;
    tiff.fail("the image is placed by the world file " + path_text(path.filename()) +
              "; join the two with 'gdal_translate FILE heights.tif'");
  }
}

/// GDAL writes a band's scale as <Item name="SCALE" sample="0" role="scale">0.01</Item>, and its
/// offset likewise.
std::optional<double> gdal_band_item(const TiffFile& tiff, const std::string& role) {
  std::string_view text = tiff.text(gdal_metadata_tag);
  const std::string start = "sample=\"0\" role=\"" + role + "\">";
  const std::size_t found = text.find(start);
  if (found == std::string_view::npos) return std::nullopt;
  text.remove_prefix(found + start.size());
  text = trim(text.substr(0, text.find('<')));
  const std::optional<double> number = parse_coordinate(text);
  if (!number) tiff.fail("the heights' " + role + " is " + excerpt(text) + ", which is no number");
  return number;
}

}  // namespace

void read_tiff_place(const TiffFile& tiff, const std::filesystem::path& path, Grid& grid) {
  const std::span<const double> scale = tiff.doubles(pixel_scale_tag);
  const std::span<const double> ties = tiff.doubles(tie_points_tag);
  const std::span<const double> matrix = tiff.doubles(model_matrix_tag);
  Double2 corner{};  // The place of the image's position (0, 0).
  if (scale.size() >= 2 && ties.size() >= 6) {
    // The standard has such rows run northwards, but GDAL takes the sign for a slip.
    if (scale[1] < 0) {
      tiff.fail(std::string("the pixel scale is negative in y, so north may be up or down; if GDAL "
                            "shows the map the right way up, ") +
                "rewrite it with 'gdal_translate FILE heights.tif'");
    }
    grid.spacing = {scale[0], scale[1]};
    corner = {ties[3] - ties[0] * scale[0], ties[4] + ties[1] * scale[1]};
  } else if (matrix.size() == 16) {
    // A right angle's cosine may leave a term that moves no sample by a millionth of a cell.
    const auto is_nothing = [](double term, std::size_t count, double cell) {
      return std::abs(term) * static_cast<double>(count) <= 1e-6 * std::abs(cell);
    };
    if (!is_nothing(matrix[1], grid.rows, matrix[0]) ||
        !is_nothing(matrix[4], grid.columns, matrix[5])) {
      tiff.fail(std::string("the grid is rotated or sheared") + resample_with_gdal);
    }
    grid.spacing = {matrix[0], -matrix[5]};
    corner = {matrix[3], matrix[7]};
  } else if (ties.size() >= 12 || !tiff.doubles(sensor_model_tag).empty()) {
    tiff.fail(std::string("the image is placed by control points or a sensor model") +
              resample_with_gdal);
  } else if (!scale.empty() || !ties.empty() || !matrix.empty()) {
    tiff.fail("the GeoTIFF tags have neither a pixel scale with a tie point, nor a whole matrix");
  } else {
    return refuse_world_file(tiff, path);
  }
  // A sample that stands for an area belongs to the centre of its pixel.
  const double inset = geo_key(tiff, raster_type_key) == pixel_is_point ? 0 : 0.5;
  grid.origin = {corner[0] + inset * grid.spacing[0],
                 corner[1] - (static_cast<double>(grid.rows - 1) + inset) * grid.spacing[1]};
  for (std::size_t k = 0; k < 2; ++k) {
    const auto cells = static_cast<double>((k == 0 ? grid.columns : grid.rows) - 1);
    if (grid.spacing[k] == 0 || !std::isfinite(grid.origin[k] + cells * grid.spacing[k])) {
      tiff.fail("the grid's place is not finite, or its pixel size is 0");
    }
  }
}

void read_tiff_coding(const TiffFile& tiff, StoredMap& stored) {
  if (const std::string_view text = tiff.text(gdal_no_data_tag); !text.empty()) {
    // Microsoft's C library prints what is not finite as 1.#QNAN or -1.#INF.
    stored.no_data =
        text.find(".#") != std::string_view::npos ? hole_height : parse_coordinate(text);
    if (!stored.no_data) tiff.fail("the no-data value " + excerpt(text) + " is no number");
  }
  // As in GDAL, the z of the scale and the tie point count only with a vertical reference system.
  const std::span<const double> scale = tiff.doubles(pixel_scale_tag);
  const std::span<const double> ties = tiff.doubles(tie_points_tag);
  if (scale.size() >= 3 && scale[2] != 0 && ties.size() >= 6 &&
      geo_key(tiff, vertical_system_key)) {
    stored.scale = scale[2];
    stored.offset = ties[5] - ties[2] * scale[2];
  }
  stored.scale = gdal_band_item(tiff, "scale").value_or(stored.scale);
  stored.offset = gdal_band_item(tiff, "offset").value_or(stored.offset);
  if (!std::isfinite(stored.scale) || !std::isfinite(stored.offset)) {
    tiff.fail("the heights' scale or offset is not finite");
  }
}

}  // namespace kerf::detail
