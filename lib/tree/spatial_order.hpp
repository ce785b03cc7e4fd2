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
  /// Sorts `count` >= 1 points of 2 or 3 floats by one round of Morton codes. The points and
  /// `status`, which must be new, must outlive this object. If `bounded`, the status already has
  /// the finite points' bounds.
  SpatialOrder(Call& call, const Span& points, std::uint32_t dimensions, std::uint32_t count,
               const Buffer& status, bool bounded = false);

  /// The numbers of such points in Z-order, only as finely as it takes for queries that run
  /// together to be near each other.
  static Buffer of_queries(Call& call, const Span& points, std::uint32_t dimensions,
                           std::uint32_t count);

  /// Sorts each long run of equal codes by another round of codes.
  /// Returns false, having done nothing, if there is no such run or the rounds are already as many
  /// as a tree's levels can use.
  bool refine(Call& call);

  /// Sorts equal keys by `words`, which have 31 bits for each position, and adds a last round of
  /// keys. These split the first of equal words from the others.
  void break_ties(Call& call, Buffer words);

  /// Sorts stably by `codes`, one for each point, which become the first round of keys. Only more
  /// of the same may follow.
  void lead_with(Call& call, const Buffer& codes);

  /// The number of the point at each position.
  [[nodiscard]] const Buffer& order() const { return order_; }

  /// The sorted keys of each round, `count()` to a round.
  [[nodiscard]] const Buffer& keys() const { return keys_; }
  [[nodiscard]] std::uint32_t rounds() const { return rounds_; }
  [[nodiscard]] std::uint32_t count() const { return count_; }

 private:
  // Finds the first round of keys, and sorts nothing.
  struct Unsorted {};
  SpatialOrder(Call& call, const Span& points, std::uint32_t dimensions, std::uint32_t count,
               const Buffer& status, bool bounded, Unsorted tag);

  // Some of the points in their order, with two rounds of keys that are equal where all theirs are.
  struct Members {
    std::uint32_t count = 0;
    Buffer positions{};
    Buffer order{};
    Buffer keys{};
  };

  [[nodiscard]] Kernel kernel(std::string_view name, Unit unit = Unit::item) const;
  void bound(Call& call, const Members& points, const Buffer& runs, const Buffer& bounds,
             std::uint32_t bounds_at) const;
  [[nodiscard]] Buffer code(Call& call, const Members& points, const Buffer& runs,
                            const Buffer& bounds, std::uint32_t bounds_at) const;
  [[nodiscard]] bool has_long_run(Call& call) const;
  [[nodiscard]] Members list_members(Call& call, Buffer& runs) const;

  Span points_;
  Variant variant_;
  std::uint32_t count_;
  const Buffer& status_;
  Buffer order_;
  Buffer keys_;
  std::uint32_t rounds_ = 1;
  Members unsettled_;  // If it has any, they include those of all long runs.
};

}  // namespace kerf::detail
