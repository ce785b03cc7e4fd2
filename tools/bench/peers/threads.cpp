#include "bench/peers/threads.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace kerf::bench {

void for_each_block(std::size_t count, std::size_t block,
                    const std::function<void(std::size_t, std::size_t)>& body) {
  tbb::parallel_for(std::size_t{0}, count, block,
                    [&](std::size_t first) { body(first, std::min(count, first + block)); });
}

}  // namespace kerf::bench
