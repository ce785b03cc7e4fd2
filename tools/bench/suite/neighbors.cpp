// Nearest neighbours and radius searches of a point set on itself.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "bench/point_scenes.hpp"
#include "kerf/point_set.hpp"

namespace kerf::bench {
namespace {

// The squared distance and number of each other point within `radius`.
template <class Point>
std::vector<std::pair<float, std::uint32_t>> others_within(const std::vector<Point>& points,
                                                           std::size_t own, float radius) {
  std::vector<std::pair<float, std::uint32_t>> others;
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    float square = 0;
    for (std::size_t k = 0; k < points[i].size(); ++k) {
      const float step = points[i][k] - points[own][k];
      square = std::fma(step, step, square);
    }
    if (i != own && square <= radius * radius) others.emplace_back(square, i);
  }
  return others;
}

// Whether the list of point `own`, which is list `row` of `lists`, is what a plain loop finds.
template <class Point>
bool is_plain_answer(const std::vector<Point>& points, std::size_t own, std::size_t k, float radius,
                     const NeighborLists& lists, std::size_t row) {
  auto others = others_within(points, own, radius);
  const auto end = others.begin() + static_cast<std::ptrdiff_t>(std::min(k, others.size()));
  std::partial_sort(others.begin(), end, others.end());
  std::vector<std::uint64_t> range(2);
  copy(View(lists.offsets).slice(row, 2), range);
  std::vector<std::uint32_t> found(range[1] - range[0]);
  copy(View(lists.neighbors.point).slice(range[0], found.size()), found);
  return std::equal(others.begin(), end, found.begin(), found.end(),
                    [](const auto& other, std::uint32_t point) { return other.second == point; });
}

// Times building and searching, and returns the mean distance to the last neighbour.
template <class Point>
double time_nearest(Bench& bench, Row& row, const std::vector<Point>& points, std::size_t k,
                    OwnPoints order = itself) {
  const Array<Point> on_device(bench.context(), Memory::device, points);
  NeighborLists lists(bench.context(), Memory::device);
  row.time([&] { PointSet(bench.context(), on_device).nearest(order, k, lists); });
  const Array<std::uint32_t> z_order = PointSet(bench.context(), on_device).z_order();
  for (const std::size_t query : {points.size() / 3, points.size() - 1}) {
    const std::size_t own = order == itself ? query : z_order[query];
    row.expect(is_plain_answer(points, own, k, INFINITY, lists, query), "samples as a plain loop");
  }
  return mean_last_distance(lists.neighbors.distance.to_vector(), std::min(k, points.size() - 1));
}

void time_separate(Bench& bench, Row& row, const std::vector<Float2>& points) {
  const Array<Float2> on_device(bench.context(), Memory::device, points);
  NeighborLists lists(bench.context(), Memory::device);
  row.time([&] {
    PointSet(bench.context(), on_device).nearest(on_device, neighbors_wanted + 1, lists);
  });
  row.answer("mean last",
             mean_last_distance(lists.neighbors.distance.to_vector(), neighbors_wanted + 1),
             4.6381852e-4, 1e-11);
}

// More than 2^32 pairs at the listed size, in a context of their own with a memory limit.
void time_many_pairs(Bench& bench, Row& row, const std::vector<Float2>& points) {
  constexpr float radius = 0.038F;
  constexpr std::uint64_t limit = 1U << 30;
  const Context context(
      {.device = std::to_string(bench.context().device().index), .memory_limit = limit});
  const PointSet set(context, points);
  NeighborLists lists(context, Memory::device);
  std::uint64_t pairs = 0;
  std::size_t batches = 0;
  row.time([&] {
    pairs = batches = 0;
    set.within_in_batches(itself, radius, lists, [&](std::size_t, const NeighborLists& batch) {
      pairs += batch.neighbors.size();
      ++batches;
    });
  });
  row.answer("pairs", static_cast<double>(pairs));
  row.answer("batches", static_cast<double>(batches));
  row.answer("peak MiB", static_cast<double>(context.usage().peak_bytes_held >> 20));
  row.expect(
      is_plain_answer(points, points.size() - 1, points.size(), radius, lists, lists.size() - 1),
      "the last list as a plain loop");
  const Array<std::uint32_t> counts = set.count_within(itself, radius);
  row.expect(pairs == std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}),
             "as many as counted");
  if (bench.scale().listed()) row.expect(pairs > std::uint64_t{1} << 32, "over 2^32 pairs");
}

}  // namespace

void neighbors(Bench& bench) {
  const std::size_t count = scene_points(bench.scale());
  const std::size_t million = bench.scale().count(1'000'000);
  const auto nearest_row = [&](const std::string& name, std::size_t k, const auto& generate) {
    bench.row(name, [&](Row& row) {
      row.answer("mean last", time_nearest(bench, row, generate(million), k));
    });
  };

  for_each_point_scene([&](const std::string& name, const auto& generate, double listed) {
    bench.row(name, [&](Row& row) {
      row.answer("mean last", time_nearest(bench, row, generate(count), neighbors_wanted), listed,
                 3e-8 * listed);
    });
  });
  bench.row("z-order", [&](Row& row) {
    const double mean = time_nearest(bench, row, workloads::uniform_points_2d(count),
                                     neighbors_wanted, itself_in_z_order);
    row.answer("mean last", mean, 4.6381852e-4, 1e-11);
  });
  bench.row("separate",
            [&](Row& row) { time_separate(bench, row, workloads::uniform_points_2d(count)); });

  bench.row("memory", [&](Row& row) {
    double most = 0;
    for_each_point_scene([&](const std::string& name, const auto& generate, double /*listed*/) {
      const PointSet set(bench.context(), generate(count));
      const double bytes = static_cast<double>(set.device_bytes()) / static_cast<double>(count);
      row.answer(name, bytes);
      most = std::max(most, bytes);
    });
    row.figure(most, "bytes/point");
    if (bench.scale().listed()) row.expect(most <= 40, "at most 40 bytes");
  });

  nearest_row("million", neighbors_wanted, workloads::uniform_points_3d);
  nearest_row("copies", neighbors_wanted, [](std::size_t n) {
    return std::vector<Float3>(n, {1, 2, 3});
  });
  nearest_row("outlier", neighbors_wanted, [](std::size_t n) {
    std::vector<Float3> points = workloads::uniform_points_3d(n);
    points.back() = {1e9F, 1e9F, 1e9F};
    return points;
  });
  nearest_row("k-32", 32, workloads::uniform_points_3d);
  nearest_row("k-1024", 1024, [](std::size_t n) { return workloads::uniform_points_3d(n / 8); });
  bench.row("many-pairs",
            [&](Row& row) { time_many_pairs(bench, row, workloads::uniform_points_2d(million)); });
}

}  // namespace kerf::bench
