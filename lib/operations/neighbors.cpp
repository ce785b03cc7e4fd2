#include "operations/scenes.hpp"

namespace kerf::detail {
namespace {

Scene nearest_scene(const Context& context, std::size_t size) {
  const auto points = random_items<3>(context, size / 4);
  const auto lists = kept<NeighborLists>(context, Memory::device);
  return {[=] { PointSet(context, *points).nearest(itself, 7, *lists); },
          [=] { return take_digest(lists->neighbors.point, lists->neighbors.distance); }};
}

// Each power of two from 4 to 32 neighbours has a program, and longer lists share one.
template <class Point>
void search_for_every_k(const Context& context) {
  std::vector<Point> points(34);
  for (std::size_t i = 0; i < points.size(); ++i) points[i][0] = static_cast<float>(i);
  const PointSet set(context, points);
  const std::vector<Point> query(1);
  for (const std::size_t k : {4, 8, 16, 32, 33}) (void)set.nearest(query, k);
}

void nearest_variants(const Context& context) {
  search_for_every_k<Float2>(context);
  search_for_every_k<Float3>(context);
}

const Registration nearest_entry({.name = "nearest",
                                  .rank = 30,
                                  .make_scene = nearest_scene,
                                  .standard_digest = "2b035cec237fb0d3",
                                  .small_digest = "48124723d871b239",
                                  .run_every_variant = nearest_variants});

}  // namespace
}  // namespace kerf::detail
