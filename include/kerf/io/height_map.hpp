#pragma once

#include <filesystem>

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

/// Whether the extension, in any letter case, is one that read_height_map() reads: .npy, .png or
/// .asc (an ESRI ASCII grid).
KERF_IO_API bool is_height_map(const std::filesystem::path& path);

/// Reads a map of at least 2 by 2 samples. Row 0 is the first of a .npy array, the bottom one of an
/// image and the southern one of a grid.
KERF_IO_API HeightMap read_height_map(const std::filesystem::path& path,
                                      const HeightMapOptions& options = {});

}  // namespace kerf::io
