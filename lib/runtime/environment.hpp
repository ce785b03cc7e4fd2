#pragma once

#include <string>

namespace kerf::detail {

/// An environment variable, or "" if it is not set. On Windows it is UTF-8.
std::string environment(const char* name);

}  // namespace kerf::detail
