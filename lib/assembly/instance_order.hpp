#pragma once

// How instances are divided among a node's children: by place, and also by size and direction, so
// that long parts share a subtree only if they run the same way (after Vinkler et al. 2017).

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "assembly/hull.hpp"

namespace kerf::detail {

struct InstanceKey {
  InstanceKey() = default;
  InstanceKey(std::uint32_t number, const Hull& hull);

  std::array<float, 7> coordinates{};
  std::uint32_t instance = 0;
};

/// Reorders the keys into up to four runs of at most `longest`, which is at least a quarter of
/// them, and returns the ends of the runs. Empty runs come last.
std::array<std::size_t, 4> divide_instances(std::span<InstanceKey> keys, std::size_t longest);

}  // namespace kerf::detail
