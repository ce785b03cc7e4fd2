#include "assembly/arena.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/arithmetic.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

// Each range starts on a cache line, as a node should.
std::uint64_t arena_words(std::uint64_t bytes) { return round_up(bytes, 64) / Arena::word_bytes; }

}  // namespace

Arena::Range::Range(Range&& other) noexcept
    : arena_(std::exchange(other.arena_, nullptr)), place_(other.place_), bytes_(other.bytes_) {}

Arena::Range& Arena::Range::operator=(Range&& other) noexcept {
  std::swap(arena_, other.arena_);
  std::swap(place_, other.place_);
  std::swap(bytes_, other.bytes_);
  return *this;
}

Arena::Range::~Range() {
  if (arena_ != nullptr) arena_->give_back(place_, arena_words(bytes_));
}

Buffer Arena::Range::copy(Call& call) const {
  if (arena_ == nullptr) return {};
  Buffer own = call.allocate(bytes_);
  call.copy(arena_->buffer_, place_ * word_bytes, own, 0, bytes_);
  return own;
}

Arena::Range Arena::store(Call& call, const Buffer& from, std::uint64_t bytes) {
  Range range;
  if (bytes == 0) return range;
  range.place_ = static_cast<std::uint32_t>(take(call, arena_words(bytes)));
  range.arena_ = this;
  range.bytes_ = bytes;
  call.copy(from, 0, buffer_, range.place_ * word_bytes, bytes);
  return range;
}

std::uint64_t Arena::take(Call& call, std::uint64_t words) {
  const auto gap =
      std::ranges::find_if(gaps_, [&](const auto& one) { return one.second >= words; });
  if (gap != gaps_.end()) {
    const auto [place, size] = *gap;
    if (size > words) gaps_.emplace(place + words, size - words);
    gaps_.erase(gap);
    return place;
  }
  if ((end_ + words) * word_bytes > buffer_.size()) grow(call, end_ + words);
  return std::exchange(end_, end_ + words);
}

void Arena::grow(Call& call, std::uint64_t words) {
  const std::uint64_t needed = words * word_bytes;
  // A place has 32 bits.
  const std::uint64_t largest = std::min(call.device().largest_buffer, 0xFFFFFFFF * word_bytes);
  if (needed > std::min(largest, call.available())) {
    fail(ErrorCode::out_of_memory,
         "the part does not fit on the device beside the assembly's others: they need a buffer of "
         "{} bytes, but {} are free and the largest has {}",
         needed, call.available(), largest);
  }
  // Room to spare saves copying at each part, but is not taken where memory is short.
  const std::uint64_t spare =
      std::min(std::max(buffer_.size() / 2, 256 * kibibyte), (call.available() - needed) / 8);
  Buffer larger = call.allocate(std::min(std::max(needed, buffer_.size() + spare), largest));
  call.copy(buffer_, 0, larger, 0, end_ * word_bytes);
  call.finish();
  buffer_ = std::move(larger);
}

void Arena::give_back(std::uint64_t place, std::uint64_t words) {
  if (const auto next = gaps_.find(place + words); next != gaps_.end()) {
    words += next->second;
    gaps_.erase(next);
  }
  if (const auto after = gaps_.lower_bound(place); after != gaps_.begin()) {
    if (const auto before = std::prev(after); before->first + before->second == place) {
      place = before->first;
      words += before->second;
      gaps_.erase(before);
    }
  }
  if (place + words == end_) {
    end_ = place;
  } else {
    gaps_.emplace(place, words);
  }
}

}  // namespace kerf::detail
