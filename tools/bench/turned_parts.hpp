#pragma once

// Parts as a lathe makes them, with the long thin triangles that CAD programs give them.

#include <cstddef>
#include <vector>

#include "kerf/types.hpp"

namespace kerf::workloads {

/// The corners of a regular polygon on the unit circle, anticlockwise from `start` radians.
std::vector<Double2> circle(std::size_t sides, double start = 0);

/// How far that polygon's sides lie within the circle.
double deflection(std::size_t sides);

/// A closed soup: the polygon `outline` of points (radius, z), turned about the z axis through the
/// directions of `round`. It faces outwards if the outline runs anticlockwise.
std::vector<Double3> revolved(const std::vector<Double2>& outline,
                              const std::vector<Double2>& round);

/// A bush along z, from `bottom` to `top`. With a bore of 0, a cylinder.
std::vector<Double3> bush(double bore, double radius, double bottom, double top,
                          const std::vector<Double2>& round);

}  // namespace kerf::workloads
