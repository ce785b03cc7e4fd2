#pragma once

#include <cstdint>
#include <string>

namespace kerf::cli {

/// "1 ray", "20,000 rays".
std::string counted(std::uint64_t count, const std::string& noun);

/// The fewest digits that read back exactly.
std::string real_text(double number);

}  // namespace kerf::cli
