#pragma once

#include <filesystem>

#include "io/height_formats.hpp"
#include "io/tiff_file.hpp"

namespace kerf::detail {

/// Sets the spacing and origin of `grid`, which has its size, from the GeoTIFF tags of the current
/// image. Row 0 is the image's last. Refuses a placement that a Grid cannot express.
void read_tiff_place(const TiffFile& tiff, const std::filesystem::path& path, Grid& grid);

/// Sets the no-data value, scale and offset of `stored` from the tags of the current image.
void read_tiff_coding(const TiffFile& tiff, StoredMap& stored);

}  // namespace kerf::detail
