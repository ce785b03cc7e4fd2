#pragma once

#include <cstdint>

#include "arrays/stream.hpp"
#include "tree/spatial_order.hpp"

namespace kerf::detail {

/// Points in Z-order as the device keeps them, with their tree. See cl/tree/point_node.h.
struct PointTree {
  /// `given` has a width of 2 or 3.
  PointTree(Call& call, const Column& given);

  /// For a program that includes cl/tree/point_node.h.
  [[nodiscard]] Variant variant() const { return Variant().with(dimensions_switch, dimensions); }

  [[nodiscard]] std::uint64_t bytes() const {
    return points.size() + numbers.size() + nodes.size() + lowest.size() + sizes.size();
  }

  std::uint32_t dimensions;
  std::uint32_t count;
  std::uint32_t finite = 0;
  Buffer points;
  Buffer numbers;  ///< The caller's number of each of `points`.
  Buffer nodes;
  Buffer lowest;  ///< For each child of each node, the lowest number of a point below it.
  Buffer sizes;   ///< For each child of each node, the finite points below it.
};

}  // namespace kerf::detail
