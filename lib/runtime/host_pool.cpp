#include "runtime/host_pool.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "runtime/arithmetic.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

// The C library reuses smaller blocks well.
constexpr std::size_t least_pooled = mebibyte;

}  // namespace

void ask_for_huge_pages([[maybe_unused]] std::byte* start, [[maybe_unused]] std::size_t bytes) {
#if defined(__linux__)
  constexpr std::size_t page = 2 * mebibyte;
  const std::size_t head = -std::bit_cast<std::uintptr_t>(start) % page;
  if (bytes >= head + page) madvise(start + head, (bytes - head) / page * page, MADV_HUGEPAGE);
#endif
}

HostMemory::HostMemory(std::size_t bytes, const std::shared_ptr<HostPool>& pool) {
  if (pool && bytes >= least_pooled) {
    pool_ = pool;
    block_ = pool->take(bytes);
    if (block_.bytes) return;
  }
  block_.bytes.reset(new (std::nothrow) std::byte[bytes]);
  if (!block_.bytes && pool) {
    pool->trim();
    block_.bytes.reset(new (std::nothrow) std::byte[bytes]);
  }
  if (!block_.bytes) fail(ErrorCode::out_of_memory, "the host has no {} bytes for an array", bytes);
  block_.size = bytes;
  if (pool) ask_for_huge_pages(data(), bytes);
}

HostMemory::~HostMemory() {
  if (const std::shared_ptr<HostPool> pool = pool_.lock()) pool->keep(std::move(block_));
}

std::size_t HostPool::bytes() {
  const std::lock_guard lock(mutex_);
  std::size_t total = 0;
  for (const HostMemory::Block& block : blocks_) total += block.size;
  return total;
}

void HostPool::trim() {
  const std::lock_guard lock(mutex_);
  blocks_ = {};
}

// Takes the smallest block that fits and wastes at most a quarter.
HostMemory::Block HostPool::take(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  // The waste of a block that is too small wraps around.
  const auto waste = [&](const HostMemory::Block& block) { return block.size - bytes; };
  const auto best = std::ranges::min_element(blocks_, {}, waste);
  if (waste(*best) > bytes / 4) return {};
  std::rotate(best, best + 1, blocks_.end());
  return std::exchange(blocks_.back(), {});
}

void HostPool::keep(HostMemory::Block block) noexcept {
  if (block.size > most_bytes) return;
  const std::lock_guard lock(mutex_);
  std::shift_right(blocks_.begin(), blocks_.end(), 1);
  blocks_.front() = std::move(block);
  std::size_t total = 0;
  for (HostMemory::Block& kept : blocks_) {
    total += kept.size;
    if (total > most_bytes) kept = {};
  }
}

}  // namespace kerf::detail
