#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "kerf/io/output_file.hpp"
#include "picture/color_scale.hpp"

namespace kerf::cli {

inline constexpr Color paper_color = {1, 1, 1};
inline constexpr Color ink_color = {0.12, 0.12, 0.14};

/// Pixels, with x to the right and y down. Pixel (x, y) reaches to (x + 1, y + 1).
class Image {
 public:
  /// Blank paper.
  Image(int width, int height);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }

  /// Covers `share` of a pixel, if the image has it.
  void paint(int x, int y, const Color& color, double share = 1);

  /// Row after row.
  [[nodiscard]] std::span<std::array<std::uint8_t, 3>> pixels() { return pixels_; }

  /// The bytes of a PNG file.
  [[nodiscard]] std::string png() const;

  /// Writes and commits the file.
  void write_png(io::OutputFile& file) const;

 private:
  int width_;
  int height_;
  std::vector<std::array<std::uint8_t, 3>> pixels_;
};

}  // namespace kerf::cli
