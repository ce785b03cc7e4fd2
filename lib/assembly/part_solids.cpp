#include "assembly/part_solids.hpp"

#include <utility>

#include "distances/moments.hpp"
#include "distances/skirt.hpp"
#include "solids/solid.hpp"

namespace kerf::detail {

PartSolids::Examined PartSolids::examine(Call& call, const Part& part, MeshState& mesh) {
  constexpr std::uint32_t every_triangle = 0xFFFFFFFF;
  Examined result;
  Solid& solid = result.solid;
  for (std::size_t k = 0; k < 3; ++k) {
    solid.low[k] = static_cast<float>(part.bounds.low[k]);
    solid.high[k] = static_cast<float>(part.bounds.high[k]);
  }
  const Solidity& found = examine_solid(call, mesh, every_triangle);
  const std::vector<DirectedEdge>* edges =
      found.solid ? nullptr : few_open_edges(call, mesh, every_triangle);
  mesh.for_each_view(call, every_triangle, [&](const MeshView& view) {
    if (found.needs_turns) {
      result.range = derived_.store(call, *view.turns, view.triangle_count());
      solid.turns = result.range.place();
    } else if (edges != nullptr) {
      result.range = derived_.store(call, upload_open_edges(call, view, *edges),
                                    edges->size() * 2 * sizeof(Float3));
      solid.edges = result.range.place();
      solid.edge_count = static_cast<std::uint32_t>(edges->size());
    } else if (!found.solid) {
      result.range = derived_.store(call, sum_moments(call, view),
                                    view.tree.node_count() * moment_numbers * sizeof(float));
      solid.moments = result.range.place();
    }
  });
  call.finish();
  return result;
}

void PartSolids::prepare(Call& call, const PartStore& parts) {
  if (in_table_ == parts.numbers()) return;
  const ProgressScope whole(call.advance(), 0.3);
  while (examined_.size() < parts.numbers()) {
    const auto number = static_cast<std::uint32_t>(examined_.size());
    const ProgressScope scope(call.advance(), 1 / static_cast<double>(parts.numbers() - number));
    const Part* part = parts.find(number);
    Examined result;
    if (part != nullptr && part->can_be_found()) {
      parts.as_mesh(call, number, [&](MeshState& mesh) { result = examine(call, *part, mesh); });
    }
    if (examined_.emplace_back(std::move(result)).solid.moments != miss) ++with_moments_;
  }
  std::vector<Solid> solids;
  solids.reserve(examined_.size());
  for (const Examined& one : examined_) solids.push_back(one.solid);
  table_ = call.allocate(solids.size() * sizeof(Solid));
  call.write(table_, 0, solids.data(), solids.size() * sizeof(Solid));
  in_table_ = solids.size();
}

void PartSolids::forget(std::uint32_t part) {
  if (part >= examined_.size()) return;
  if (examined_[part].solid.moments != miss) --with_moments_;
  examined_[part] = {};
}

}  // namespace kerf::detail
