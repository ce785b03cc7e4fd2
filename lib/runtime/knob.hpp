#pragma once

#include <string>

#include "runtime/environment.hpp"

namespace kerf::detail {

/// For sweeps: the number in an environment variable.
inline double knob(const char* name, double otherwise) {
  const std::string defines = environment("KERF_DEFINES");
  const std::string flag = std::string("-D") + name + "=";
  if (defines.find(flag) != std::string::npos) return std::stod(defines.substr(defines.find(flag) + flag.size()));
  const std::string text = environment(name);
  return text.empty() ? otherwise : std::stod(text);
}

}  // namespace kerf::detail
