// nanoflann's rows. Each has the name of the row of kerf's that does the same work.

#include "bench/nanoflann_tree.hpp"
#include "bench/peers/peers.hpp"
#include "bench/peers/threads.hpp"
#include "bench/point_scenes.hpp"

namespace kerf::bench {
namespace {

// A point finds itself or a copy first, so it asks for one more and drops that.
template <class Point>
void time_nanoflann(Row& row, const std::vector<Point>& points) {
  constexpr std::size_t k = neighbors_wanted;
  std::vector<std::uint32_t> numbers(points.size() * k);
  std::vector<float> distances(points.size() * k);
  row.time([&] {
    const NanoflannTree<Point> tree(points);
    for_each_block(points.size(), 4096, [&](std::size_t first, std::size_t end) {
      std::array<std::uint32_t, k + 1> found{};
      std::array<float, k + 1> squares{};
      for (std::size_t i = first; i < end; ++i) {
        tree.index().knnSearch(points[i].data(), k + 1, found.data(), squares.data());
        for (std::size_t j = 0; j < k; ++j) {
          numbers[i * k + j] = found[j + 1];
          distances[i * k + j] = std::sqrt(squares[j + 1]);
        }
      }
    });
  });
  row.answer("mean last", mean_last_distance(distances, k));
}

void nanoflann_neighbors(Bench& bench) {
  for_each_point_scene([&](const std::string& name, const auto& generate, double /*listed*/) {
    bench.row(name, [&](Row& row) { time_nanoflann(row, generate(scene_points(bench.scale()))); });
  });
}

}  // namespace

std::vector<Workload> nanoflann_workloads() {
  return {{"neighbors", nanoflann_neighbors, "nanoflann"}};
}

}  // namespace kerf::bench
