#include "mesh/solid.hpp"

#include <algorithm>
#include <array>

#include "runtime/arithmetic.hpp"

namespace kerf::detail {

void SeenTriangles::launch(Call& call, std::string_view file, std::string_view name,
                           std::uint64_t count, const std::vector<Argument>& more,
                           Work work) const {
  // A mask that sees nothing need not walk the tree to find that out.
  const Buffer no_nodes;
  std::vector<Argument> arguments{mask != 0 ? tree.nodes() : no_nodes, tree.triangles()};
  tree.add_vertices(arguments);
  arguments.insert(arguments.end(), {tree.masks(), mask});
  arguments.insert(arguments.end(), more.begin(), more.end());
  constexpr std::uint32_t largest_group = 64;  // Each work-item has a stack in local memory.
  call.launch(
      {file, name, Unit::item, tree.keeps_doubles() ? "-DDOUBLES=1" : "", largest_group, work},
      count, arguments);
}

void Boundary::add(Call& call, const SeenTriangles& seen) {
  const std::uint32_t count = seen.tree.triangle_count();
  if (count == 0) return;
  // The host adds up the work-items' sums, so there are few of them.
  const auto each =
      static_cast<std::uint32_t>(std::max<std::uint64_t>(divide_up(count, 16384), 32));
  std::vector<std::array<std::uint64_t, 3>> sums(divide_up(count, each));
  const std::uint64_t bytes = sums.size() * sizeof(sums[0]);
  const Buffer on_device = call.allocate(bytes);
  seen.launch(call, "mesh/boundary.cl", "hash_boundary", sums.size(), {count, each, on_device});
  call.read(on_device, 0, sums.data(), bytes);
  for (const auto& [low, high, triangles] : sums) {
    low_ += low;
    high_ += high;
    triangles_ += triangles;
  }
}

Buffer sum_moments(Call& call, const SeenTriangles& seen) {
  if (seen.mask == 0 || seen.tree.triangle_count() == 0) return {};
  constexpr std::string_view program = "distances/open_winding.cl";
  const std::uint64_t most_nodes = seen.tree.nodes().size() / 64;
  const Buffer order = call.allocate(most_nodes * 4);
  const Buffer added = call.allocate(4);
  call.fill(order, 1, 0);
  call.fill(added, 1, 0);
  std::vector<std::uint32_t> starts{0};  // Of each level in `order`, and then the end.
  for (std::uint32_t end = 1; end != starts.back(); end = 1 + call.read<std::uint32_t>(added)) {
    seen.launch(call, program, "list_nodes", end - starts.back(), {starts.back(), order, added},
                Work::even);
    starts.push_back(end);
  }

  Buffer moments = call.allocate(most_nodes * 12 * (seen.tree.keeps_doubles() ? 8 : 4));
  for (std::size_t level = starts.size() - 1; level-- > 0;) {
    seen.launch(call, program, "sum_moments", starts[level + 1] - starts[level],
                {starts[level], order, moments}, Work::even);
  }
  call.finish();
  return moments;
}

}  // namespace kerf::detail
