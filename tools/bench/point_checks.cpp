#include "bench/point_checks.hpp"

#include <algorithm>
#include <cmath>

namespace kerf::bench {

std::vector<std::uint8_t> inside_by_rays(const Mesh& mesh, const std::vector<Float3>& points) {
  std::vector<Ray> rays;
  rays.reserve(points.size());
  for (const Float3& point : points) rays.push_back({point, {0.3F, 0.2F, -1}});
  const HitLists lists = mesh.all_hits(rays, {.fields = {false, false, true, false}});
  std::vector<std::uint8_t> inside(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    int sides = 0;
    for (const Hit& hit : lists[i]) sides += hit.side;
    inside[i] = sides != 0 ? 1 : 0;
  }
  return inside;
}

void check_inside(Row& row, const std::vector<std::uint8_t>& found,
                  const std::vector<std::uint8_t>& expected, double share_allowed) {
  double differing = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) differing += found.at(i) != expected[i] ? 1 : 0;
  row.answer("inside", static_cast<double>(std::count(found.begin(), found.end(), 1)));
  row.expect(differing <= share_allowed * static_cast<double>(expected.size()),
             "the points that rays find inside");
}

std::vector<double> time_distances(Bench& bench, Row& row, const Mesh& mesh, View points,
                                   bool with_sign) {
  ClosestPoints closest(bench.context(), Memory::device);
  row.time([&] {
    mesh.closest_points(points, closest, {.with_sign = with_sign, .fields = {.point = false}});
  });
  return closest.distance.to_vector();
}

double mean_distance(const std::vector<double>& distances) {
  double sum = 0;
  for (const double distance : distances) sum += std::abs(distance);
  return sum / static_cast<double>(distances.size());
}

std::vector<std::uint8_t> time_inside(Bench& bench, Row& row, const Mesh& mesh, View points) {
  Array<std::uint8_t> inside(bench.context(), Memory::device);
  row.time([&] { mesh.inside(points, inside); });
  return inside.to_vector();
}

}  // namespace kerf::bench
