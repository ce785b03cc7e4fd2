#include "runtime/tuning/shuffle.hpp"

#include <algorithm>

#include "runtime/arithmetic.hpp"

namespace kerf::detail {

Shuffle Shuffle::of(std::uint64_t count, std::uint64_t first, std::uint64_t end) {
  constexpr std::uint32_t strips = 128;  // As in cl/common.h.
  if (count < strips || count >> 32 != 0) return {};
  const auto start = static_cast<std::uint32_t>(divide_up(first, strips));
  const auto width = std::max(static_cast<std::uint32_t>(end / strips), start) - start;
  return {static_cast<std::uint32_t>(count / strips), start, width, ~0U / std::max(width, 1U)};
}

}  // namespace kerf::detail
