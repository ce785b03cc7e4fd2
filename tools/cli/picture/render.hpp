#pragma once

// What `kerf render` and Python's render() draw.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kerf/thickness.hpp"
#include "picture/painter.hpp"

namespace kerf::cli {

/// The caller checks these, so that it can name what is wrong in its own words.
struct PictureOptions {
  /// shading, depth, instance, normals or occlusion; for a model, also draft or thickness.
  std::string color = "shading";
  std::array<int, 2> size = {1200, 900};
  Viewpoint viewpoint;
  std::optional<ColorScale> scale;   ///< Unset: one that suits what is seen.
  ThicknessOptions cone;             ///< For thickness.
  std::optional<Double3> direction;  ///< For draft, which needs it.

  /// The number that colours and labels each instance. Empty: its own.
  std::vector<std::uint32_t> instance_numbers;

  BandListener next_band;  ///< Optional.
};

/// Throws a std::invalid_argument if no triangle has an area.
Image render_picture(const Context& context, const Model& model, const PictureOptions& options);
Image render_picture(const Context& context, const io::HeightMap& map,
                     const HeightFieldOptions& placing, const PictureOptions& options);

}  // namespace kerf::cli
