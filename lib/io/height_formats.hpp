#pragma once

#include <filesystem>
#include <limits>
#include <optional>

#include "io/input_file.hpp"
#include "kerf/io/height_map.hpp"

// These files have their northern or top row first. The maps have it last, so that y grows with
// the row and the triangles face upwards.
namespace kerf::detail {

inline constexpr double hole_height = std::numeric_limits<double>::quiet_NaN();

/// The samples as a file stores them, and what it says of their meaning.
struct StoredMap {
  io::HeightMap map;
  std::optional<double> no_data{};          ///< The value that the file names for a hole.
  std::optional<double> default_no_data{};  ///< The format's, for a file that names none.
  double scale = 1;                         ///< A height is `scale * sample + offset`.
  double offset = 0;
};

/// Refuses a grid of less than 2 by 2 samples, or of more than a height field can have.
void check_map_size(const InputFile& file, const Grid& grid);

/// Makes each sample NaN that marks a hole.
void mark_holes(StoredMap& stored, const io::HoleOptions& options);

StoredMap read_esri_grid(InputFile file);

/// Only in a build with KERF_HAS_PNG.
io::HeightMap read_png_map(InputFile file);

/// Only in a build with KERF_HAS_TIFF. A world file is looked for beside `path`.
StoredMap read_tiff_map(InputFile file, const std::filesystem::path& path);

}  // namespace kerf::detail
