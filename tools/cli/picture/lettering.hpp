#pragma once

#include <string_view>

#include "picture/image.hpp"

namespace kerf::cli {

/// Writes in ink from `left` on, with digits that are `size` pixels high and centred on `middle`.
/// It has numbers and the letters of the legends, and needs no font file.
void draw_text(Image& image, std::string_view text, double left, double middle, double size);

}  // namespace kerf::cli
