#include "mesh/open_edges.hpp"

#include <algorithm>
#include <map>

#include "arrays/views.hpp"
#include "mesh/mesh_state.hpp"
#include "runtime/access.hpp"

namespace kerf::detail {
namespace {

// Keeps each edge as often as it outnumbers its reverse.
std::vector<DirectedEdge> without_partners(const std::vector<Double3>& ends) {
  std::map<DirectedEdge, std::int64_t> excess;
  for (std::size_t i = 0; i < ends.size(); i += 2) {
    const Double3& from = ends[i];
    const Double3& to = ends[i + 1];
    excess[{std::min(from, to), std::max(from, to)}] += from < to ? 1 : -1;
  }
  std::vector<DirectedEdge> open;
  for (const auto& [edge, times] : excess) {
    open.insert(open.end(), std::abs(times), times > 0 ? edge : DirectedEdge{edge[1], edge[0]});
  }
  return open;
}

Kernel open_edges_kernel(std::string_view name) {
  return {"mesh/open_edges.cl", name, Unit::item, {}, 64};
}

}  // namespace

std::optional<std::vector<DirectedEdge>> find_open_edges(Call& call, MeshState& mesh,
                                                         std::uint32_t mask,
                                                         std::size_t (*most)(std::size_t slivers)) {
  // About 12 edges to a bucket, as far as an eighth of the memory goes.
  const std::uint64_t edges = 3 * std::uint64_t{mesh.facts().triangle_count};
  const std::uint64_t memory = std::min(call.available() / 8, call.device().largest_buffer);
  const auto bucket_count =
      static_cast<std::uint32_t>(std::min({edges / 12, memory / 4, std::uint64_t{1} << 24}) + 1);
  std::vector<std::uint32_t> tallies(bucket_count + 1);
  const Buffer buckets = call.allocate(tallies.size() * 4);
  call.fill(buckets, tallies.size(), 0);
  {
    const ProgressScope scope(call.advance(), 0.5);
    mesh.for_each_view(call, mask, [&](const MeshView& view) {
      view.launch(call, open_edges_kernel("tally_edges"), view.triangle_count(),
                  {bucket_count, buckets});
    });
  }
  call.read(buckets, 0, tallies.data(), tallies.size() * 4);
  const std::size_t allowed = most(tallies.back());
  tallies.pop_back();
  const std::uint64_t suspects = tallies.size() - std::ranges::count(tallies, 0U);
  if (suspects > allowed) return std::nullopt;

  const Scalar real = mesh.real_scalar();
  const std::uint64_t edge_bytes = 6 * scalar_size(real);
  const auto room = static_cast<std::uint32_t>(
      std::min({edges, memory / edge_bytes, std::uint64_t{1} << 18}) + 1);
  const Buffer ends = call.allocate(room * edge_bytes);
  const Buffer count = call.allocate(4);
  call.fill(count, 1, 0);
  mesh.for_each_view(call, mask, [&](const MeshView& view) {
    view.launch(call, open_edges_kernel("list_suspect_edges"), view.triangle_count(),
                {bucket_count, buckets, room, count, ends});
  });
  const auto listed = call.read<std::uint32_t>(count);
  if (listed > room) return std::nullopt;
  std::vector<Double3> points(2 * std::size_t{listed});
  convert_on_host(call, {Access::view(ends, real, points.size(), 3)}, points);
  std::vector<DirectedEdge> found = without_partners(points);
  if (found.size() > allowed) return std::nullopt;
  return found;
}

}  // namespace kerf::detail
