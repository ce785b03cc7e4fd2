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

/// Whether the extension, in any letter case, is one that read_height_map() reads: .npy.
KERF_IO_API bool is_height_map(const std::filesystem::path& path);

/// Reads a map of at least 2 by 2 samples.
KERF_IO_API HeightMap read_height_map(const std::filesystem::path& path);

}  // namespace kerf::io
