#include "picture/color_scale.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include "vectors.hpp"

namespace kerf::cli {
namespace {

constexpr std::size_t palette_size = 255;

double srgb_from_linear(double light) {
  const double clamped = std::clamp(light, 0.0, 1.0);
  return clamped < 0.0031308 ? 12.92 * clamped : 1.055 * std::pow(clamped, 1 / 2.4) - 0.055;
}

// A colour by its lightness, chroma and hue in Oklab (Ottosson 2020), where equal steps look equal.
Color oklab_color(double lightness, double chroma, double hue_degrees) {
  const double hue = hue_degrees * std::numbers::pi / 180;
  const Double3 lab = {lightness, chroma * std::cos(hue), chroma * std::sin(hue)};
  const Double3 cones = {std::pow(dot(lab, {1, 0.3963377774, 0.2158037573}), 3),
                         std::pow(dot(lab, {1, -0.1055613458, -0.0638541728}), 3),
                         std::pow(dot(lab, {1, -0.0894841775, -1.2914855480}), 3)};
  return {srgb_from_linear(dot(cones, {4.0767416621, -3.3077115913, 0.2309699292})),
          srgb_from_linear(dot(cones, {-1.2684380046, 2.6097574011, -0.3413193965})),
          srgb_from_linear(dot(cones, {-0.0041960863, -0.7034186147, 1.7076147010}))};
}

// Lightness alone carries the number, and hue changes between yellow and blue, which the common
// kinds of colour blindness keep apart. The chroma dips where sRGB has little of it.
Color palette_color(Palette palette, double share) {
  if (palette == Palette::grey) return mix({0.95, 0.95, 0.95}, {0, 0, 0}, share);
  if (palette == Palette::sequential) {
    const double from_dip = share - 0.6;
    return oklab_color(0.92 - 0.56 * share, 0.095 + 0.22 * from_dip * from_dip, 98 + 182 * share);
  }
  const double size = std::abs(2 * share - 1);
  return oklab_color(0.96 - 0.48 * size, 0.125 * size * (2 - size), share < 0.5 ? 255 : 55);
}

// 1, 2 or 5 times a power of ten, which cuts `span` into three to eight parts.
double round_step(double span) {
  const double power = std::pow(10, std::floor(std::log10(span / 8)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power * 8.001 >= span) return factor * power;
  }
  return 10 * power;
}

// The thickness that `share` of the area does not exceed. The walls are sorted, and not empty.
float wall_at_share(const std::vector<WallArea>& walls, double share) {
  double left = 0;
  for (const WallArea& wall : walls) left += share * wall.second;
  for (const auto& [thickness, area] : walls) {
    left -= area;
    if (left <= 0) return thickness;
  }
  return walls.back().first;
}

}  // namespace

std::array<std::uint8_t, 3> color_bytes(const Color& color) {
  const auto byte = [](double share) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
  };
  return {byte(color[0]), byte(color[1]), byte(color[2])};
}

// Hues are the golden angle apart. Lightness takes three steps, which help where hues look alike.
Color numbered_color(std::uint32_t number) {
  constexpr std::array lightness = {0.72, 0.84, 0.60};
  return oklab_color(lightness.at(number % 3), 0.125, std::fmod(250 + 137.507764 * number, 360));
}

ColorScale::ColorScale(Palette palette, double low, double high)
    : palette_(palette), low_(low), high_(high), colors_(palette_size) {
  for (std::size_t i = 0; i < palette_size; ++i) {
    colors_[i] = palette_color(palette, static_cast<double>(i) / (palette_size - 1));
  }
}

ColorScale ColorScale::around(Palette palette, double low, double high) {
  const double size = std::max(std::abs(low), std::abs(high));
  if (!(low <= high) || size == 0) return {palette, palette == Palette::diverging ? -1.0 : 0.0, 1};
  if (palette == Palette::diverging) {
    low = -size;
    high = size;
  }
  const double lacking = std::max(size / 100 - (high - low), 0.0) / 2;
  const double step = round_step(high - low + 2 * lacking);
  // A number that misses a round one by its own rounding does not take another step.
  constexpr double slack = 1e-3;
  return {palette, step * std::floor((low - lacking) / step + slack),
          step * std::ceil((high + lacking) / step - slack)};
}

Color ColorScale::operator()(double value) const {
  if (!std::isfinite(value)) return no_value_color;
  const double share = (std::clamp(value, low_, high_) / 2 - low_ / 2) / (high_ / 2 - low_ / 2);
  return colors_[static_cast<std::size_t>(std::lround(share * (palette_size - 1)))];
}

std::vector<double> ColorScale::ticks() const {
  const double step = round_step(high_ - low_);
  std::vector<double> ticks = {low_};
  for (int i = 0; i < 8; ++i) {
    const double tick = step * (std::ceil(low_ / step + 0.5) + i);
    if (tick < high_ - step / 2) ticks.push_back(tick);
  }
  ticks.push_back(high_);
  return ticks;
}

std::string ColorScale::description() const {
  constexpr std::array lows = {"yellow", "blue", "white"};
  constexpr std::array highs = {"dark blue", "brown", "black"};
  const auto palette = static_cast<std::size_t>(palette_);
  return "from " + short_text(low_) + " (" + lows.at(palette) + ") to " + short_text(high_) + " (" +
         highs.at(palette) + ")";
}

ColorScale scale_for_drafts(const std::optional<ColorScale>& range) {
  return {Palette::diverging, range ? range->low() : -5, range ? range->high() : 5};
}

ColorScale scale_for_walls(std::vector<WallArea> areas) {
  std::erase_if(areas, [](const WallArea& wall) { return !std::isfinite(wall.first); });
  if (areas.empty()) return {Palette::sequential, 0, 1};
  std::sort(areas.begin(), areas.end());
  const float median = wall_at_share(areas, 0.5);
  std::erase_if(areas, [median](const WallArea& wall) { return wall.first > 3.001 * median; });
  return ColorScale::around(Palette::sequential, areas.front().first, wall_at_share(areas, 0.95));
}

std::string short_text(double number, int digits) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number + 0.0,
                                     std::chars_format::general, digits)
                           .ptr};
}

}  // namespace kerf::cli
