#pragma once

#include <filesystem>
#include <optional>

#include "kerf/detail/later_fields.hpp"
#include "kerf/height_field.hpp"
#include "kerf/io/export.hpp"
#include "kerf/io/rows.hpp"

namespace kerf::io {

/// The arguments of a kerf::HeightField.
struct HeightMap {
  Rows heights;  ///< `grid.rows` rows of `grid.columns` heights. A NaN is a hole.
  Grid grid;     ///< Spacing and origin keep their defaults where the format stores none.
};

struct HeightMapOptions {
  double height_scale = 1;  ///< Multiplies every height. Those of a 16-bit PNG are 0 to 65,535.
};

/// Which samples are holes, beside those that the file marks and those beyond 1e30 in size.
struct HoleOptions {
  /// The value of a hole as it is stored, before any scale; NaN for none. Unset, and if the file
  /// names no such value: -9999, -32767, -32768, -99999 or -999999, where that lies far below all
  /// other heights. In an ESRI grid -9999 then always counts.
  std::optional<double> no_data;

  detail::LaterFields later{};
};

/// Whether the extension, in any letter case, is one that read_height_map() reads: .npy, .png,
/// .asc (an ESRI ASCII grid), .tif or .tiff (a GeoTIFF).
KERF_IO_API bool is_height_map(const std::filesystem::path& path);

/// Reads a map of 2 by 2 to 2^30 samples. Row 0 is the first of a .npy array, the bottom one of an
/// image and the southern one of a grid.
KERF_IO_API HeightMap read_height_map(const std::filesystem::path& path,
                                      const HeightMapOptions& options = {});

/// The same, for a map whose holes have a value that the file does not name.
KERF_IO_API HeightMap read_height_map(const std::filesystem::path& path,
                                      const HeightMapOptions& options, const HoleOptions& holes);

}  // namespace kerf::io
