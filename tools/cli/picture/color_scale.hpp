#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "kerf/types.hpp"

namespace kerf::cli {

/// Red, green and blue of sRGB, from 0 to 1.
using Color = Double3;

std::array<std::uint8_t, 3> color_bytes(const Color& color);

/// What stands for no number, such as the thickness of an open sheet.
inline constexpr Color no_value_color = {0.72, 0.70, 0.70};

/// It is in no palette.
inline constexpr Color undercut_color = {0.86, 0.05, 0.62};

/// A colour for each number, far from those of the numbers near it.
Color numbered_color(std::uint32_t number);

/// Each can be read with any kind of colour blindness.
enum class Palette {
  sequential,  ///< From yellow through green to dark blue, steadily darker.
  diverging,   ///< From blue through white to brown.
  grey,        ///< From white to black.
};

/// Colours for the numbers from `low` to `high`. Those beyond get the colour of that end.
class ColorScale {
 public:
  ColorScale(Palette palette, double low, double high);

  /// A scale between round numbers that holds `low` to `high`. It is never so narrow that rounding
  /// errors would show as colours.
  static ColorScale around(Palette palette, double low, double high);

  /// no_value_color for a number that is not finite.
  [[nodiscard]] Color operator()(double value) const;

  [[nodiscard]] double low() const { return low_; }
  [[nodiscard]] double high() const { return high_; }

  /// Both ends, and a few round numbers between them.
  [[nodiscard]] std::vector<double> ticks() const;

  /// "from 1 (yellow) to 5 (dark blue)".
  [[nodiscard]] std::string description() const;

 private:
  Palette palette_;
  double low_;
  double high_;
  std::vector<Color> colors_;
};

/// Blue against the pull and brown along it. Without `range`, it is narrow enough to show the usual
/// drafts of a degree or two.
ColorScale scale_for_drafts(const std::optional<ColorScale>& range);

/// A thickness, and the area that has it.
using WallArea = std::pair<float, double>;

/// From the thinnest wall on. Walls of more than three times the median by area are mostly rims,
/// measured lengthways, and would leave the others one colour. The scale holds 95% of the rest.
ColorScale scale_for_walls(std::vector<WallArea> areas);

/// Rounded to so many digits.
std::string short_text(double number, int digits = 6);

}  // namespace kerf::cli
