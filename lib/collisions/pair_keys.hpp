#pragma once

// Pairs of numbers as single keys, which sort by the first and then by the second.

#include <algorithm>
#include <cstdint>

#include "runtime/bucket_sort.hpp"

namespace kerf::detail {

inline std::uint64_t ordered_key(std::uint32_t a, std::uint32_t b) {
  return std::uint64_t{a} << 32U | b;
}

/// With the lower first.
inline std::uint64_t unordered_key(std::uint32_t a, std::uint32_t b) {
  return ordered_key(std::min(a, b), std::max(a, b));
}

inline std::uint32_t first_of_key(std::uint64_t key) {
  return static_cast<std::uint32_t>(key >> 32U);
}
inline std::uint32_t second_of_key(std::uint64_t key) { return static_cast<std::uint32_t>(key); }

}  // namespace kerf::detail
