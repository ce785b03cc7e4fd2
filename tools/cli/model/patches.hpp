#pragma once

// Tells by hashes of their edges which instances close a surface together.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "model/poses.hpp"

namespace kerf::cli {

std::uint64_t position_hash(const Double3& point);

/// An instance, with sums of its edges' hashes in which an edge that is used twice cancels.
struct Patch {
  std::uint32_t instance = 0;
  Box box{};
  std::uint64_t open_edges = 0;
  std::uint64_t directed_edges = 0;  ///< Here it cancels only if it is used both ways.

  /// Leaves out a triangle that is not finite.
  void add(const Corners& corners);
};

/// Passes each run of patches that closes to `take`, and returns the others.
std::vector<Patch> take_closed_runs(const std::vector<Patch>& patches,
                                    const std::function<void(std::span<const Patch>)>& take);

}  // namespace kerf::cli
