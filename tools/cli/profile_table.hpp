#pragma once

#include <string>

#include "kerf/context.hpp"

namespace kerf::cli {

/// Writes to standard error what the device has spent on each kernel since the last such table.
void report_profile(const Context& context, const std::string& title);

}  // namespace kerf::cli
