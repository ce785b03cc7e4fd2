#pragma once

#include <vector>

#include "kerf/types.hpp"
#include "kerf/view.hpp"
#include "runtime/threads.hpp"

namespace kerf::detail {

/// What is added to coordinates as they are copied.
struct Shift {
  Double3 by{};
  /// Whether an item is a row of heights, which all get `by[2]`. If not, its first three numbers
  /// are a point.
  bool heights = false;
};

/// Copies between two host views of one size and width, at any alignment.
///
/// Between floats and doubles, `shift` is added in double, and the sum is rounded once. Of 64-bit
/// integers that do not fit 32 unsigned bits, -1 becomes kerf::miss and the rest kerf::miss - 1,
/// which is never a valid index. 16-bit integers are widened to 32. Other scalars must have equal
/// sizes, and keep their bits.
void convert(const View& from, const MutableView& to, const Shift& shift);

struct Conversion {
  View from;
  MutableView to;
  Shift shift;
};

/// Starts several conversions, spread over threads if they are large. They are complete when the
/// result is destroyed. Waking the threads is slow, so pass all that are ready in one call.
Chores convert(Workers& copiers, std::vector<Conversion> conversions);

/// Whether convert() would change any bits.
bool converts(Scalar from, Scalar to, const Shift& shift);

}  // namespace kerf::detail
