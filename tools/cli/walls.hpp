#pragma once

// What `kerf thickness` and `kerf render` share.

#include <optional>

#include "command.hpp"
#include "kerf/thickness.hpp"
#include "model/model_walls.hpp"
#include "picture/color_scale.hpp"

namespace kerf::cli {

struct ConeFlags {
  std::optional<double> angle;
  std::optional<std::uint32_t> rays;

  /// Throws a UsageError for rays without an angle.
  [[nodiscard]] ThicknessOptions options() const;
};

/// Degrees, from 0 to below 90.
double parse_cone_angle(const std::string& text);

/// Adds --cone and --cone-rays.
void add_cone_options(Command& command, ConeFlags& flags);

/// `--range LOW,HIGH`, the ends of a scale of colours.
Option range_option(std::optional<ColorScale>& scale);

ColorScale scale_for_walls(const Model& model, const ModelWalls& walls);

}  // namespace kerf::cli
