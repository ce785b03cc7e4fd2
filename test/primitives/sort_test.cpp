#include "primitives/sort.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "support/call.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

void expect_stable_sort(const Context& on, std::uint32_t count, std::uint32_t mask,
                        std::uint32_t bits, std::uint32_t ignored = 0) {
  std::mt19937 random(count);
  std::vector<std::uint32_t> keys(count);
  for (std::uint32_t& key : keys) key = static_cast<std::uint32_t>(random()) & mask;
  keys[count / 2] = mask;
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return keys[a] >> ignored < keys[b] >> ignored; });

  detail::Call call = call_on(on);
  detail::Buffer key_buffer = to_buffer(call, keys);
  detail::Buffer values;
  detail::sort_pairs(call, key_buffer, values, count, bits, ignored);
  std::vector<std::uint32_t> sorted(count);
  std::ranges::transform(order, sorted.begin(), [&](std::uint32_t i) { return keys[i]; });
  EXPECT_TRUE(from_buffer<std::uint32_t>(call, key_buffer, count) == sorted) << count;
  EXPECT_TRUE(from_buffer<std::uint32_t>(call, values, count) == order) << count;
}

// A GPU's sort: by merging up to 16 times `few_rays` keys, and beyond that by radix.
Context sorting_in_groups(std::uint64_t few_rays, std::size_t group_size = 0) {
  ContextOptions chosen = options();
  chosen.group_size = group_size;
  Context on(chosen);
  call_on(on).choices() = {.serial_tiles = false, .few_rays = few_rays};
  return on;
}

TEST(Sort, EqualsTheStandardStableSort) {
  for (const Context& on : {context(), other_variants(), sorting_in_groups(0)}) {
    for (const std::uint32_t count : {1, 2, 33, 1024, 4095, 4096, 4097, 32769, 65536, 300001}) {
      expect_stable_sort(on, count, 0xFFFFFFFF, 32);
      expect_stable_sort(on, count, 0x103, 9);
      expect_stable_sort(on, count, 0x800003FF, 32, 8);
      expect_stable_sort(on, count, 0, 0);
    }
  }
}

TEST(SortSmall, EveryKernelRuns) {
  for (const Context& on : {context(), other_variants()}) expect_stable_sort(on, 77, 0xFFFF, 16);
  expect_stable_sort(sorting_in_groups(100, 32), 1100, 0xFFFF, 16);
  // The smallest groups need the fewest keys to reach the pass that scans the tallies.
  expect_stable_sort(sorting_in_groups(0, 32), 33000, 0xFF, 8);
}

}  // namespace
}  // namespace kerf::test
