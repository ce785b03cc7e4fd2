#include "collisions/pair_keys.hpp"

#include <bit>
#include <numeric>

namespace kerf::detail {

// Spreading the keys over buckets by their leading bits leaves little to compare.
std::vector<std::uint64_t> sorted_keys(Workers& workers, const std::vector<std::uint64_t>& keys) {
  if (keys.size() < 2) return keys;
  const auto range = std::ranges::minmax(keys);
  const std::size_t buckets = std::bit_ceil(keys.size());
  const int shift = std::max(
      static_cast<int>(std::bit_width(range.max - range.min)) - std::countr_zero(buckets), 0);
  std::vector<std::size_t> starts(buckets + 1);
  for (const std::uint64_t key : keys) ++starts[(key - range.min) >> shift];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint64_t> sorted(keys.size());
  for (const std::uint64_t key : keys) sorted[--starts[(key - range.min) >> shift]] = key;
  workers.share(buckets, 1U << 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (starts[i + 1] - starts[i] < 2) continue;
      std::sort(sorted.data() + starts[i], sorted.data() + starts[i + 1]);
    }
  });
  return sorted;
}

}  // namespace kerf::detail
