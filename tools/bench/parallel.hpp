#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <thread>
#include <vector>

namespace kerf::workloads {

/// Calls `body(i)` for every i below `count`, on all cores. A thread takes `block` items at a time.
/// `body` must not throw.
template <class Body>
void parallel_for(std::size_t count, std::size_t block, const Body& body) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t first = next.fetch_add(block); first < count; first = next.fetch_add(block)) {
      const std::size_t end = std::min(count, first + block);
      for (std::size_t i = first; i < end; ++i) body(i);
    }
  };
  const std::size_t blocks = (count + block - 1) / block;
  const std::size_t threads = std::min<std::size_t>(std::thread::hardware_concurrency(), blocks);
  std::vector<std::jthread> others;
  for (std::size_t i = 1; i < threads; ++i) others.emplace_back(work);
  work();
}

/// The items `make(0)` to `make(count - 1)`.
template <class Make>
auto generate(std::size_t count, const Make& make) {
  std::vector<decltype(make(count))> items(count);
  parallel_for(count, std::size_t{1} << 15, [&](std::size_t i) { items[i] = make(i); });
  return items;
}

}  // namespace kerf::workloads
