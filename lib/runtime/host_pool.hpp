#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>

namespace kerf::detail {

/// Huge pages take 512 times fewer faults and look-ups. If the system has none, nothing changes.
void ask_for_huge_pages(std::byte* start, std::size_t bytes);

class HostPool;

/// Host memory with unset contents. It goes back to the pool that it came from, if that is alive.
class HostMemory {
 public:
  HostMemory() = default;

  /// `pool` may be null. Throws `out_of_memory`.
  HostMemory(std::size_t bytes, const std::shared_ptr<HostPool>& pool);
  HostMemory(HostMemory&&) noexcept = default;
  HostMemory& operator=(HostMemory&&) = delete;
  ~HostMemory();

  [[nodiscard]] std::byte* data() const { return block_.bytes.get(); }

 private:
  friend class HostPool;

  struct Block {
    std::unique_ptr<std::byte[]> bytes;  // NOLINT(modernize-avoid-c-arrays): a vector sets them.
    std::size_t size = 0;
  };

  Block block_;
  std::weak_ptr<HostPool> pool_;
};

/// Unset items of a trivial type, in such memory.
template <class T>
class HostItems : public std::span<T> {
 public:
  HostItems(std::size_t count, const std::shared_ptr<HostPool>& pool)
      : memory_(count * sizeof(T), pool) {
    std::span<T>::operator=({std::bit_cast<T*>(memory_.data()), count});
  }

 private:
  HostMemory memory_;
};

/// Keeps the memory of large results that have been destroyed, for later ones. The first write to a
/// fresh page takes several times as long as the rest of a query. Any thread may use it.
class HostPool {
 public:
  static constexpr std::size_t most_bytes = std::size_t{1} << 30;

  [[nodiscard]] std::size_t bytes();
  void trim();

 private:
  friend class HostMemory;

  HostMemory::Block take(std::size_t bytes);
  void keep(HostMemory::Block block) noexcept;

  std::mutex mutex_;
  std::array<HostMemory::Block, 16> blocks_;  // The latest first.
};

}  // namespace kerf::detail
