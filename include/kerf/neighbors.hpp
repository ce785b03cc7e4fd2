#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>

#include "kerf/array.hpp"
#include "kerf/types.hpp"

namespace kerf {

/// One neighbour. A field that was not asked for is NaN.
struct Neighbor {
  std::uint32_t point = miss;
  float distance = std::numeric_limits<float>::quiet_NaN();
  float squared_distance = std::numeric_limits<float>::quiet_NaN();
};

/// Neighbours, as one array for each field. A field that was not asked for is empty.
struct Neighbors {
  Array<std::uint32_t> point;
  Array<float> distance;
  Array<float> squared_distance;

  /// Results in host memory.
  Neighbors() = default;
  Neighbors(const Context& context, Memory memory)
      : point(context, memory), distance(context, memory), squared_distance(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return point.size(); }

  /// Gathers neighbour `i` from the fields that were filled. Throws for device memory.
  [[nodiscard]] Neighbor operator[](std::size_t i) const {
    Neighbor neighbor{point[i]};
    if (!distance.empty()) neighbor.distance = distance[i];
    if (!squared_distance.empty()) neighbor.squared_distance = squared_distance[i];
    return neighbor;
  }
};

/// The neighbours of one query, by squared distance and then by number. It refers to its
/// NeighborLists, which must outlive it.
class NeighborRange {
 public:
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Neighbor;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Neighbor;

    Iterator(const Neighbors& all, std::size_t i) : all_(&all), i_(i) {}
    Neighbor operator*() const { return (*all_)[i_]; }
    Iterator& operator++() { return *this = {*all_, i_ + 1}; }
    Iterator operator++(int) { return {*all_, i_++}; }
    bool operator==(const Iterator& other) const { return i_ == other.i_; }
    bool operator!=(const Iterator& other) const { return i_ != other.i_; }

   private:
    const Neighbors* all_;
    std::size_t i_;
  };

  NeighborRange(const Neighbors& all KERF_LIFETIME_BOUND, std::size_t first, std::size_t end)
      : all_(&all), first_(first), size_(end - first) {}

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] Neighbor operator[](std::size_t i) const { return (*all_)[first_ + i]; }
  [[nodiscard]] Iterator begin() const { return {*all_, first_}; }
  [[nodiscard]] Iterator end() const { return {*all_, first_ + size_}; }

 private:
  const Neighbors* all_;
  std::size_t first_;
  std::size_t size_;
};

/// A list for each query: query i owns neighbours `offsets[i]` to `offsets[i + 1] - 1`. Passing the
/// same object to another query reuses its storage.
struct NeighborLists {
  Array<std::uint64_t> offsets;
  Neighbors neighbors;

  /// Results in host memory.
  NeighborLists() = default;
  NeighborLists(const Context& context, Memory memory)
      : offsets(context, memory), neighbors(context, memory) {}

  /// The number of queries.
  [[nodiscard]] std::size_t size() const noexcept {
    return offsets.empty() ? 0 : offsets.size() - 1;
  }

  /// Throws for device memory.
  [[nodiscard]] NeighborRange operator[](std::size_t query) const& KERF_LIFETIME_BOUND {
    return {neighbors, static_cast<std::size_t>(offsets[query]),
            static_cast<std::size_t>(offsets[query + 1])};
  }

  /// The same for temporary lists, which end with the statement. The compiler warns if the range
  /// is kept for longer, as in a range-based `for`.
  [[nodiscard]] detail::RangeOfTemporary<NeighborRange> operator[](
      std::size_t query) const&& KERF_LIFETIME_BOUND {
    return detail::RangeOfTemporary<NeighborRange>((*this)[query]);
  }
};

}  // namespace kerf
