#pragma once

#include <cstdint>

#include "runtime/call.hpp"

namespace kerf::detail {

struct Welded {
  Buffer numbers;           ///< For each row, its number among the distinct ones.
  std::uint32_t count = 0;  ///< Of distinct rows.
};

/// Numbers the distinct ones among 1 to 2^31 - 1 rows of `width` floats, in order of first
/// appearance. Zeros of either sign are equal, and a NaN equals nothing.
Welded weld(Call& call, const Span& rows, std::uint32_t width, std::uint32_t count);

}  // namespace kerf::detail
