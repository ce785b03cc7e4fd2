#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "model/poses.hpp"

namespace kerf::cli {

/// An item that links with those whose boxes touch its own, if they are at least `least_size`
/// large. With an infinite size, it is linked only by others.
struct Toucher {
  Box box;
  double least_size = 0;
};

/// The numbers of the items, in sets that are linked directly or through others. Each set is in
/// ascending order, and an item with no link is a set by itself.
std::vector<std::vector<std::uint32_t>> touching_sets(const std::vector<Toucher>& items);

}  // namespace kerf::cli
