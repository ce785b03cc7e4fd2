#pragma once

// One node of the tree over instances: its boxes, and their form on the device.

#include <array>
#include <cstdint>

#include "assembly/hull.hpp"

namespace kerf::detail {

/// What a node needs to know of a child, in the tree's coordinates. The box is empty if there is
/// nothing in it.
struct NodeChild {
  std::uint32_t link = miss;
  Bounds box;

  // The rest is for an oriented node.
  Hull hull{};

  /// If the child only holds one instance in a box of this area: that instance's link, which is
  /// taken instead unless the box is much smaller than its parent can make it.
  std::uint32_t only_link = miss;
  double area = 0;
};

using NodeChildren = std::array<NodeChild, 4>;

/// Half the surface of a box, or 0 for an empty one.
double box_area(const Bounds& box);

/// Writes the 16 words of a Node of cl/tree/node.h, and returns its box.
Bounds encode_node(const NodeChildren& children, std::uint32_t* words);

struct OrientedBox {
  Bounds box;  ///< Along the coordinate axes.
  Hull hull;
  double area = 0;  ///< Of the hull.
};

/// The same for the 24 words of an OrientedNode of cl/tree/oriented_node.h. It takes the coordinate
/// axes or those of a child, as cl/tree/oriented_tree.cl does.
OrientedBox encode_oriented_node(const NodeChildren& children, std::uint32_t* words);

}  // namespace kerf::detail
