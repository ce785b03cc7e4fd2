#include "picture/legend.hpp"

#include <algorithm>
#include <cmath>

#include "picture/lettering.hpp"

namespace kerf::cli {
namespace {

// The height of a digit in pixels, and the unit of the whole layout. It follows the image's size,
// but stays legible for as long as the legend fits.
int legend_unit(const Image& image) {
  const int in_proportion = std::min(image.width() / 75, image.height() / 50);
  const int fitting = std::min(image.width() / 30, image.height() / 20);
  return std::max({in_proportion, std::min(fitting, 9), 1});
}

template <class ColorOfRow>
void draw_framed(Image& image, int left, int top, int width, int height, ColorOfRow color_of) {
  for (int y = 0; y <= height; ++y) {
    const Color color = color_of(y);
    for (int x = 0; x <= width; ++x) {
      const bool frame = x == 0 || y == 0 || x == width || y == height;
      image.paint(left + x, top + y, frame ? ink_color : color);
    }
  }
}

}  // namespace

int legend_width(const Image& image) { return 11 * legend_unit(image); }

int most_swatches(const Image& image) {
  const int unit = legend_unit(image);
  return (image.height() - 6 * unit) / (unit * 5 / 2) + 1;
}

void draw_legend(Image& image, const Legend& legend) {
  const int unit = legend_unit(image);
  const int left = image.width() - legend_width(image) + unit / 2;
  const int wide = unit * 3 / 2;
  const int pitch = unit * 5 / 2;
  const int tall = legend.scale ? image.height() * 11 / 20 : 0;
  const Pen pen = [&image](int x, int y, double share) { image.paint(x, y, ink_color, share); };
  const auto label = [&](const std::string& text, int y) {
    draw_text(pen, text, left + wide + 0.8 * unit, y + 0.5, unit);
  };

  int top = (image.height() - tall - pitch * (static_cast<int>(legend.swatches.size()) - 1)) / 2;
  draw_text(pen, legend.title, left + 1, top - 2.2 * unit, unit);
  if (legend.scale) {
    const ColorScale& scale = *legend.scale;
    const double span = scale.high() - scale.low();
    draw_framed(image, left, top, wide, tall,
                [&](int y) { return scale(scale.high() - span / tall * y); });
    for (const double tick : scale.ticks()) {
      const int y = top + static_cast<int>(std::lround((scale.high() - tick) / span * tall));
      for (int x = 0; x <= unit / 3; ++x) image.paint(left + wide + x, y, ink_color);
      const bool less = legend.below && tick == scale.low();
      const bool more = legend.above && tick == scale.high();
      label((less ? "< " : more ? "> " : "") + short_text(tick), y);
    }
    top += tall + pitch - wide / 2;
  }
  for (const auto& swatch : legend.swatches) {
    draw_framed(image, left, top, wide, wide, [&](int) { return swatch.second; });
    label(swatch.first, top + wide / 2);
    top += pitch;
  }
}

}  // namespace kerf::cli
