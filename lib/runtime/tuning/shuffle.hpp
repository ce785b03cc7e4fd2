#pragma once

#include <cstdint>

namespace kerf::detail {

/// An order of a range in which any stretch is spread evenly over all of it: block b of the order
/// is block b * stride mod blocks of the range. Items beyond the last whole block stay in place,
/// and so does every item by default. See shuffled() in cl/common.h.
struct Shuffle {
  std::uint32_t block_bits = 0;
  std::uint32_t blocks = 0;
  std::uint32_t stride = 0;
  std::uint32_t fraction = 0;  ///< stride / blocks, in units of 2^-32.

  /// For `count` items, of which the first `probe` are to stand for the rest.
  static Shuffle of(std::uint64_t count, std::uint64_t probe);
};

}  // namespace kerf::detail
