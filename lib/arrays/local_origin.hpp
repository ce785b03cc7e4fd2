#pragma once

// The point that is taken from coordinates before they are rounded to floats.

#include <optional>
#include <vector>

#include "arrays/bounds.hpp"
#include "arrays/host_points.hpp"
#include "kerf/view.hpp"
#include "runtime/call.hpp"

namespace kerf::detail {

/// The bounds of the finite points in a host view of doubles. Each item holds a whole number of
/// points, of one to three `dimensions`.
Bounds bounds_of_doubles(Call& call, const View& points, std::size_t dimensions);

/// All numbers below `count` if they are few, and otherwise some that are spread evenly, with no
/// period.
std::vector<std::size_t> sample_numbers(std::size_t count);

/// Distinct finite points of a host view, from among the corners of `triangles` if there are any.
std::vector<Double3> sample_points(Call& call, const View& points, const View& triangles = {});

struct LocalOrigin {
  Double3 point{};

  /// If strays were left out: how far the rest of the data reaches from `point`.
  double most_reach = Bounds::infinity;
};

/// Zero along each axis where the data is near zero for its size; otherwise its centre, rounded to
/// a power of two so coarse that subtracting it is exact for coordinates that fit a float.
///
/// The data is what `bounds` holds, unless strays have stretched that far beyond the `sample`.
LocalOrigin origin_for(const Bounds& bounds, const std::vector<Double3>& sample);

/// The same for bounds with no strays.
Double3 rounded_centre(const Bounds& bounds);

/// The `chosen` origin, which must be finite. If there is none: zero for floats, and for doubles
/// origin_for() their bounds and the `sample`, or else a sample of them all.
LocalOrigin local_origin(Call& call, const std::optional<Double3>& chosen, const View& points,
                         const std::vector<Double3>& sample = {});

}  // namespace kerf::detail
