#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "runtime/call.hpp"

namespace kerf::detail {

/// One buffer that many arrays share, since a kernel cannot follow pointers to others. Places and
/// sizes are in words of 16 bytes. Growing replaces the buffer, and keeps every place.
class Arena {
 public:
  static constexpr std::uint64_t word_bytes = 16;

  /// Room in an arena, which goes back to it when this is destroyed.
  class Range {
   public:
    Range() = default;
    Range(Range&& other) noexcept;
    Range& operator=(Range&& other) noexcept;
    Range(const Range&) = delete;
    Range& operator=(const Range&) = delete;
    ~Range();

    explicit operator bool() const { return arena_ != nullptr; }

    /// kerf::miss if it is empty.
    [[nodiscard]] std::uint32_t place() const { return place_; }

    /// Queues a copy of its contents to a buffer of their own, which is empty if it is.
    [[nodiscard]] Buffer copy(Call& call) const;

    /// Its contents, as items of a size that divides theirs.
    template <class T>
    [[nodiscard]] std::vector<T> read(Call& call) const {
      std::vector<T> items(bytes_ / sizeof(T));
      if (bytes_ != 0) call.read(arena_->buffer_, place_ * word_bytes, items.data(), bytes_);
      return items;
    }

   private:
    friend class Arena;

    Arena* arena_ = nullptr;
    std::uint32_t place_ = 0xFFFFFFFF;
    std::uint64_t bytes_ = 0;
  };

  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() = default;

  /// Queues a copy of the first `bytes` of a buffer.
  [[nodiscard]] Range store(Call& call, const Buffer& from, std::uint64_t bytes);

  [[nodiscard]] const Buffer& buffer() const { return buffer_; }

 private:
  [[nodiscard]] std::uint64_t take(Call& call, std::uint64_t words);
  void grow(Call& call, std::uint64_t words);
  void give_back(std::uint64_t place, std::uint64_t words);

  Buffer buffer_;
  std::uint64_t end_ = 0;                        // No range reaches further.
  std::map<std::uint64_t, std::uint64_t> gaps_;  // The size of the gap at each place before that.
};

}  // namespace kerf::detail
