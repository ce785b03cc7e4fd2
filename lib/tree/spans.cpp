#include "tree/spans.hpp"

namespace kerf::detail {

// Such slivers fit their own boxes well, but leave the nodes' both empty and overlapping. Small
// parts that lie far apart give only the first, and real parts neither.
bool has_crossing_slivers(const BuildStatus& status, std::uint32_t count) {
  return count >= 1024 && status.decay > 8 && overlap_of_a_level(status, count) > 1.45F;
}

void sort_by_spans(Call& call, SpatialOrder& order, const Tree& tree, const Buffer& triangles,
                   const Buffer& vertices) {
  const Buffer coarse = call.allocate(std::uint64_t{order.count()} * 4);
  const Buffer fine = call.allocate(std::uint64_t{order.count()} * 4);
  call.launch({"tree/spans.cl", "code_spans"}, order.count(),
              {triangles, vertices, tree.nodes(), order.order(), coarse, fine});
  order.lead_with(call, fine);
  order.lead_with(call, coarse);
}

// Area alone would miss the harm to a stack of boards, whose boxes only get thicker.
bool is_better(const OrientedFit& sorted, const OrientedFit& first) {
  return sorted.area < first.area && sorted.volume <= 1.1F * first.volume;
}

}  // namespace kerf::detail
