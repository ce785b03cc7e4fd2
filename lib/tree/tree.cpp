#include "tree/tree.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "runtime/arithmetic.hpp"

namespace kerf::detail {
namespace {

constexpr std::string_view grow_program = "tree/grow.cl";

// As in cl/tree/treelet.h.
constexpr std::uint32_t treelet_step = 768;
constexpr std::uint32_t small_subtree = 256;
constexpr std::uint32_t nodes_to_a_treelet = (treelet_step + small_subtree) / 3;

// Enough work-items to fill any device. Larger levels are strided over.
constexpr std::uint32_t widest_launch = 1U << 19;

// Each level costs launches whether it has nodes or not, since the host does not wait to find out.
// So a tree gets the levels that equal parts would need and some to spare for unequal ones: more
// where it is large or needed several rounds of keys.
std::uint32_t level_budget(const SpatialOrder& order, std::uint32_t leaf_size) {
  std::uint32_t levels = 1;
  for (std::uint64_t held = 4 * std::uint64_t{leaf_size}; held < order.count(); held *= 4) ++levels;
  const std::uint32_t spare = order.count() > (1U << 18) ? 5 : 3;
  return levels + spare + 5 * (order.rounds() - 1);
}

// How many levels from the root are sure to have at most `width` nodes each, for a power of two.
std::uint32_t top_levels(std::uint32_t width, std::size_t levels) {
  return static_cast<std::uint32_t>(std::min<std::size_t>(std::countr_zero(width) / 2 + 1, levels));
}

std::vector<std::uint32_t> until_zero(const std::array<std::uint32_t, most_levels>& sizes) {
  return {sizes.begin(), std::find(sizes.begin(), sizes.end(), 0)};
}

}  // namespace

// A node with a node below it has four children, and any other holds more than a leaf. So there
// are at most a third as many nodes as primitives, besides the root.
Tree::Tree(Call& call, const SpatialOrder& order, std::uint32_t leaf_size, const Buffer& status,
           bool treelets, std::uint32_t deepest)
    : node_count_(order.count() / 3 + 1), leaf_size_(leaf_size) {
  nodes_ = call.allocate(node_count_ * node_bytes);
  const std::uint32_t levels = std::min(level_budget(order, leaf_size), deepest);
  const std::uint32_t widest = std::min(order.count() / (leaf_size + 1) + 1, widest_launch);
  for (std::uint32_t size = 1; level_size_.size() < levels; size = std::min(4 * size, widest)) {
    level_size_.push_back(size);
  }
  if (treelets) plan_treelets(call, order.count());

  // The table of splits takes at most one word for each primitive.
  const std::uint32_t cut_bits = std::min<std::uint32_t>(std::bit_width(order.count()) - 1, 22);
  const Buffer cuts = call.allocate(std::uint64_t{4} << cut_bits);
  call.launch({grow_program, "note_cuts"}, divide_up(order.count() - 1, 8),
              {order.keys(), order.count(), cut_bits, cuts});

  const auto launch = [&](const Kernel& kernel, std::uint32_t tiles,
                          std::initializer_list<Argument> own) {
    std::vector<Argument> arguments{order.keys(), order.count(), order.rounds(), leaf_size,
                                    levels,       cuts,          cut_bits};
    arguments.insert(arguments.end(), own);
    arguments.insert(arguments.end(), {nodes_, status, treelets_, treelet_nodes_, tops_});
    call.launch(kernel, tiles, arguments);
  };
  const Kernel top{grow_program, "grow_top", Unit::tile};
  const Kernel below{grow_program, "grow_level", Unit::tile};
  const std::uint32_t first = top_levels(call.tile_group(top), levels);
  launch(top, 1, {first});
  for (std::uint32_t level = first; level < levels; ++level) {
    const auto tiles =
        static_cast<std::uint32_t>(divide_up(level_size_[level], call.tile_group(below)));
    launch(below, tiles, {level, tiles});
  }
}

void Tree::plan_treelets(Call& call, std::uint32_t count) {
  treelet_count_ = static_cast<std::uint32_t>(divide_up(count, treelet_step));
  treelets_ = call.allocate(std::uint64_t{treelet_count_} * 16);
  call.fill(treelets_, std::uint64_t{treelet_count_} * 4, 0);
  treelet_nodes_ = call.allocate(std::uint64_t{treelet_count_} * nodes_to_a_treelet * 16);
  for (const std::uint32_t size : level_size_) {
    top_size_.push_back(std::min(size, count / small_subtree + 1));
  }
  tops_ = call.allocate(std::accumulate(top_size_.begin(), top_size_.end(), std::uint64_t{0}) * 4);
}

BuildStatus Tree::fit(Call& call, const Leaves& leaves, const Buffer& status) {
  const Buffer sums = call.allocate(std::uint64_t{node_count_} * 32);
  // On a CPU, sharing a node among work-items gains nothing and adds barriers.
  const Kernel kernel{
      leaves.file, "fit_levels", Unit::tile, {}, call.choices().serial_tiles ? 1U : 128U};
  const std::uint32_t group = call.tile_group(kernel);
  const std::uint32_t row = group >= 4 ? group / 4 : group;
  const auto launch = [&](const Kernel& which, std::uint32_t tiles,
                          std::vector<Argument> arguments) {
    arguments.insert(arguments.end(), {nodes_, sums, status});
    arguments.insert(arguments.end(), leaves.arguments.begin(), leaves.arguments.end());
    call.launch(which, tiles, arguments);
  };
  Kernel in_treelets = kernel;
  in_treelets.name = "fit_treelets";
  launch(in_treelets, treelet_count_, {leaf_size_, treelets_, treelet_nodes_});

  const std::vector<std::uint32_t>& sizes = tops_ ? top_size_ : level_size_;
  const std::uint32_t top = top_levels(2 * row, sizes.size());
  for (auto level = static_cast<std::uint32_t>(sizes.size()); level-- > top;) {
    const auto tiles =
        static_cast<std::uint32_t>(divide_up(std::min(sizes[level], widest_launch), row));
    launch(kernel, tiles, {level, level, tiles, tops_});
  }
  launch(kernel, 1, {top - 1, 0U, 1U, tops_});

  const auto result = call.read<BuildStatus>(status);
  level_size_ = until_zero(result.level_size);
  top_size_ = until_zero(result.top_size);
  node_count_ = std::accumulate(level_size_.begin(), level_size_.end(), 0U);
  return result;
}

std::uint64_t Tree::bytes() const {
  return nodes_.size() + treelets_.size() + treelet_nodes_.size() + tops_.size();
}

void Tree::shrink(Call& call) {
  const std::uint64_t bytes = node_count_ * node_bytes;
  if (nodes_.size() - bytes < 2 * mebibyte || call.available() < 2 * bytes) return;
  Buffer fitted = call.allocate(bytes);
  call.copy(nodes_, 0, fitted, 0, bytes);
  nodes_ = std::move(fitted);
}

}  // namespace kerf::detail
