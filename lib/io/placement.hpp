#pragma once

#include "kerf/pose.hpp"
#include "kerf/types.hpp"

namespace kerf::detail {

using Placement = Pose;
inline constexpr Placement unmoved = identity_pose;

/// `inner`, and then `outer`.
Placement composed(const Placement& outer, const Placement& inner);

/// One coordinate of a placed point.
inline double placed_along(const Placement::value_type& row, const Double3& point) {
  return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
}

Double3 placed(const Placement& placement, const Double3& point);

/// The factor by which volumes grow, which is negative for a mirror.
double volume_factor(const Placement& placement);
inline bool is_mirror(const Placement& placement) { return volume_factor(placement) < 0; }

/// Whether kerf::Assembly takes it as a pose, with a margin for rounding.
bool suits_an_instance(const Placement& placement);

}  // namespace kerf::detail
