#pragma once

// Iteration over results that keep an array for each field, and whose `[]` gathers one Item.

#include <cstddef>
#include <iterator>

#include "kerf/detail/lifetime.hpp"

namespace kerf::detail {

template <class Results, class Item>
class GatheringIterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = Item;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = Item;

  GatheringIterator(const Results& results, std::size_t i) : results_(&results), i_(i) {}
  Item operator*() const { return (*results_)[i_]; }
  GatheringIterator& operator++() {
    ++i_;
    return *this;
  }
  GatheringIterator operator++(int) { return {*results_, i_++}; }
  bool operator==(const GatheringIterator& other) const { return i_ == other.i_; }
  bool operator!=(const GatheringIterator& other) const { return i_ != other.i_; }

 private:
  const Results* results_;
  std::size_t i_;
};

template <class Results, class Item>
class GatheredRange {
 public:
  GatheredRange(const Results& results KERF_LIFETIME_BOUND, std::size_t first, std::size_t end)
      : results_(&results), first_(first), end_(end) {}

  [[nodiscard]] std::size_t size() const noexcept { return end_ - first_; }
  [[nodiscard]] bool empty() const noexcept { return end_ == first_; }
  [[nodiscard]] Item operator[](std::size_t i) const { return (*results_)[first_ + i]; }
  [[nodiscard]] GatheringIterator<Results, Item> begin() const { return {*results_, first_}; }
  [[nodiscard]] GatheringIterator<Results, Item> end() const { return {*results_, end_}; }

 private:
  const Results* results_;
  std::size_t first_;
  std::size_t end_;
};

}  // namespace kerf::detail
