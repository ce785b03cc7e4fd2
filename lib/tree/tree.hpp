#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tree/spatial_order.hpp"
#include "tree/status.hpp"

namespace kerf::detail {

/// What a link of cl/tree/node.h can address.
inline constexpr std::uint64_t most_primitives = (1U << 28) - 1;

inline constexpr std::uint64_t node_bytes = 64;

/// The program that includes cl/tree/fit.h for one kind of primitive, and its LEAF_ARGUMENTS.
struct Leaves {
  std::string_view file;
  std::vector<Argument> arguments;
};

/// A four-wide BVH over primitives in a SpatialOrder.
class Tree {
 public:
  Tree() = default;

  /// Queues the linking of nodes, with 3 <= `leaf_size` <= 15 primitives to a leaf at most.
  /// `status` is the one that the order was given. The plan of cl/tree/treelet.h takes 8 bytes a
  /// primitive, and is freed by the first fit unless the tree `keeps_plan` for quicker refits.
  /// It has no more levels than `deepest`, which is at least 14.
  Tree(Call& call, const SpatialOrder& order, std::uint32_t leaf_size, const Buffer& status,
       bool keeps_plan = false, std::uint32_t deepest = most_levels);

  /// Nodes that are linked already, and the sizes of their levels, which the status must have too.
  Tree(Buffer nodes, std::vector<std::uint32_t> level_sizes);

  /// Fits or refits every box, waits for the device, and returns the status.
  BuildStatus fit(Call& call, const Leaves& leaves, const Buffer& status);

  /// Frees the room reserved for nodes that the fitted tree turned out not to need.
  void shrink(Call& call);

  [[nodiscard]] const Buffer& nodes() const { return nodes_; }
  [[nodiscard]] Buffer& nodes() { return nodes_; }
  [[nodiscard]] std::uint32_t node_count() const { return node_count_; }

  /// The nodes of each level of a fitted tree, from the root down.
  [[nodiscard]] const std::vector<std::uint32_t>& level_sizes() const { return level_size_; }
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  Buffer nodes_;
  std::uint32_t node_count_ = 0;           ///< An upper bound until the first fit.
  std::vector<std::uint32_t> level_size_;  ///< Empty until then.
  std::uint32_t count_ = 0;
  std::uint32_t leaf_size_ = 0;

  // The plan for fitting by treelets. Empty once it is freed.
  bool keeps_plan_ = false;
  std::uint32_t treelet_count_ = 0;
  Buffer treelets_;
  Buffer treelet_nodes_;
  Buffer tops_;
  std::vector<std::uint32_t> top_size_;  ///< Upper bounds until the first fit.
};

}  // namespace kerf::detail
