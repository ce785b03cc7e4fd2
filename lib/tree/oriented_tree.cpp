#include "tree/oriented_tree.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace kerf::detail {
namespace {

// As in cl/tree/oriented_tree.cl.
struct Gain {
  float aligned_area;
  float oriented_area;
  float leaf_ratios;
  float oriented_volume;
};

// An oriented node is larger, and takes longer to test. The ratio of areas speaks for rays from
// afar, and the mean ratio at the leaves for queries that start on small parts.
bool is_worthwhile(const Gain& gain, std::uint32_t count) {
  return gain.oriented_area < 0.6F * gain.aligned_area ||
         gain.leaf_ratios < 0.65F * static_cast<float>(count);
}

}  // namespace

float overlap_of_a_level(const BuildStatus& status, std::uint32_t count) {
  const auto triangles = static_cast<float>(count);
  return status.overlap / (triangles * std::log2(triangles) / 2);
}

// Where triangles are compact, the nodes have 2.5 times the area of the triangles' boxes or more,
// and a node's children 1.1 to 1.4 times its own. Tilted slivers give 0.7, and 1.8 to 3.4. Those
// that lie far apart show only in their count, which a refit leaves as it was.
bool fits_badly(const BuildStatus& status, std::uint32_t count) {
  return count >= fewest_oriented_triangles &&
         (status.decay < 1.5F || overlap_of_a_level(status, count) > 1.7F ||
          status.slivers > count / 5);
}

OrientedFit fit_oriented(Call& call, const Tree& tree, const Buffer& triangles,
                         const Buffer& vertices, std::uint32_t count, bool always) {
  const std::vector<std::uint32_t>& sizes = tree.level_sizes();
  std::uint32_t first = std::accumulate(sizes.begin(), sizes.end(), 0U);
  Buffer oriented = call.allocate(first * oriented_node_bytes);
  const Buffer gains = call.allocate(first * sizeof(Gain));
  for (std::size_t level = sizes.size(); level-- > 0;) {
    first -= sizes[level];
    call.launch({"tree/oriented_tree.cl", "fit_oriented", Unit::item, {}, 64}, sizes[level],
                {first, tree.nodes(), oriented, gains, triangles, vertices});
  }
  const auto gain = call.read<Gain>(gains);
  return {always || is_worthwhile(gain, count) ? std::move(oriented) : Buffer(), gain.oriented_area,
          gain.oriented_volume};
}

}  // namespace kerf::detail
