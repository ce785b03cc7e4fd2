#pragma once

#include <span>
#include <string_view>

namespace kerf::detail {

struct EmbeddedFile {
  std::string_view name;  ///< Its path below cl/.
  std::string_view text;
};

/// Every file of cl/. The build generates the definition.
std::span<const EmbeddedFile> embedded_files();

}  // namespace kerf::detail
