#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace kerf::detail {

/// The number stored at `bytes`, which need not be aligned.
template <class Number>
Number load_number(const char* bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(Number)> copy{};
  std::memcpy(copy.data(), bytes, copy.size());
  if (order != std::endian::native) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<Number>(copy);
}

template <class Number>
void store_little_endian(char* bytes, Number number) {
  auto copy = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  if (std::endian::native != std::endian::little) std::reverse(copy.begin(), copy.end());
  std::memcpy(bytes, copy.data(), copy.size());
}

}  // namespace kerf::detail
