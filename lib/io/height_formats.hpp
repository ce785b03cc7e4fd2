#pragma once

#include "io/input_file.hpp"
#include "kerf/io/height_map.hpp"

// These files have their northern or top row first. The maps have it last, so that y grows with
// the row and the triangles face upwards.
namespace kerf::detail {

io::HeightMap read_esri_grid(InputFile file);

/// Only in a build with KERF_HAS_PNG.
io::HeightMap read_png_map(InputFile file);

}  // namespace kerf::detail
