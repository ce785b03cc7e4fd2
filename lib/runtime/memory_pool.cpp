#include "runtime/memory_pool.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/arithmetic.hpp"
#include "runtime/fail.hpp"
#include "runtime/host_pool.hpp"
#include "runtime/host_process.hpp"
#include "runtime/runtime.hpp"

namespace kerf::detail {
namespace {

// A CPU's buffer lies where it is mapped, and a new one has no pages yet.
void back_with_huge_pages(const cl::CommandQueue& queue, const Block& block) {
  void* start = queue.enqueueMapBuffer(block.memory, CL_TRUE, CL_MAP_READ, 0, block.size);
  if (start == nullptr) return;
  ask_for_huge_pages(static_cast<std::byte*>(start), block.size);
  queue.enqueueUnmapMemObject(block.memory, start);
  queue.finish();
}

}  // namespace

Buffer::Buffer() = default;
Buffer::Buffer(std::unique_ptr<Block> block) : block_(std::move(block)) {}
Buffer::Buffer(Buffer&& other) noexcept = default;

Buffer& Buffer::operator=(Buffer&& other) noexcept {
  const Buffer old(std::exchange(block_, std::move(other.block_)));
  return *this;
}

Buffer::~Buffer() {
  if (is_forked()) static_cast<void>(block_.release());  // NOLINT(bugprone-unused-return-value)
  if (block_) runtime().memory.give_back(std::move(block_));
}

std::uint64_t Buffer::size() const { return block_ ? block_->size : 0; }
std::byte* Buffer::host() const { return block_ ? block_->host : nullptr; }
Runtime& Buffer::runtime() const { return *block_->runtime; }

Buffer::Address Buffer::address(std::uint64_t offset) const {
  return {block_->parent != nullptr ? block_->parent : block_->memory(),
          block_->offset_in_parent + offset};
}

MemoryPool::MemoryPool(Runtime& runtime, const cl::Context& context, const DeviceInfo& device,
                       std::uint64_t limit)
    : runtime_(runtime),
      context_(context),
      limit_(limit == 0 ? device.memory : std::min(limit, device.memory)),
      largest_(device.largest_buffer),
      aim_(limit_) {}

MemoryPool::~MemoryPool() { evict_down_to(0); }

// There are sixteen size classes per doubling, so nearly equal requests share blocks and little is
// wasted.
std::uint64_t MemoryPool::size_class(std::uint64_t bytes) const {
  if (bytes > largest_) {
    fail(ErrorCode::out_of_memory,
         "a buffer of {} bytes is needed, but the device's largest has {} bytes", bytes, largest_);
  }
  const std::uint64_t unit = std::max<std::uint64_t>(std::bit_floor(bytes) / 16, 256);
  return std::min(round_up(std::max<std::uint64_t>(bytes, 1), unit), largest_);
}

std::unique_ptr<Block> MemoryPool::reuse(const QueueSet& queue_set, BlockKind kind,
                                         std::uint64_t size, bool in_order, bool for_array) {
  auto best = free_.end();
  for (auto i = free_.begin(); i != free_.end(); ++i) {
    const Block& block = **i;
    if (block.kind != kind || block.size < size || block.size > size + size / 4) continue;
    if (block.for_array != for_array) continue;
    if (block.busy && !(in_order && block.queue_set == &queue_set)) continue;
    if (best == free_.end() || block.size <= (*best)->size) best = i;
  }
  if (best == free_.end()) return nullptr;
  std::unique_ptr<Block> block = std::move(*best);
  free_.erase(best);
  return block;
}

void MemoryPool::evict_down_to(std::uint64_t held) noexcept {
  for (auto i = free_.begin(); i != free_.end() && usage_.bytes_held > held;) {
    const Block& block = **i;
    if (block.busy) {
      ++i;
      continue;
    }
    if (block.host != nullptr) {
      runtime_.mapping_queue.enqueueUnmapMemObject(block.memory, block.host);
      runtime_.mapping_queue.finish();
    }
    usage_.bytes_held -= block.size;
    i = free_.erase(i);
  }
}

// Books `size` more bytes as held.
void MemoryPool::make_room(QueueSet& queue_set, std::uint64_t size,
                           std::unique_lock<std::mutex>& lock) {
  if (usage_.bytes_in_use + size <= limit_) {
    // The pool may hold about twice the peak in use and no more, so that ever-changing sizes cannot
    // fill the device with blocks that are never reused.
    const std::uint64_t in_use = std::max(peak_in_use_, usage_.bytes_in_use + size);
    const std::uint64_t aim = std::max(aim_, usage_.bytes_in_use + size);
    evict_down_to(std::min(aim, 2 * in_use + 64 * mebibyte) - size);
    if (usage_.bytes_held + size > aim) {
      lock.unlock();
      check(queue_set.finish(), "waiting for memory to come free");
      settle(queue_set, true);
      lock.lock();
      evict_down_to(aim - size);
    }
  }
  if (usage_.bytes_held + size > limit_) {
    fail(ErrorCode::out_of_memory,
         "at least {} bytes of device memory are needed ({} are in use), but the limit is {}",
         usage_.bytes_in_use + size, usage_.bytes_in_use, limit_);
  }
  usage_.bytes_held += size;
  usage_.peak_bytes_held = std::max(usage_.peak_bytes_held, usage_.bytes_held);
}

void MemoryPool::count_in_use(std::uint64_t size) {
  usage_.bytes_in_use += size;
  peak_in_use_ = std::max(peak_in_use_, usage_.bytes_in_use);
}

Buffer MemoryPool::take(QueueSet& queue_set, BlockKind kind, std::uint64_t bytes, bool in_order,
                        bool for_array) {
  const std::uint64_t size = size_class(bytes);
  std::unique_lock lock(mutex_);
  std::unique_ptr<Block> block = reuse(queue_set, kind, size, in_order, for_array);
  if (!block) {
    block = std::make_unique<Block>(Block{&runtime_, &queue_set, kind, {}, size});
    block->for_array = for_array;
    make_room(queue_set, size, lock);
    const bool pinned = kind == BlockKind::pinned;
    cl_int status = CL_SUCCESS;
    block->memory = cl::Buffer(context_, CL_MEM_READ_WRITE | (pinned ? CL_MEM_ALLOC_HOST_PTR : 0),
                               size, nullptr, &status);
    if (pinned && status == CL_SUCCESS) {
      block->host = static_cast<std::byte*>(runtime_.mapping_queue.enqueueMapBuffer(
          block->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, nullptr, nullptr, &status));
    }
    if (status != CL_SUCCESS) {
      usage_.bytes_held -= size;
      // Drivers report running out of memory with several different codes.
      if (status == CL_OUT_OF_RESOURCES || status == CL_MAP_FAILURE)
        status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
      fail_opencl(status, fmt::format("allocating {} bytes", size));
    }
    if (!pinned && size >= 4 * mebibyte && runtime_.device.info.kind == DeviceKind::cpu) {
      back_with_huge_pages(runtime_.mapping_queue, *block);
    }
    ++usage_.allocations;
  }
  block->queue_set = &queue_set;
  block->asked = bytes;
  count_in_use(block->size);
  return Buffer(std::move(block));
}

Buffer MemoryPool::wrap(QueueSet& queue_set, const void* host, std::uint64_t bytes, bool writable) {
  auto block = std::make_unique<Block>(Block{&runtime_, &queue_set, BlockKind::wrapped, {}, bytes});
  cl_int status = CL_SUCCESS;
  const cl_mem_flags access = writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
  block->memory = cl::Buffer(context_, access | CL_MEM_USE_HOST_PTR, std::size_t{bytes},
                             const_cast<void*>(host), &status);
  check(status, "lending host memory to the device");
  return Buffer(std::move(block));
}

void MemoryPool::give_back(std::unique_ptr<Block> block) noexcept {
  if (block->kind == BlockKind::wrapped) return;
  const std::lock_guard lock(mutex_);
  usage_.bytes_in_use -= block->size;
  block->busy = block->queue_set->in_call;
  free_.push_back(std::move(block));
}

void MemoryPool::settle(QueueSet& queue_set, bool in_call) noexcept {
  const std::lock_guard lock(mutex_);
  queue_set.in_call = in_call;
  for (const auto& block : free_) {
    if (block->queue_set == &queue_set) block->busy = false;
  }
}

void MemoryPool::trim() {
  const std::lock_guard lock(mutex_);
  evict_down_to(0);
  peak_in_use_ = usage_.bytes_in_use;
}

void MemoryPool::ration(std::uint64_t bytes) noexcept {
  const std::lock_guard lock(mutex_);
  ration_ = bytes;
  aim_ = bytes == 0 ? limit_ : std::min(limit_, usage_.bytes_in_use + bytes);
}

std::uint64_t MemoryPool::available() const {
  const std::lock_guard lock(mutex_);
  // At least an eighth of a ration stays available, so that large results cannot shrink batches to
  // one item.
  const std::uint64_t in_use = usage_.bytes_in_use;
  return std::min(std::max(aim_, in_use + ration_ / 8), limit_) - in_use;
}

Usage MemoryPool::usage() const {
  const std::lock_guard lock(mutex_);
  return usage_;
}

}  // namespace kerf::detail
