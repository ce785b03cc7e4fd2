#pragma once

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
/// Between floats and doubles, `shift` is added in
/// double, and the sum is rounded once. A 64-bit integer that does not fit 32 unsigned bits becomes
/// 0xFFFFFFFF. Other scalars must have equal sizes, and keep their bits.
void convert(const View& from, const MutableView& to, const Shift& shift);

/// The same, spread over threads if it is large.
void convert(Workers& copiers, const View& from, const MutableView& to, const Shift& shift);

/// Whether convert() would change any bits.
bool converts(Scalar from, Scalar to, const Shift& shift);

}  // namespace kerf::detail
