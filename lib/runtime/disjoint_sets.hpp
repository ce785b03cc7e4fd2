#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace kerf::detail {

/// Each set is known by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  std::uint32_t find(std::uint32_t i) {
    while (parents_[i] != i) i = parents_[i] = parents_[parents_[i]];
    return i;
  }

  void join(std::uint32_t one, std::uint32_t other) {
    const auto [low, high] = std::minmax({find(one), find(other)});
    parents_[high] = low;
  }

  /// Takes a set apart, once it is called for each member.
  void reset(std::uint32_t i) { parents_[i] = i; }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace kerf::detail
