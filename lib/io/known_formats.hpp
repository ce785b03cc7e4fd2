#pragma once

#include <string>

#include "io/input_file.hpp"

namespace kerf::detail {

inline constexpr const char* convert_with_gdal =
    "convert it with 'gdal_translate FILE heights.tif'";

/// Throws, with the format's name and the way to convert it, if `extension` is that of a known
/// format of models or rasters that kerf does not read as a surface.
void refuse_known_format(const InputFile& file, const std::string& extension);

}  // namespace kerf::detail
