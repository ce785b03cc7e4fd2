#include "tree/point_tree.hpp"

#include <array>
#include <numeric>

#include "runtime/fail.hpp"
#include "runtime/retry.hpp"
#include "tree/tree.hpp"

namespace kerf::detail {
namespace {

constexpr std::string_view point_program = "tree/point_tree.cl";
constexpr std::uint32_t points_to_a_leaf = 15;

std::uint32_t checked_point_count(std::uint64_t count) {
  if (count > most_primitives) {
    refuse("a point set can have {} points at most, not {}", most_primitives, count);
  }
  return static_cast<std::uint32_t>(count);
}

// Fills in the points and their numbers. The sort keys are freed on return, before nodes are
// fitted.
Tree order_and_link(Call& call, const Column& given, PointTree& tree, const Buffer& status) {
  const Resident resident(call, given);
  SpatialOrder order(call, resident.span(), tree.dimensions, tree.count, status);
  while (order.refine(call)) {
  }
  // mark_leaf() reads up to three points beyond the last.
  tree.points = call.allocate((std::uint64_t{tree.count} + 3) * (tree.dimensions == 2 ? 8 : 16));
  tree.numbers = call.allocate(std::uint64_t{tree.count} * 4);
  call.launch({point_program, "order_points", Unit::item, tree.variant()}, tree.count,
              {resident.span(), order.order(), tree.points, tree.numbers});
  return {call, order, points_to_a_leaf, status};
}

}  // namespace

PointTree::PointTree(Call& call, const Column& given)
    : dimensions(static_cast<std::uint32_t>(given.view.width())),
      count(checked_point_count(given.view.size())) {
  if (count == 0) return;
  // At its peak a build holds at least the sorted points and their numbers, the order, its keys and
  // the nodes' links.
  require_memory(call, fmt::format("a set of {} points", count),
                 std::uint64_t{count} * (dimensions == 2 ? 41 : 49), std::uint64_t{count} * 22);
  const Buffer status = new_status(call);
  const Tree linked = order_and_link(call, given, *this, status);

  const auto levels = call.read<BuildStatus>(status).level_size;
  std::uint32_t start = std::accumulate(levels.begin(), levels.end(), 0U);
  nodes = call.allocate(std::uint64_t{start} * (2 * dimensions + 1) * 16);
  lowest = call.allocate(std::uint64_t{start} * 16);
  sizes = call.allocate(std::uint64_t{start} * 16);
  for (std::size_t level = levels.size(); level-- != 0;) {
    start -= levels[level];
    call.launch({point_program, "fit_points", Unit::item, variant()},
                std::uint64_t{levels[level]} * 4,
                {start, linked.nodes(), points, numbers, nodes, lowest, sizes});
  }
  const auto root = call.read<std::array<std::uint32_t, 4>>(sizes);
  finite = std::accumulate(root.begin(), root.end(), 0U);
}

}  // namespace kerf::detail
