#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include "kerf/types.hpp"

namespace kerf::detail {

/// A box. As constructed, it is empty.
struct Bounds {
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  Double3 low{infinity, infinity, infinity};
  Double3 high{-infinity, -infinity, -infinity};

  void add(const Bounds& other) {
    for (std::size_t k = 0; k < 3; ++k) {
      low[k] = std::min(low[k], other.low[k]);
      high[k] = std::max(high[k], other.high[k]);
    }
  }

  /// The longest side, or 0.
  [[nodiscard]] double size() const {
    return std::max({0.0, high[0] - low[0], high[1] - low[1], high[2] - low[2]});
  }

  /// Half the surface. It is infinite as constructed.
  [[nodiscard]] double half_area() const {
    const double y = high[1] - low[1];
    const double z = high[2] - low[2];
    return (high[0] - low[0]) * (y + z) + y * z;
  }

  /// The largest size of a coordinate, or 0.
  [[nodiscard]] double reach() const {
    return std::max({0.0, high[0], high[1], high[2], -low[0], -low[1], -low[2]});
  }

  /// Whether they come within `gap` of each other along every axis.
  [[nodiscard]] bool meets(const Bounds& other, double gap = 0) const {
    for (std::size_t k = 0; k < 3; ++k) {
      if (!(other.low[k] <= high[k] + gap && low[k] <= other.high[k] + gap)) return false;
    }
    return true;
  }

  [[nodiscard]] bool holds(const Bounds& other, double slack) const {
    for (std::size_t k = 0; k < 3; ++k) {
      if (other.low[k] < low[k] - slack || other.high[k] > high[k] + slack) return false;
    }
    return true;
  }
};

}  // namespace kerf::detail
