#pragma once

#include <vector>

#include "collisions/close_pairs.hpp"

namespace kerf::detail {

/// Judges `count` of the pairs from number `first` on, all in the same launches, and appends their
/// clashes in order.
void find_batch_clashes(Call& call, AssemblyState& assembly, const ClashOptions& options,
                        const ClosePairs& pairs, std::size_t first, std::size_t count,
                        std::vector<Clash>& clashes);

}  // namespace kerf::detail
