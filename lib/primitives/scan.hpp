#pragma once

#include <cstdint>

#include "kerf/view.hpp"
#include "runtime/call.hpp"

namespace kerf::detail {

struct ScanTarget {
  Span totals;
  Scalar scalar = Scalar::uint64;  ///< Or uint32, where the sums are known to fit.
  std::uint64_t base = 0;
  const Buffer* sum = nullptr;  ///< If given, its first 64 bits get the sum of all the counts.
  bool from_base = false;       ///< Whether the item before `totals` exists, and is to get `base`.
};

/// Sets `totals[i]` to `base` plus the 32-bit counts 0 to i, for `count` >= 1 counts.
void scan(Call& call, const Buffer& counts, std::uint64_t count, const ScanTarget& target);

}  // namespace kerf::detail
