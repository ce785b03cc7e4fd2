#pragma once

// The command compiles this file too.

#include <fast_float/fast_float.h>

#include <cmath>
#include <optional>
#include <string_view>

namespace kerf::detail {

/// Takes a number off the front of `text`, as std::from_chars does, which macOS lacks for doubles
/// before version 26. Unset if there is none, or if it is too large or too small for a double.
inline std::optional<double> take_real(std::string_view& text) {
  double number = 0;
  const auto read = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  if (read.ec != std::errc()) return std::nullopt;
  const std::string_view taken = text.substr(0, read.ptr - text.data());
  // Older versions of fast_float, such as Debian 12's, give zero or infinity without an error.
  if ((number == 0 || std::isinf(number)) &&
      taken.find_first_of("123456789") < taken.find_first_of("eE")) {
    return std::nullopt;
  }
  text.remove_prefix(taken.size());
  return number;
}

}  // namespace kerf::detail
