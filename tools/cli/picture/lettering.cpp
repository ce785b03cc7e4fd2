#include "picture/lettering.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "vectors.hpp"

namespace kerf::cli {
namespace {

// The path of a pen. A point is two hexadecimal digits, x and y; the baseline is at y = 3, small
// letters reach to C and digits to F. After "~" comes the control point of a parabola to the point
// that follows, and a space lifts the pen.
struct Glyph {
  char letter;
  std::string_view path;
};

constexpr double baseline = 3;
constexpr double digit_height = 12;

constexpr Glyph glyphs[] = {
    {'0', "4F~8F89~8343~0309~0F4F"},
    {'1', "1C4F43 1373"},
    {'2', "0C~1F4F~8F8B~89570383"},
    {'3', "0D~1F4F~7F7C~7939~8986~8343~1305"},
    {'4', "636F0686"},
    {'5', "7F1F09~2A4A~8A87~8343~1305"},
    {'6', "7E~6F4F~0F08~0343~8387~8A4A~1A08"},
    {'7', "0F8F33"},
    {'8', "49~191C~1F4F~7F7C~7949~0906~0343~8386~8949"},
    {'9', "14~2343~838A~8F4F~0F0B~0848~787A"},
    {'.', "0304141303"},
    {'-', "0868"},
    {'+', "0888 444C"},
    {'<', "7C0874"},
    {'>', "0C7804"},
    {' ', ""},
    {'a', "1B~2C4C~7C7973 78~0805~0333~6376"},
    {'c', "7B~6C4C~0C07~0343~6374"},
    {'d', "7F73 7A~6C4C~0C07~0343~6375"},
    {'e', "0878~7C4C~0C07~0343~6374"},
    {'h', "0F03 09~1C4C~7C7973"},
    {'i', "0C03 0F0F"},
    {'k', "0F03 6C06 2873"},
    {'l', "0F03"},
    {'m', "0C03 09~1C3C~6C6963 69~7C9C~CCC9C3"},
    {'n', "0C03 09~1C4C~7C7973"},
    {'o', "4C~8C87~8343~0307~0C4C"},
    {'p', "0C00 0A~1C3C~7C78~7333~1305"},
    {'r', "0C03 08~1C5C"},
    {'s', "6B~5C3C~0C0A~0838~6765~6333~1304"},
    {'t', "2F25~234353 0C5C"},
    {'u', "0C06~0333~6376 7C73"},
    {'x', "0C73 037C"},
    {'y', "0C43 8C31~2010"},
    {'z', "0C7C0373"},
};

using Stroke = std::pair<Double3, Double3>;

std::vector<Stroke> strokes_of(char letter) {
  const Glyph* glyph = std::find_if(std::begin(glyphs), std::end(glyphs),
                                    [letter](const Glyph& one) { return one.letter == letter; });
  if (glyph == std::end(glyphs)) throw std::logic_error(std::string("no glyph for ") + letter);
  std::string_view path = glyph->path;
  const auto take_point = [&path] {
    const auto digit = [](char c) {
      return static_cast<double>(c <= '9' ? c - '0' : c - 'A' + 10);
    };
    const Double3 point = {digit(path[0]), digit(path[1]), 0};
    path.remove_prefix(2);
    return point;
  };
  std::vector<Stroke> strokes;
  for (Double3 pen = path.empty() ? Double3{} : take_point(); !path.empty();) {
    const char mark = path[0];
    if (mark == ' ' || mark == '~') path.remove_prefix(1);
    const Double3 from = pen;
    const Double3 control = take_point();
    pen = mark == '~' ? take_point() : control;
    if (mark == ' ') continue;
    const auto at = [&](double t) { return mix(mix(from, control, t), mix(control, pen, t), t); };
    constexpr double pieces = 8;
    for (int i = 0; i < pieces; ++i) strokes.emplace_back(at(i / pieces), at((i + 1) / pieces));
  }
  return strokes;
}

double distance_to_stroke(const Double3& point, const Stroke& stroke) {
  const Double3 along = stroke.second - stroke.first;
  const double square = dot(along, along);
  const double share = square > 0 ? dot(point - stroke.first, along) / square : 0;
  return length(point - mix(stroke.first, stroke.second, std::clamp(share, 0.0, 1.0)));
}

}  // namespace

void draw_text(Image& image, std::string_view text, double left, double middle, double size) {
  constexpr double pen_radius = 0.7;
  constexpr double gap = 3.2;
  const double scale = size / digit_height;
  const double bottom = middle + size / 2 + baseline * scale;  // Where a glyph's y is 0.
  const auto pixel = [](double place) { return static_cast<int>(std::floor(place)); };
  for (const char letter : text) {
    const std::vector<Stroke> strokes = strokes_of(letter);
    double width = 0;
    for (const auto& [from, to] : strokes) width = std::max({width, from[0], to[0]});
    for (int y = pixel(bottom - 17 * scale); y <= pixel(bottom + 2 * scale); ++y) {
      for (int x = pixel(left - 2 * scale); x <= pixel(left + (width + 2) * scale); ++x) {
        const Double3 point = {(x + 0.5 - left) / scale, (bottom - y - 0.5) / scale, 0};
        double nearest = HUGE_VAL;
        for (const Stroke& stroke : strokes) {
          nearest = std::min(nearest, distance_to_stroke(point, stroke));
        }
        image.paint(x, y, ink_color, std::clamp((pen_radius - nearest) * scale + 0.5, 0.0, 1.0));
      }
    }
    left += (width + gap) * scale;
  }
}

}  // namespace kerf::cli
