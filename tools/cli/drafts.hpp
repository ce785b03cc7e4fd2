#pragma once

// What `kerf undercuts` and `kerf render` share.

#include <optional>

#include "command.hpp"
#include "picture/color_scale.hpp"

namespace kerf::cli {

/// It is in no palette.
inline constexpr Color undercut_color = {0.86, 0.05, 0.62};

/// `--direction X,Y,Z`.
Option direction_option(std::optional<Double3>& direction, bool required);

/// Blue against the pull and brown along it. Without `range`, it is narrow enough to show the usual
/// drafts of a degree or two.
ColorScale scale_for_drafts(const std::optional<ColorScale>& range);

}  // namespace kerf::cli
