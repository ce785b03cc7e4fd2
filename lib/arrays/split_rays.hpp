#pragma once

// Reading the view of a SplitRays. It has a stride of 0, the object's address in place of its first
// number, and the number of its first ray as its offset.

#include <array>
#include <functional>

#include "kerf/view.hpp"

namespace kerf::detail {

/// The origins, directions and two ends of a split view's rays. Each has an item for each ray, or
/// one for all.
std::array<View, 4> parts_of(const View& split);

/// Calls `take(first, items)` on all of a host view, in order, with items that lie in memory: a
/// split view in small blocks, and any other at once.
void in_blocks(const View& view, const std::function<void(std::size_t, const View&)>& take);

}  // namespace kerf::detail
