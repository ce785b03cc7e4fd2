#pragma once

// What rounding has done to the caller's coordinates, and what it will do.

#include <string_view>
#include <vector>

#include "kerf/types.hpp"
#include "kerf/view.hpp"
#include "runtime/call.hpp"

namespace kerf::detail {

inline constexpr double float_roundoff = 0x1p-24;
inline constexpr double double_roundoff = 0x1p-53;

/// The largest relative error that a sample of doubles seems to carry already. It is a float's or
/// more if they look like floats that were widened, or written as text; otherwise a double's.
double earlier_rounding(const std::vector<Double3>& sample);

/// Logs a warning if two of the points differ, but become one when they are rounded to floats about
/// `origin`. They are called `what`, and `remedy` ends the message.
void warn_of_merged_points(Call& call, const View& points, const Double3& origin,
                           std::string_view what, std::string_view remedy);

}  // namespace kerf::detail
