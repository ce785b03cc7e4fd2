#include "runtime/tuning/shuffle.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>

namespace kerf::detail {

// Neighbouring items often share data, so blocks are as large as leaves the probe 128 of them. The
// golden ratio spreads any number of blocks evenly (Knuth 1973, section 6.4).
Shuffle Shuffle::of(std::uint64_t count, std::uint64_t probe) {
  const auto bits = static_cast<std::uint32_t>(
      std::bit_width(std::clamp<std::uint64_t>(probe / 128, 64, 1024)) - 1);
  const auto blocks = static_cast<std::uint32_t>(count >> bits);
  if (blocks < 2 || count >> 32 != 0) return {};
  auto stride = static_cast<std::uint32_t>(blocks / std::numbers::phi);
  while (std::gcd(stride, blocks) != 1) ++stride;
  return {bits, blocks, stride, static_cast<std::uint32_t>((std::uint64_t{stride} << 32) / blocks)};
}

}  // namespace kerf::detail
