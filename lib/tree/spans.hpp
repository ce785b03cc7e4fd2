#pragma once

#include <cstdint>

#include "tree/oriented_tree.hpp"

namespace kerf::detail {

/// Whether a tree over `count` triangles, whose fit gave `status`, seems to mix slivers that cross
/// square to the axes.
bool has_crossing_slivers(const BuildStatus& status, std::uint32_t count);

/// Sorts `order` by the codes of cl/tree/spans.cl. `tree` and `triangles` follow the old order.
void sort_by_spans(Call& call, SpatialOrder& order, const Tree& tree, const Buffer& triangles,
                   const Buffer& vertices);

/// Whether the tree in that order, which gave `sorted`, should replace the one that gave `first`.
bool is_better(const OrientedFit& sorted, const OrientedFit& first);

}  // namespace kerf::detail
