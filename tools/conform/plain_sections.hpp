#pragma once

// Sections by a plain loop in doubles, a plane at a time.

#include <vector>

#include "conform/answer.hpp"
#include "kerf/sections.hpp"

namespace kerf::conform {

/// For each plane, its loops and its points.
Answer section_answer(const Sections& sections);

/// `instances` has the corners of each one's triangles, which face outwards. No edge may have more
/// than two. Points may be off by `slack`.
Answer plain_sections(const std::vector<std::vector<Double3>>& instances, const Double3& normal,
                      const std::vector<double>& heights, double slack);

}  // namespace kerf::conform
