// The other nodes that a TriangleTree derives from its own, and keeps as spare memory.

#include <algorithm>
#include <utility>

#include "runtime/retry.hpp"
#include "tree/triangle_tree.hpp"
#include "tree/wide_builder.hpp"

namespace kerf::detail {

void TriangleTree::forget_derived_nodes() {
  wide_ = {};
  *for_distances_ = {};
  searches_ = 0;
}

void TriangleTree::keep_oriented(Call& call, Buffer nodes) {
  forget_derived_nodes();
  oriented_bytes_ = nodes.size();
  oriented_ = keep_as_spare(call, std::move(nodes));
}

void TriangleTree::restore_oriented(Call& call) {
  const bool freed = oriented_->size() < oriented_bytes_;
  if (!freed || call.available() < oriented_bytes_ / 2 * 3) return;
  oriented_ = keep_as_spare(call, fit_boxes(call, tree_, arrays_.triangles).nodes);
}

Buffer TriangleTree::try_oriented(Call& call, bool always) const {
  return fit_oriented(call, tree_, arrays_.triangles, arrays_.vertices, triangle_count_, always)
      .nodes;
}

const Buffer* TriangleTree::nodes_for_distances(Call& call, std::uint64_t searches) const {
  if (*oriented_ || triangle_count_ < fewest_oriented_triangles) return nullptr;
  if (searches_ && !call.cuts_in() &&
      (*searches_ += searches) >= triangle_count_ / 2 + (1U << 16) &&
      node_count() * oriented_node_bytes <=
          std::min(call.available() / 4, call.device().largest_buffer)) {
    for_distances_ = keep_as_spare(call, try_oriented(call, /*always=*/true));
    searches_.reset();
  }
  return *for_distances_ ? for_distances_.get() : nullptr;
}

const Buffer& TriangleTree::wide(Call& call, std::uint64_t rays) const {
  return wide_.for_rays(call, rays, triangle_count_, [&] {
    if (keeps_doubles_ || triangle_count_ == 0) return Buffer();
    const bool oriented = static_cast<bool>(*oriented_);
    std::vector<std::uint32_t> words(node_count() * (oriented ? oriented_node_bytes : node_bytes) /
                                     4);
    call.read(oriented ? *oriented_ : nodes(), 0, words.data(), words.size() * 4);
    WideBuilder builder(call.choices().wide_lanes, 1);
    builder.add(0, {words, oriented});
    return builder.finish(call, arrays_.triangles, arrays_.vertices);
  });
}

}  // namespace kerf::detail
