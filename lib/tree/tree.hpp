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
  /// `status` is the one that the order was given. With `treelets`, it keeps a plan, of 8 bytes a
  /// primitive, for fitting small subtrees in local memory, which is quicker: see
  /// cl/tree/treelet.h. It has no more levels than `deepest`, which is at least 14.
  Tree(Call& call, const SpatialOrder& order, std::uint32_t leaf_size, const Buffer& status,
       bool treelets = false, std::uint32_t deepest = most_levels);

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
  void plan_treelets(Call& call, std::uint32_t count);

  Buffer nodes_;
  std::uint32_t node_count_ = 0;           ///< An upper bound until the first fit.
  std::vector<std::uint32_t> level_size_;  ///< Likewise.
  std::uint32_t leaf_size_ = 0;

  // The plan for fitting by treelets. Empty if there is none.
  std::uint32_t treelet_count_ = 0;
  Buffer treelets_;
  Buffer treelet_nodes_;
  Buffer tops_;
  std::vector<std::uint32_t> top_size_;  ///< As `level_size_`.
};

}  // namespace kerf::detail
