#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include "runtime/threads.hpp"

namespace kerf::detail {

/// Sorts items whose order begins with a 64-bit key. Spreading them over buckets by its leading
/// bits leaves little to compare. `workers` may be null.
template <class Item, class Key = std::identity>
void bucket_sort(Workers* workers, std::vector<Item>& items, const Key& key = {}) {
  if (items.size() < 2) return;
  const auto range = std::ranges::minmax(items, {}, key);
  const std::uint64_t least = std::invoke(key, range.min);
  const std::size_t buckets = std::max<std::size_t>(std::bit_floor(items.size()) / 2, 2);
  const int shift = std::max(static_cast<int>(std::bit_width(std::invoke(key, range.max) - least)) -
                                 std::countr_zero(buckets),
                             0);
  std::vector<std::size_t> starts(buckets + 1);
  for (const Item& item : items) ++starts[(std::invoke(key, item) - least) >> shift];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Item> sorted(items.size());
  for (const Item& item : items) sorted[--starts[(std::invoke(key, item) - least) >> shift]] = item;
  const auto sort_buckets = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (starts[i + 1] - starts[i] < 2) continue;
      std::sort(sorted.data() + starts[i], sorted.data() + starts[i + 1]);
    }
  };
  workers != nullptr ? workers->share(buckets, 1U << 15, sort_buckets) : sort_buckets(0, buckets);
  items = std::move(sorted);
}

}  // namespace kerf::detail
