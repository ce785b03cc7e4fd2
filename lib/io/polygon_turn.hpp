#pragma once

#include "kerf/types.hpp"

namespace kerf::detail {

/// Twice the area of a, b, c, rounded. It is positive where they turn to the left.
inline double rounded_turn(const Double2& a, const Double2& b, const Double2& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/// A number with the sign that rational arithmetic gives that area, unless a product of two
/// coordinates leaves the range of doubles.
double exact_turn(const Double2& a, const Double2& b, const Double2& c);

/// One of the two.
using TurnTest = double (*)(const Double2& a, const Double2& b, const Double2& c);

}  // namespace kerf::detail
