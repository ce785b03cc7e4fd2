#pragma once

#include <cstdint>

namespace kerf::detail {

constexpr std::uint64_t divide_up(std::uint64_t count, std::uint64_t unit) {
  return count / unit + (count % unit != 0 ? 1 : 0);
}

constexpr std::uint64_t round_up(std::uint64_t count, std::uint64_t unit) {
  return divide_up(count, unit) * unit;
}

inline constexpr std::uint64_t kibibyte = 1024;
inline constexpr std::uint64_t mebibyte = 1024 * kibibyte;

}  // namespace kerf::detail
