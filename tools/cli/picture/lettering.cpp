#include "picture/lettering.hpp"

#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

#include <cmath>
#include <pugixml.hpp>
#include <stdexcept>
#include <vector>

#include "picture/font.hpp"

namespace kerf::cli {
namespace {

struct Font {
  stbtt_fontinfo info{};
  int digit_height = 0;  // In the font's own units.
};

Font open_font() {
  Font font;
  if (stbtt_InitFont(&font.info, font_bytes(), 0) != 0) {
    stbtt_GetCodepointBox(&font.info, '1', nullptr, nullptr, nullptr, &font.digit_height);
  }
  if (font.digit_height <= 0) {
    throw std::runtime_error("kerf was built with a KERF_FONT that is damaged or has no digits");
  }
  return font;
}

void draw_glyph(const Pen& pen, const Font& font, int glyph, float scale, double left,
                int baseline) {
  const int column = static_cast<int>(std::floor(left));
  const auto shift = static_cast<float>(left - column);
  int x0 = 0;
  int y0 = 0;
  int x1 = 0;
  int y1 = 0;
  stbtt_GetGlyphBitmapBoxSubpixel(&font.info, glyph, scale, scale, shift, 0, &x0, &y0, &x1, &y1);
  std::vector<unsigned char> coverage(static_cast<std::size_t>(x1 - x0) * (y1 - y0));
  stbtt_MakeGlyphBitmapSubpixel(&font.info, coverage.data(), x1 - x0, y1 - y0, x1 - x0, scale,
                                scale, shift, 0, glyph);
  auto share = coverage.begin();
  for (int y = y0; y < y1; ++y) {
    for (int x = x0; x < x1; ++x, ++share) {
      if (*share != 0) pen(column + x, baseline + y, *share / 255.0);
    }
  }
}

}  // namespace

void draw_text(const Pen& pen, const std::string& text, double left, double middle, double size) {
  static const Font font = open_font();
  const double scale = size / font.digit_height;
  // A baseline between two rows of pixels would blur the foot of every letter.
  const auto baseline = static_cast<int>(std::lround(middle + size / 2));
  int previous = 0;
  // The command links pugixml for its reports, and that has a UTF-8 decoder which never throws.
  for (const wchar_t character : pugi::as_wide(text)) {
    const int glyph = stbtt_FindGlyphIndex(&font.info, static_cast<int>(character));
    left += scale * stbtt_GetGlyphKernAdvance(&font.info, previous, glyph);
    draw_glyph(pen, font, glyph, static_cast<float>(scale), left, baseline);
    int advance = 0;
    stbtt_GetGlyphHMetrics(&font.info, glyph, &advance, nullptr);
    left += scale * advance;
    previous = glyph;
  }
}

}  // namespace kerf::cli
