#pragma once

#include <cstdint>

#include "tree/tree.hpp"

namespace kerf::detail {

/// See cl/tree/oriented_node.h.
inline constexpr Switch<bool> oriented_switch{"ORIENTED"};
inline constexpr std::uint64_t oriented_node_bytes = 96;

/// A mesh of fewer triangles is quick enough without oriented boxes.
inline constexpr std::uint32_t fewest_oriented_triangles = 128;

/// The area of a node's children over its own, as a mean over the levels above `count` triangles.
float overlap_of_a_level(const BuildStatus& status, std::uint32_t count);

/// Whether axis-aligned boxes seem to fit the triangles badly. This rules out most meshes.
bool fits_badly(const BuildStatus& status, std::uint32_t count);

struct OrientedFit {
  Buffer nodes;      ///< One for each node, or empty if they would gain too little.
  float area = 0;    ///< The sum over the oriented boxes, kept or not.
  float volume = 0;  ///< Likewise.
};

/// Fits oriented boxes to a fitted tree over `count` triangles. With `always` they are kept
/// whatever they gain.
OrientedFit fit_oriented(Call& call, const Tree& tree, const Buffer& triangles,
                         const Buffer& vertices, std::uint32_t count, bool always = false);

}  // namespace kerf::detail
