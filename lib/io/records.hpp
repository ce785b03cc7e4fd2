#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "io/input_file.hpp"

namespace kerf::detail {

/// Calls `use(index, bytes)` for each of `count` records of `size` bytes, which start at `offset`.
/// Only a block of them is in memory at a time.
template <class Use>
void for_each_record(InputFile& file, std::uint64_t offset, std::size_t size, std::size_t count,
                     const Use& use) {
  constexpr std::size_t block_bytes = 262144;
  const std::size_t block = std::min(count, block_bytes / size + 1);
  std::vector<char> bytes(block * size);
  file.seek(offset);
  for (std::size_t done = 0; done < count; done += block) {
    const std::size_t batch = std::min(block, count - done);
    file.read(bytes.data(), batch * size);
    for (std::size_t i = 0; i < batch; ++i) use(done + i, &bytes[i * size]);
  }
}

}  // namespace kerf::detail
