#include "sections/planes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "arrays/host_points.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {

SectionNormal::SectionNormal(const Double3& given) {
  const Double3 sizes = sizes3(given);
  steepest = static_cast<std::uint32_t>(std::ranges::max_element(sizes) - sizes.begin());
  if (!all_finite(given) || sizes[steepest] == 0) {
    refuse("the normal must be finite and not zero, but is ({}, {}, {})", given[0], given[1],
           given[2]);
  }
  is_axis = std::ranges::count(sizes, 0.0) == 2;
  if (is_axis) {
    vector[steepest] = std::copysign(1.0, given[steepest]);
    return;
  }
  // The length is then below 1, so that no offset overflows.
  const int exponent = -2 - std::ilogb(sizes[steepest]);
  for (std::size_t k = 0; k < 3; ++k) vector[k] = std::ldexp(given[k], exponent);
  length = length3(vector);
}

SortedPlanes::SortedPlanes(const SectionNormal& normal, std::span<const double> heights)
    : normal_(normal.vector), numbers_(heights.size()) {
  std::iota(numbers_.begin(), numbers_.end(), 0);
  std::ranges::stable_sort(numbers_, {}, [&](std::uint64_t i) { return heights[i]; });
  offsets_.reserve(heights.size());
  for (const std::uint64_t i : numbers_) offsets_.push_back(heights[i] * normal.length);
}

// The normal is no longer than 1, so the hull's margin is enough.
bool SortedPlanes::may_cut(const Hull& hull) const {
  const double middle = dot3(hull.centre, normal_);
  const double radius = hull.radius_along(normal_);
  const auto first = std::ranges::lower_bound(offsets_, middle - radius);
  return first != offsets_.end() && *first <= middle + radius;
}

}  // namespace kerf::detail
