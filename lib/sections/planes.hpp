#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assembly/hull.hpp"

namespace kerf::detail {

/// The normal of a section. It is only scaled by a power of two, and so keeps its direction
/// exactly: the plane of height h is `vector` . p = h `length`, with that product rounded.
struct SectionNormal {
  /// Refuses one that is zero or not finite.
  explicit SectionNormal(const Double3& given);

  Double3 vector{};
  double length = 1;
  std::uint32_t steepest = 0;  ///< The axis of its largest component.
  bool is_axis = false;        ///< Then it is a unit vector.
};

/// Some planes in ascending order, as the kernels take them.
class SortedPlanes {
 public:
  SortedPlanes(const SectionNormal& normal, std::span<const double> heights);

  [[nodiscard]] const std::vector<double>& offsets() const { return offsets_; }

  /// For each, its place among the heights.
  [[nodiscard]] const std::vector<std::uint64_t>& numbers() const { return numbers_; }

  [[nodiscard]] bool may_cut(const Hull& hull) const;

 private:
  Double3 normal_;
  std::vector<double> offsets_;
  std::vector<std::uint64_t> numbers_;
};

}  // namespace kerf::detail
