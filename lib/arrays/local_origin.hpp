#pragma once

#include <limits>
#include <optional>

#include "kerf/types.hpp"
#include "kerf/view.hpp"
#include "runtime/call.hpp"

namespace kerf::detail {

/// A box in the caller's coordinates. As constructed, it is empty.
struct Bounds {
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  Double3 low{infinity, infinity, infinity};
  Double3 high{-infinity, -infinity, -infinity};
};

/// The bounds of the finite points in a view of doubles, in host or device memory. Each item holds
/// a whole number of points, of one to three `dimensions`.
Bounds bounds_of_doubles(Call& call, const View& points, std::size_t dimensions);

/// Zero along each axis where `bounds` is near zero for its size; otherwise its centre, rounded to
/// a power of two so coarse that subtracting it is exact for coordinates that fit a float.
Double3 origin_for(const Bounds& bounds);

/// The `chosen` origin, which must be finite. If there is none: zero for floats, and origin_for()
/// of the points' bounds for doubles.
Double3 local_origin(Call& call, const std::optional<Double3>& chosen, const View& points);

}  // namespace kerf::detail
