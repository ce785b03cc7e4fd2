#include "conform/checks.hpp"
#include "conform/plain_neighbors.hpp"
#include "conform/scenes.hpp"
#include "kerf/point_set.hpp"

namespace kerf::conform {
namespace {

constexpr NeighborFields both_distances{.distance = true, .squared_distance = true};

// By turns: anywhere, on a coarse lattice with its ties and copies, and in a tiny cluster.
template <class Point>
std::vector<Point> hard_points(std::size_t count, std::uint64_t seed) {
  Dice dice(seed);
  std::vector<Point> points(count);
  for (std::size_t i = 0; i < count; ++i) {
    for (float& x : points[i]) {
      x = i % 3 == 0   ? dice.real(-1, 1)
          : i % 3 == 1 ? static_cast<float>(dice.whole(-3, 3)) / 4
                       : dice.real(0, 0x1p-20F);
    }
    if (i % 101 == 9) points[i][1] = i % 2 == 0 ? NAN : endless;
  }
  return points;
}

Table neighbor_table(std::vector<Row> rows = {}) {
  return {"neighbors", "query", {"point", "squared_distance", "distance"}, std::move(rows)};
}

std::vector<Row> neighbor_rows(const NeighborLists& lists) {
  const auto point = lists.neighbors.point.to_vector();
  const auto square = lists.neighbors.squared_distance.to_vector();
  const auto distance = lists.neighbors.distance.to_vector();
  std::vector<Row> records(point.size());
  for (std::size_t i = 0; i < point.size(); ++i) {
    records[i] = {static_cast<double>(point[i]), square.at(i), distance.at(i)};
  }
  return cut_into_lists(records, lists.offsets.to_vector());
}

void expect_neighbors(Trial& trial, const std::string& label, std::vector<Row> rows,
                      const std::function<PlainLists()>& plain) {
  trial.expect(label, {neighbor_table(std::move(rows))}, [&] {
    Table table = neighbor_table();
    for (const auto& list : plain()) {
      table.rows.emplace_back();
      table.slack.emplace_back();
      for (const auto& [square, point] : list) {
        const double distance = std::sqrt(square);
        append(table.rows.back(), {static_cast<double>(point), square, distance});
        append(table.slack.back(), {0, 0, trial.loose() ? distance * 0x1p-21 : 0});
      }
    }
    return Answer{table};
  });
}

// With no `queries`, the set's own points.
template <class Point>
void expect_nearest(Trial& trial, const std::string& label, const PointSet& set,
                    const std::vector<Point>& points, const std::vector<Point>* queries,
                    std::size_t k, float radius = endless) {
  const NeighborLists lists = set.nearest(queries != nullptr ? Queries(*queries) : Queries(itself),
                                          k, {.radius = radius, .fields = both_distances});
  expect_neighbors(trial, label + ", k " + std::to_string(k), neighbor_rows(lists),
                   [&] { return plain_neighbors(points, queries, k, {radius}); });
}

// Each power of two up to 32 is a program of its own, and they are divided between the 2D and 3D
// checks.
template <class Point>
void neighbors_nearest(Trial& trial) {
  const auto points = hard_points<Point>(trial.sized(701, 37), 1);
  const auto queries = hard_points<Point>(trial.sized(131, 5), 2);
  const PointSet set(trial.context(), points);
  trial.expect_count("non_finite_points", set.non_finite_points(), trial.sized(7, 1));
  for (const std::size_t k : set.dimensions() == 2 ? std::array{1, 7, 16} : std::array{5, 32, 33}) {
    if (k < 8 || trial.sized(true, false)) {
      expect_nearest<Point>(trial, "own points", set, points, nullptr, k);
    }
    expect_nearest(trial, "separate queries", set, points, &queries, k, 0.5F);
  }
}

template <class Point>
void search_radii(Trial& trial) {
  const auto points = hard_points<Point>(trial.sized(1009, 41), 3);
  const auto queries = hard_points<Point>(trial.sized(257, 5), 4);
  std::vector<float> radii(queries.size());
  for (std::size_t i = 0; i < radii.size(); ++i) {
    radii[i] = std::array{0.25F, 0.0F, 0x1p-21F, 0.6F, endless}.at(i % 5);
  }
  const PointSet set(trial.context(), points);
  const Array<float> on_device(trial.context(), Memory::device, radii);
  const auto plain = [&] { return plain_neighbors(points, &queries, any_k, radii); };
  expect_neighbors(trial, "within", neighbor_rows(set.within(queries, on_device, {both_distances})),
                   plain);
  trial.expect("within", {column_table("count_within", "query", set.count_within(queries, radii))},
               [&] {
                 std::vector<std::size_t> counts;
                 for (const auto& list : plain()) counts.push_back(list.size());
                 return Answer{column_table("count_within", "query", counts)};
               });
}

void neighbors_radius(Trial& trial) {
  search_radii<Float2>(trial);
  search_radii<Float3>(trial);
}

void neighbors_counts(Trial& trial) {
  const std::vector<std::size_t> standard = {0, 1, 2, 7, 8, 9, 31, 33, 64, 65, 255, 257};
  for (const std::size_t count : trial.sized(standard, {0, 1, 9})) {
    const auto points = hard_points<Float3>(count, 5);
    expect_nearest<Float3>(trial, std::to_string(count) + " points",
                           PointSet(trial.context(), points), points, nullptr, 8);
  }
}

// Enough for the sort and the scan to take their longest routes, in groups of 32.
void neighbors_large(Trial& trial) {
  const auto points = hard_points<Float3>(trial.sized(40'009, 211), 6);
  const auto queries = hard_points<Float3>(trial.sized(211, 3), 7);
  expect_nearest(trial, "a large set", PointSet(trial.context(), points), points, &queries, 8);
}

void neighbors_batches(Trial& trial) {
  const auto points = hard_points<Float3>(trial.sized(601, 11), 8);
  const PointSet set(trial.context(), points);
  NeighborLists lists(trial.context(), Memory::device);
  std::vector<Row> rows;
  const auto take = [&](std::size_t first, const NeighborLists& batch) {
    rows.resize(first);
    append(rows, neighbor_rows(batch));
  };
  const std::uint64_t batch_size = trial.sized(5003, 29);
  set.within_in_batches(itself, 0.5, lists, take, {both_distances, batch_size});
  expect_neighbors(trial, "within_in_batches", rows,
                   [&] { return plain_neighbors<Float3>(points, nullptr, any_k, {0.5F}); });
  set.nearest_in_batches(itself, 6, lists, take, {endless, both_distances, batch_size / 5});
  expect_neighbors(trial, "nearest_in_batches", rows,
                   [&] { return plain_neighbors<Float3>(points, nullptr, 6); });
}

void neighbors_updates(Trial& trial) {
  const std::size_t count = trial.sized(503, 13);
  PointSet set(trial.context(), moved_far_away(hard_points<Float3>(count, 9)), {far_away});
  const std::vector<Float3> points = snapped(hard_points<Float3>(count, 10), 22);
  set.update_points(moved_far_away(points));
  expect_nearest<Float3>(trial, "moved, far away", set, points, nullptr, 7);
}

// A survey with a row of zeros, and a point that has a no-data height. Neither is asked about.
void neighbors_strays(Trial& trial) {
  Dice dice(11);
  std::vector<Float3> points(trial.sized(503, 13));
  for (Float3& point : points) point = dice.point(1);
  points = snapped(points, 20);
  const std::vector<Double3> survey = moved_far_away(points);
  std::vector<Double3> all = survey;
  append(all, {{0, 0, 0}, {far_away[0], far_away[1], -9999}});
  const PointSet set(trial.context(), all);
  expect_neighbors(trial, "a survey",
                   neighbor_rows(set.nearest(survey, 7, {.fields = both_distances})),
                   [&] { return plain_neighbors<Float3>(points, &points, 7); });
}

// On a full square lattice, the Z-order interleaves the bits of x and y.
void neighbors_z_order(Trial& trial) {
  std::vector<std::uint32_t> order(trial.sized(1024, 16));
  std::vector<Float2> points(order.size());
  for (std::size_t place = 0; place < order.size(); ++place) {
    order[place] = static_cast<std::uint32_t>(place * 37 % order.size());
    for (std::size_t bit = 0; bit < 10; ++bit) {
      points[order[place]].at(bit % 2) += static_cast<float>((place >> bit & 1) << bit / 2);
    }
  }
  const PointSet set(trial.context(), points);
  trial.expect("a lattice", {column_table("z_order", "place", set.z_order())},
               [&] { return Answer{column_table("z_order", "place", order)}; });
  const NeighborLists lists = set.nearest(itself_in_z_order, 6, {.fields = both_distances});
  expect_neighbors(trial, "in Z-order", neighbor_rows(lists), [&] {
    const PlainLists by_number = plain_neighbors<Float2>(points, nullptr, 6);
    PlainLists along;
    for (const std::uint32_t number : order) along.push_back(by_number[number]);
    return along;
  });
}

}  // namespace

std::vector<Check> neighbor_checks() {
  return {{"neighbors/2d", neighbors_nearest<Float2>},
          {"neighbors/3d", neighbors_nearest<Float3>, little_memory},
          {"neighbors/radius", neighbors_radius, little_memory},
          {"neighbors/counts", neighbors_counts, other_groups},
          {"neighbors/large", neighbors_large, other_groups},
          {"neighbors/batches", neighbors_batches, little_memory},
          {"neighbors/updates", neighbors_updates},
          {"neighbors/strays", neighbors_strays},
          {"neighbors/z-order", neighbors_z_order}};
}

}  // namespace kerf::conform
