#include "tree/regrow.hpp"

#include <utility>
#include <vector>

namespace kerf::detail {
namespace {

constexpr std::uint64_t cluster_bytes = 32;

// A node is much work, so small groups spread a level over more cores.
Kernel regrowth_kernel(std::string_view name) {
  return {"tree/regrow.cl", name, Unit::item, {}, 32};
}

Buffer count_subtrees(Call& call, const Tree& tree) {
  Buffer counts = call.allocate(std::uint64_t{tree.node_count()} * 4);
  std::uint32_t first = tree.node_count();
  for (std::size_t level = tree.level_sizes().size(); level-- > 0;) {
    first -= tree.level_sizes()[level];
    call.launch(regrowth_kernel("count_subtrees"), tree.level_sizes()[level],
                {first, tree.nodes(), counts});
  }
  return counts;
}

}  // namespace

// For each triangle: a cluster, its stored form (16 bytes), and a third of a node with its sums
// (32).
bool has_room_to_regrow(const Call& call, std::uint32_t count) {
  return count * (cluster_bytes + 48) <= call.available() &&
         count * cluster_bytes <= call.device().largest_buffer;
}

std::optional<Tree> regrow(Call& call, const Tree& old, const MeshArrays& mesh, std::uint32_t count,
                           const Buffer& ordered, const Buffer& status) {
  const Buffer counts = count_subtrees(call, old);
  const Buffer clusters = call.allocate(count * cluster_bytes);
  Buffer nodes = call.allocate((count / 3 + 1) * node_bytes);
  std::vector<std::uint32_t> sizes;
  for (std::uint32_t level = 0, start = 0, size = 1; size != 0; ++level) {
    if (level + 1 == most_levels) return {};
    call.launch(regrowth_kernel("regrow_level"), size,
                {old.nodes(), counts, mesh.triangles, mesh.vertices, level, start, start + size,
                 clusters, nodes, ordered, status});
    sizes.push_back(size);
    start += size;
    size = call.read<BuildStatus>(status).level_size.at(level + 1);
  }
  return Tree(std::move(nodes), std::move(sizes));
}

}  // namespace kerf::detail
