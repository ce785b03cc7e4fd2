#pragma once

// Arithmetic on poses and boxes.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "kerf/pose.hpp"
#include "vectors.hpp"

namespace kerf::cli {

/// A box along the axes. It starts empty.
struct Box {
  Double3 low = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Double3 high = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void add(const Box& other) {
    for (std::size_t k = 0; k < 3; ++k) {
      low[k] = std::min(low[k], other.low[k]);
      high[k] = std::max(high[k], other.high[k]);
    }
  }
  void add(const Double3& point) { add(Box{point, point}); }
  void add(const Corners& corners) {
    for (const Double3& point : {corners.a, corners.b, corners.c}) add(point);
  }

  /// False for an empty box.
  [[nodiscard]] bool finite() const { return is_finite(low) && is_finite(high); }
  [[nodiscard]] Double3 centre() const { return 0.5 * low + 0.5 * high; }

  [[nodiscard]] std::size_t longest_axis() const {
    const Double3 sides = high - low;
    return static_cast<std::size_t>(std::max_element(sides.begin(), sides.end()) - sides.begin());
  }

  /// The longest side, or 0 if the box is empty.
  [[nodiscard]] double size() const {
    return std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2], 0.0});
  }

  [[nodiscard]] Box grown(double by) const {
    return {low - Double3{by, by, by}, high + Double3{by, by, by}};
  }

  [[nodiscard]] bool touches(const Box& other) const {
    for (std::size_t k = 0; k < 3; ++k) {
      if (low[k] > other.high[k] || high[k] < other.low[k]) return false;
    }
    return true;
  }

  /// The distance between the nearest points of the two.
  [[nodiscard]] double gap_to(const Box& other) const {
    Double3 gaps{};
    for (std::size_t k = 0; k < 3; ++k) {
      gaps[k] = std::max({low[k] - other.high[k], other.low[k] - high[k], 0.0});
    }
    return length(gaps);
  }
};

inline Double3 placed(const Pose& pose, const Double3& point) {
  const auto along = [&point](const Pose::value_type& row) {
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
  };
  return {along(pose[0]), along(pose[1]), along(pose[2])};
}

/// The box round a placed box.
inline Box placed(const Pose& pose, const Box& box) {
  if (!box.finite()) return {};
  Box round;
  for (std::size_t i = 0; i < 3; ++i) {
    round.low[i] = round.high[i] = pose[i][3];
    for (std::size_t k = 0; k < 3; ++k) {
      round.low[i] += std::min(pose[i][k] * box.low[k], pose[i][k] * box.high[k]);
      round.high[i] += std::max(pose[i][k] * box.low[k], pose[i][k] * box.high[k]);
    }
  }
  return round;
}

inline Double3 column_of(const Pose& pose, std::size_t k) {
  return {pose[0][k], pose[1][k], pose[2][k]};
}

inline bool mirrors(const Pose& pose) {
  return dot(column_of(pose, 0), cross(column_of(pose, 1), column_of(pose, 2))) < 0;
}

/// The turn and mirror of a pose without its stretch: its columns, made orthonormal in order.
inline std::array<Double3, 3> axes_of(const Pose& pose) {
  std::array<Double3, 3> axes{};
  for (std::size_t k = 0; k < 3; ++k) {
    Double3 column = column_of(pose, k);
    for (std::size_t j = 0; j < k; ++j) column = column - dot(axes[j], column) * axes[j];
    axes[k] = unit(column);
  }
  return axes;
}

}  // namespace kerf::cli
