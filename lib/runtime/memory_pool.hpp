#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "kerf/context.hpp"
#include "runtime/buffer.hpp"
#include "runtime/queue_set.hpp"

namespace kerf::detail {

enum class BlockKind {
  device,
  pinned,   ///< Mapped for its whole life. Copies use its address, never its handle.
  wrapped,  ///< The caller's cl_mem, or its memory that a device uses in place. Never pooled.
};

struct Block {
  Runtime* runtime = nullptr;
  QueueSet* queue_set = nullptr;  ///< The QueueSet that allocated it last.
  BlockKind kind = BlockKind::device;
  cl::Buffer memory;
  std::uint64_t size = 0;
  std::byte* host = nullptr;
  bool busy = false;  ///< Freed during a call: queued commands of `queue_set` may still use it.
  bool for_array = false;
  std::uint64_t asked = 0;  ///< The bytes requested, if the block is from the pool.
  cl_mem parent = nullptr;  ///< Set if the caller's cl_mem is a sub-buffer.
  std::uint64_t offset_in_parent = 0;
};

/// Keeps freed blocks for reuse, and all blocks together under the budget.
class MemoryPool {
 public:
  MemoryPool(Runtime& runtime, const cl::Context& context, const DeviceInfo& device,
             std::uint64_t limit);
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool();

  /// Allocates a block. `in_order` promises that only the compute queue of `queue_set` will touch
  /// it, so a busy block may be reused. Arrays reuse only the blocks of arrays: if a long-lived
  /// array took a scratch block, the next call would have to allocate another.
  Buffer take(QueueSet& queue_set, BlockKind kind, std::uint64_t bytes, bool in_order,
              bool for_array = false);
  Buffer wrap(QueueSet& queue_set, const void* host, std::uint64_t bytes, bool writable);

  /// Notes that from now on only `queue_set` uses the buffer.
  static void hand_over(Buffer& buffer, QueueSet& queue_set) {
    buffer.block()->queue_set = &queue_set;
  }
  void give_back(std::unique_ptr<Block> block) noexcept;

  /// Notes that all queues of `queue_set` are empty, and whether a call is still using them.
  void settle(QueueSet& queue_set, bool in_call) noexcept;

  /// Frees every pooled block that is not busy.
  void trim();

  /// For use after the driver has run out of memory: aims to hold at most `bytes` more than is in
  /// use now. That shrinks available() and the pool, but refuses no request. 0 ends the ration.
  void ration(std::uint64_t bytes) noexcept;

  /// under_limit() is what can still be allocated. available() is what to plan with, which is less
  /// under a ration.
  [[nodiscard]] std::uint64_t under_limit() const { return limit_ - usage().bytes_in_use; }
  [[nodiscard]] std::uint64_t available() const;
  [[nodiscard]] Usage usage() const;

 private:
  [[nodiscard]] std::uint64_t size_class(std::uint64_t bytes) const;
  std::unique_ptr<Block> reuse(const QueueSet& queue_set, BlockKind kind, std::uint64_t size,
                               bool in_order, bool for_array);
  void make_room(QueueSet& queue_set, std::uint64_t size, std::unique_lock<std::mutex>& lock);
  void evict_down_to(std::uint64_t held) noexcept;
  void count_in_use(std::uint64_t size);

  Runtime& runtime_;
  const cl::Context& context_;
  std::uint64_t limit_;
  std::uint64_t largest_;
  std::uint64_t ration_ = 0;
  std::uint64_t aim_;  ///< The limit, or less under a ration.
  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Block>> free_;  ///< Least recently used first.
  Usage usage_;
  std::uint64_t peak_in_use_ = 0;
};

}  // namespace kerf::detail
