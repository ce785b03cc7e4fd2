#pragma once

#include <cstdint>

namespace kerf::detail {

/// The order of one launch's items, which makes them a fair sample of a whole range. The range is
/// cut into 128 strips, and a launch takes the same columns of each, one strip after another. So
/// most neighbours stay together. Items beyond the last strip stay in place, and so does every item
/// by default. See shuffled() in cl/common.h.
struct Shuffle {
  std::uint32_t columns = 0;  ///< The length of a strip.
  std::uint32_t first = 0;    ///< The first column that the launch has all of.
  std::uint32_t width = 0;    ///< How many it has.
  std::uint32_t inverse = 0;  ///< 1 / width, in units of 2^-32.

  /// For the launch of places `first` to `end` - 1, of `count`.
  static Shuffle of(std::uint64_t count, std::uint64_t first, std::uint64_t end);
};

}  // namespace kerf::detail
