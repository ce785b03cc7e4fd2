// Finds neighbours among points in the plane.

#include <cstdio>
#include <kerf/kerf.hpp>
#include <vector>

int main() try {
  const std::vector<kerf::Float2> points{{0, 0}, {3, 4}, {0, 1}, {10, 10}};
  const std::vector<kerf::Float2> probes{{9, 9}};

  const kerf::Context context;
  const kerf::PointSet cloud(context, points);

  const kerf::NeighborLists near = cloud.nearest(probes, 2);
  for (const kerf::Neighbor neighbor : near[0]) {
    std::printf("point %u is %g from the probe\n", neighbor.point, neighbor.distance);
  }

  // This form holds one batch at a time, however large the answer is.
  std::size_t pairs = 0;
  kerf::NeighborLists lists;
  cloud.within_in_batches(kerf::itself, 5, lists, [&](std::size_t first, const auto& batch) {
    for (std::size_t i = 0; i < batch.size(); ++i) {
      std::printf("point %zu has %zu within 5\n", first + i, batch[i].size());
    }
    pairs += batch.neighbors.size();
  });
  return near[0][0].point == 3 && near[0][1].point == 1 && pairs == 6 ? 0 : 1;
} catch (const kerf::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
