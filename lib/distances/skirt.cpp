#include "distances/skirt.hpp"

#include <algorithm>

namespace kerf::detail {
namespace {

// Each point pays for every open edge, and beyond this many the tree of solid angles is quicker.
// That tree is slow beside slivers. The choice shows in the answers, so it is the same on every
// device.
std::size_t most_open_edges(std::size_t slivers) {
  return std::min<std::size_t>(32 + slivers / 16, 2048);
}

}  // namespace

const std::vector<DirectedEdge>* few_open_edges(Call& call, MeshState& mesh, std::uint32_t mask) {
  Solidity& kept = mesh.solidity(mask);
  if (!kept.open_edges_sought) {
    const ProgressScope scope(call.advance(), mesh.scratch_memory() == Memory::host ? 0.6 : 0.05);
    kept.open_edges = find_open_edges(call, mesh, mask, most_open_edges);
    kept.open_edges_sought = true;
  }
  return kept.open_edges ? &*kept.open_edges : nullptr;
}

// The skirt of a mesh that is out of core goes with its first piece.
Buffer upload_open_edges(Call& call, const MeshView& view, const std::vector<DirectedEdge>& edges) {
  if (view.first_triangle != 0 || edges.empty()) return {};
  const View ends(edges.data(), Scalar::float64, 2 * edges.size(), 3, sizeof(Double3));
  Buffer buffer = call.allocate(ends.size() * 3 * scalar_size(view.real_scalar()));
  upload(call, {ends, view.real_scalar()}, buffer);
  return buffer;
}

}  // namespace kerf::detail
