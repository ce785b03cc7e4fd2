#pragma once

// Distances between parts and depths within them, by loops in extended precision. Parts are soups
// in the world's frame.

#include <string>
#include <vector>

#include "kerf/clashes.hpp"
#include "kerf/collisions.hpp"

namespace kerf::conform {

/// Between the surfaces, with the first of the nearest pairs. It has no points.
Clearance plain_surface_clearance(const std::vector<Double3>& a, const std::vector<Double3>& b);

/// The same distance, or 0 where a corner of one part is inside the other.
double plain_clearance(const std::vector<Double3>& a, const std::vector<Double3>& b);

/// The distance to the part's surface, which is negative inside.
double plain_signed_distance(const Double3& point, const std::vector<Double3>& part);

/// What is wrong with the triangles and the points of `found`, for its distance. Empty if nothing.
std::string fault_in_points(const Clearance& found, const std::vector<Double3>& a,
                            const std::vector<Double3>& b, double slack);

/// The same for a clash: its ball must lie in both parts, or else its point midway between them.
std::string fault_in_point(const Clash& found, const std::vector<Double3>& a,
                           const std::vector<Double3>& b, double slack);

}  // namespace kerf::conform
