#pragma once

#include <numeric>

#include "assembly/blocks.hpp"
#include "conform/plain_sections.hpp"
#include "kerf/mesh.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test::sections {

inline constexpr Double3 up{0, 0, 1};
using Heights = std::vector<double>;

/// The areas of a plane's loops, in ascending order.
inline std::vector<double> areas_of(const Sections& found, std::size_t plane = 0) {
  std::vector<double> areas(found.area.begin() + found.loop_offsets[plane],
                            found.area.begin() + found.loop_offsets[plane + 1]);
  std::ranges::sort(areas);
  return areas;
}

inline double total_area(const Sections& found) {
  return std::accumulate(found.area.begin(), found.area.end(), 0.0);
}

inline std::size_t open_chains(const Sections& found) {
  return std::ranges::count(found.closed, 0);
}

}  // namespace kerf::test::sections
