#pragma once

// Which outline holds each hole. The host pairs them by their boxes, and the device tests the
// pairs.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sections/batch.hpp"

namespace kerf::detail {

struct MeasuredLoop {
  ChainRecord chain;
  double area = 0;
  std::array<double, 4> box{};  ///< Its projection's low x and y, and high x and y.
};

/// The numbers of a hole and of an outline.
using HolePair = std::array<std::uint32_t, 2>;

/// The pairs of one plane and placement where the outline is large enough, and its box holds the
/// hole's. Those of a hole are consecutive, and so must be the loops of a plane and placement.
std::vector<HolePair> pair_holes(std::span<const MeasuredLoop> loops);

/// Of some pairs whose outlines all hold one hole, the smallest outline. One of the hole's own body
/// goes first, since a shaft that fits in the hole may hold it too.
std::uint32_t choose_outline(const PlaneBatch& batch, std::span<const MeasuredLoop> loops,
                             std::span<const HolePair> pairs);

}  // namespace kerf::detail
