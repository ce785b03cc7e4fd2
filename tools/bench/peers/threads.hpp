#pragma once

#include <cstddef>
#include <functional>

namespace kerf::bench {

/// Calls `body(first, end)` on all cores, for the ranges of `block` items that make up `count`.
/// The threads are those of Embree's own pool, so a timed run neither starts any nor competes.
void for_each_block(std::size_t count, std::size_t block,
                    const std::function<void(std::size_t, std::size_t)>& body);

}  // namespace kerf::bench
