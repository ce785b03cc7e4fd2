#pragma once

#include <string>

#include "runtime/environment.hpp"

namespace kerf::detail {

/// For sweeps: the number in an environment variable.
inline double knob(const char* name, double otherwise) {
  const std::string text = environment(name);
  return text.empty() ? otherwise : std::stod(text);
}

}  // namespace kerf::detail
