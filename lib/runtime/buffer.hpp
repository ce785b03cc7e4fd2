#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace kerf::detail {

struct Block;
class Runtime;

/// Device or pinned memory, which goes back to its context's pool when destroyed. That may happen
/// while launches that use it are still queued. Its owner keeps the Runtime alive.
class Buffer {
 public:
  Buffer();
  explicit Buffer(std::unique_ptr<Block> block);
  Buffer(Buffer&& other) noexcept;
  Buffer& operator=(Buffer&& other) noexcept;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  explicit operator bool() const { return block_ != nullptr; }

  /// The bytes held, which may be more than were asked for.
  [[nodiscard]] std::uint64_t size() const;

  /// The host's address of pinned memory; null for device memory.
  [[nodiscard]] std::byte* host() const;

  /// A place in device memory. A cl_mem and its sub-buffers have the same `space`.
  struct Address {
    const void* space;
    std::uint64_t offset;
  };
  [[nodiscard]] Address address(std::uint64_t offset) const;

  [[nodiscard]] Runtime& runtime() const;
  [[nodiscard]] Block* block() const { return block_.get(); }

 private:
  std::unique_ptr<Block> block_;
};

}  // namespace kerf::detail
