#pragma once

#include <functional>
#include <string>

namespace kerf::cli {

/// Covers `share` of the pixel (x, y), from 0 to 1, with ink. y runs downwards.
using Pen = std::function<void(int x, int y, double share)>;

/// Writes one line of UTF-8 from `left` on, with digits that are `size` pixels high and centred on
/// `middle`. A character that the font lacks is drawn as a box, and bytes that are not UTF-8 are
/// skipped.
void draw_text(const Pen& pen, const std::string& text, double left, double middle, double size);

}  // namespace kerf::cli
