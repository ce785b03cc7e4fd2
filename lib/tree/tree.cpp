#include "tree/tree.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "runtime/arithmetic.hpp"

namespace kerf::detail {
namespace {

constexpr std::string_view grow_program = "tree/grow.cl";

// As in cl/tree/treelet.h and grow.cl.
constexpr std::uint32_t treelet_step = 768;
constexpr std::uint32_t small_subtree = 256;
constexpr std::uint32_t nodes_to_a_treelet = (treelet_step + small_subtree) / 3;
constexpr std::uint32_t tops_of_a_level = treelet_step / small_subtree;
constexpr std::uint32_t most_each = 4;
constexpr std::uint64_t top_node_bytes = 32;
constexpr std::uint64_t level_share_bytes = 12;

// Up to this bound on a level of the top, one group fits all of it sooner than launches would.
constexpr std::uint32_t most_tops_in_a_group = 512;

// Enough work-items to fill any device. Larger levels are strided over.
constexpr std::uint32_t widest_launch = 1U << 19;

// A level may cost a launch whether it has nodes or not, since the host does not wait to find out.
// So a tree gets the levels that equal parts would need and some to spare for unequal ones: more
// where it is large or needed several rounds of keys.
std::uint32_t level_budget(const SpatialOrder& order, std::uint32_t leaf_size) {
  std::uint32_t levels = 1;
  for (std::uint64_t held = 4 * std::uint64_t{leaf_size}; held < order.count(); held *= 4) ++levels;
  const std::uint32_t spare = order.count() > (1U << 18) ? 5 : 3;
  return levels + spare + 5 * (order.rounds() - 1);
}

std::vector<std::uint32_t> until_zero(const std::array<std::uint32_t, most_levels>& sizes) {
  return {sizes.begin(), std::find(sizes.begin(), sizes.end(), 0)};
}

}  // namespace

// A node with a node below it has four children, and any other holds more than a leaf. So there
// are at most a third as many nodes as primitives, besides the root.
Tree::Tree(Call& call, const SpatialOrder& order, std::uint32_t leaf_size, const Buffer& status,
           bool keeps_plan, std::uint32_t deepest)
    : node_count_(order.count() / 3 + 1),
      count_(order.count()),
      leaf_size_(leaf_size),
      keeps_plan_(keeps_plan),
      treelet_count_(static_cast<std::uint32_t>(divide_up(order.count(), treelet_step))) {
  const std::uint32_t count = order.count();
  const std::uint32_t levels = std::min(level_budget(order, leaf_size), deepest);
  // The lowest levels have no room below them for a node of the top.
  top_size_ = {1};
  while (top_size_.size() < levels &&
         std::ldexp(leaf_size, 2 * static_cast<int>(levels - top_size_.size())) > small_subtree) {
    top_size_.push_back(std::min(4 * top_size_.back(), count / small_subtree + 1));
  }
  // Where there are enough to fill the device, a group grows several treelets, which keeps more of
  // its lanes busy.
  const std::uint32_t each = std::clamp(treelet_count_ / (call.cores() * 8), 1U, most_each);
  const std::uint64_t groups = divide_up(treelet_count_, each);
  nodes_ = call.allocate(node_count_ * node_bytes);
  treelets_ = call.allocate(groups * each * 16);
  treelet_nodes_ = call.allocate(std::uint64_t{treelet_count_} * nodes_to_a_treelet * 16);
  tops_ = call.allocate(std::accumulate(top_size_.begin(), top_size_.end(), std::uint64_t{0}) * 4);
  const Buffer top_nodes = call.allocate(groups * each * levels * tops_of_a_level * top_node_bytes);
  const Buffer shares = call.allocate(groups * levels * level_share_bytes);

  // The table of splits takes at most one word for each primitive. Few are quicker to search.
  const std::uint32_t cut_bits =
      count <= 1024 ? 0 : std::min<std::uint32_t>(std::bit_width(count) - 1, 22);
  const Buffer cuts = call.allocate(std::uint64_t{4} << cut_bits);
  if (cut_bits != 0) {
    call.launch({grow_program, "note_cuts", Unit::item, {}, 128}, divide_up(count - 1, 8),
                {order.keys(), count, cut_bits, cuts});
  }
  const auto kernel = [&](std::string_view name) {
    return Kernel{grow_program, name, Unit::tile, {}, call.choices().serial_tiles ? 1U : 128U};
  };
  call.launch(kernel("grow_treelets"), groups,
              {order.keys(), count, order.rounds(), leaf_size, levels, cuts, cut_bits, status, each,
               treelets_, treelet_nodes_, top_nodes, shares});
  call.launch(kernel("link_treelets"), treelet_count_,
              {leaf_size, levels, status, each, treelets_, treelet_nodes_, top_nodes, shares,
               nodes_, tops_});
}

Tree::Tree(Buffer nodes, std::vector<std::uint32_t> level_sizes)
    : nodes_(std::move(nodes)),
      node_count_(std::accumulate(level_sizes.begin(), level_sizes.end(), 0U)),
      level_size_(std::move(level_sizes)) {}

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
  launch(in_treelets, treelet_count_, {count_, leaf_size_, treelets_, treelet_nodes_});

  const std::vector<std::uint32_t>& sizes = tops_ ? top_size_ : level_size_;
  // One group takes neighbouring levels that are narrow. Before the first fit their sizes are
  // bounds, which most levels stay far below.
  const std::uint32_t narrow =
      level_size_.empty() && sizes.back() <= most_tops_in_a_group ? widest_launch : 2 * row;
  for (auto level = static_cast<std::uint32_t>(sizes.size()); level-- != 0;) {
    const std::uint32_t lowest = level;
    std::uint32_t tiles = 1;
    if (sizes[level] > narrow) {
      tiles = static_cast<std::uint32_t>(divide_up(std::min(sizes[level], widest_launch), row));
    } else {
      while (level != 0 && sizes[level - 1] <= narrow) --level;
    }
    launch(kernel, tiles, {lowest, level, tiles, tops_});
  }

  const auto result = call.read<BuildStatus>(status);
  level_size_ = until_zero(result.level_size);
  top_size_ = until_zero(result.top_size);
  node_count_ = std::accumulate(level_size_.begin(), level_size_.end(), 0U);
  if (!keeps_plan_) {
    treelet_count_ = 0;
    for (Buffer* part : {&treelets_, &treelet_nodes_, &tops_}) *part = {};
  }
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
