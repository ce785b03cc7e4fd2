#pragma once

// Paths as text, which is UTF-8 on Windows and the system's own bytes elsewhere. The conversions of
// std::filesystem::path to and from std::string go through the host's code page on Windows, and
// throw on a character that it lacks. Both libraries compile this file.

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "kerf/error.hpp"

namespace kerf::detail {

/// On Windows, text that is not UTF-8 is an invalid argument.
inline std::filesystem::path path_from_text(std::string_view text) {
  try {
    return std::u8string(text.begin(), text.end());
  } catch (const std::system_error&) {
    throw Error(ErrorCode::invalid_argument, "the path " + std::string(text) + " is not UTF-8");
  }
}

inline std::string path_text(const std::filesystem::path& path) {
#ifdef _WIN32
  // A name may hold half of a surrogate pair, which UTF-8 cannot express.
  std::wstring units = path.native();
  for (std::size_t i = 0; i < units.size(); ++i) {
    if ((units[i] & 0xFC00) == 0xD800 && (units[i + 1] & 0xFC00) == 0xDC00) {
      ++i;
    } else if ((units[i] & 0xF800) == 0xD800) {
      units[i] = 0xFFFD;
    }
  }
  const std::u8string text = std::filesystem::path(units).u8string();
  return {text.begin(), text.end()};
#else
  return path.native();
#endif
}

}  // namespace kerf::detail
