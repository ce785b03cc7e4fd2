#pragma once

// What `kerf undercuts` and `kerf render` share.

#include <optional>

#include "command.hpp"
#include "kerf/types.hpp"

namespace kerf::cli {

/// `--direction X,Y,Z`.
Option direction_option(std::optional<Double3>& direction, bool required);

}  // namespace kerf::cli
