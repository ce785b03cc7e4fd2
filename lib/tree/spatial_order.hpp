#pragma once

#include <cstdint>
#include <string_view>

#include "tree/status.hpp"

namespace kerf::detail {

/// The coordinates of a point, in the kernels that take either 2 or 3.
inline constexpr Switch<std::uint32_t> dimensions_switch{"DIMENSIONS"};

/// How many of `count` points each work-item takes, in a kernel that finds their bounds.
std::uint32_t points_to_bound(std::uint32_t count, std::uint32_t group);

/// The Z-order of points on the device. Equal keys keep the points' order, and points that are not
/// finite come last. Only refine() waits for the device.
class SpatialOrder {
 public:
  /// Sorts `count` >= 1 points of 2 or 3 floats by one round of keys, and sets `has_long_run` in a
  /// new `status` if that is too coarse somewhere. Both must outlive this object. If `bounded`, the
  /// status already has the bounds of the finite points.
  SpatialOrder(Call& call, const Span& points, std::uint32_t dimensions, std::uint32_t count,
               const Buffer& status, bool bounded = false);

  /// Sorts each long run by another round of keys, and sets `has_long_run` anew. Returns false,
  /// having done nothing, if there is no long run or there are as many rounds as a tree's levels
  /// can use.
  bool refine(Call& call);

  /// The number of the point at each position.
  [[nodiscard]] const Buffer& order() const { return order_; }

  /// The sorted keys of each round, `count()` to a round.
  [[nodiscard]] const Buffer& keys() const { return keys_; }
  [[nodiscard]] std::uint32_t rounds() const { return rounds_; }
  [[nodiscard]] std::uint32_t count() const { return count_; }

 private:
  [[nodiscard]] Kernel kernel(std::string_view name, Unit unit = Unit::item) const;
  void bound(Call& call, const Buffer& runs, const Buffer& bounds, std::uint32_t bounds_at) const;
  [[nodiscard]] Buffer code(Call& call, const Buffer& runs, const Buffer& bounds,
                            std::uint32_t bounds_at) const;
  void find_long_runs(Call& call) const;
  std::uint32_t list_members(Call& call, Buffer& members) const;

  Span points_;
  Variant variant_;
  std::uint32_t count_;
  const Buffer& status_;
  Buffer order_;
  Buffer keys_;
  std::uint32_t rounds_ = 1;
};

}  // namespace kerf::detail
