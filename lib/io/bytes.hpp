#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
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

/// How a file stores a number.
enum class NumberType {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64
};

constexpr std::size_t size_of(NumberType type) {
  constexpr std::array<std::uint8_t, 10> sizes = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return sizes[static_cast<std::size_t>(type)];
}

/// The number of that type at `bytes`, converted.
template <class Wanted>
Wanted load_as(const char* bytes, NumberType type, std::endian order = std::endian::little) {
  const auto load = [&](auto stored) {
    return static_cast<Wanted>(load_number<decltype(stored)>(bytes, order));
  };
  switch (type) {
    case NumberType::int8:  // NOLINT(bugprone-branch-clone): the branches differ in type.
      return load(std::int8_t());
    case NumberType::uint8:
      return load(std::uint8_t());
    case NumberType::int16:
      return load(std::int16_t());
    case NumberType::uint16:
      return load(std::uint16_t());
    case NumberType::int32:
      return load(std::int32_t());
    case NumberType::uint32:
      return load(std::uint32_t());
    case NumberType::int64:
      return load(std::int64_t());
    case NumberType::uint64:
      return load(std::uint64_t());
    case NumberType::float32:
      return load(float());
    default:
      return load(double());
  }
}

template <class Number>
void store_little_endian(char* bytes, Number number) {
  auto copy = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  if (std::endian::native != std::endian::little) std::reverse(copy.begin(), copy.end());
  std::memcpy(bytes, copy.data(), copy.size());
}

}  // namespace kerf::detail
