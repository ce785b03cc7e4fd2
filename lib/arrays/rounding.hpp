#pragma once

// What rounding has done to the caller's coordinates, and what it will do.

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "kerf/types.hpp"
#include "kerf/view.hpp"
#include "runtime/call.hpp"

namespace kerf::detail {

inline constexpr double float_roundoff = 0x1p-24;
inline constexpr double double_roundoff = 0x1p-53;

/// The error that the caller's numbers carry already, from being floats or text.
struct EarlierRounding {
  double of_floats = 0;  ///< Relative: one float step, or 0 if they were no floats.

  // Half of the last decimal place. It is the same for all numbers in a fixed format, and goes with
  // their size if they have a fixed count of digits.
  double least_place = 0;
  double relative_place = 0;
  double most_place = 0;

  /// For a coordinate of a face. One that all its corners share was probably typed, so its decimal
  /// digits are exact. As in cl/geometry/contact.h.
  [[nodiscard]] double of(double coordinate, bool shared) const {
    const double size = std::abs(coordinate);
    const double place = std::min(std::max(size * relative_place, least_place), most_place);
    return size * of_floats + (shared ? 0 : place);
  }
};

inline constexpr EarlierRounding rounding_of_floats{2 * float_roundoff};

/// What the digits of a sample of doubles show.
EarlierRounding earlier_rounding(const std::vector<Double3>& sample);

/// Whether rounding to floats about `origin` moves any of some points on the host.
bool rounding_moves(const View& points, const Double3& origin);

/// Logs a warning if two of the points differ, but become one when they are rounded to floats about
/// `origin`. They are called `what`, and `remedy` ends the message.
void warn_of_merged_points(Call& call, const View& points, const Double3& origin,
                           std::string_view what, std::string_view remedy);

}  // namespace kerf::detail
