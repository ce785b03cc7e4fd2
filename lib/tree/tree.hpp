#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tree/spatial_order.hpp"
#include "tree/status.hpp"

namespace kerf::detail {

/// What a link of cl/tree/node.h can address.
inline constexpr std::uint64_t most_primitives = (1U << 28) - 1;

/// The program that includes cl/tree/fit.h for one kind of primitive, and its LEAF_ARGUMENTS.
struct Leaves {
  std::string_view file;
  std::string defines;
  std::vector<Argument> arguments;
};

/// A four-way tree of boxes over primitives in a SpatialOrder.
class Tree {
 public:
  Tree() = default;

  /// Queues the linking of nodes, with 3 <= `leaf_size` <= 15 primitives to a leaf at most.
  /// `status` is the one that the order was given.
  Tree(Call& call, const SpatialOrder& order, std::uint32_t leaf_size, const Buffer& status);

  /// Fits or refits every box, and returns the status: the one wait of a build.
  BuildStatus fit(Call& call, const Leaves& leaves, const Buffer& status);

  /// Gives back the room that was kept for nodes which this tree, once fitted, did not need.
  void shrink(Call& call);

  [[nodiscard]] const Buffer& nodes() const { return nodes_; }

 private:
  Buffer nodes_;
  std::uint32_t node_count_ = 0;           ///< An upper bound until the first fit.
  std::vector<std::uint32_t> level_size_;  ///< Likewise.
};

}  // namespace kerf::detail
