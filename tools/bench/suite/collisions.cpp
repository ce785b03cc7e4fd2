// One mesh against another, and against itself.

#include "kerf/collisions.hpp"

#include <algorithm>
#include <cmath>

#include "bench/collision_scenes.hpp"
#include "bench/ray_checks.hpp"
#include "bench/ray_scenes.hpp"
#include "bench/turned_parts.hpp"

namespace kerf::bench {
namespace {

using HostPairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

HostPairs checked_pairs(Row& row, const TrianglePairs& found) {
  const std::vector<std::uint32_t> a = found.a.to_vector();
  const std::vector<std::uint32_t> b = found.b.to_vector();
  HostPairs pairs(a.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {a[i], b.at(i)};
  row.expect(std::ranges::adjacent_find(pairs, std::greater_equal()) == pairs.end(),
             "each pair once, in order");
  return pairs;
}

Mesh built(const Context& context, const workloads::IndexedMesh& mesh) {
  return {context, mesh.vertices, mesh.triangles};
}

Double3 in_world(const Pose& pose, const Float3& p) {
  Double3 moved{};
  for (std::size_t k = 0; k < 3; ++k)
    moved[k] = pose[k][0] * p[0] + pose[k][1] * p[1] + pose[k][2] * p[2] + pose[k][3];
  return moved;
}

workloads::IndexedMesh moved_to(const Pose& pose, workloads::IndexedMesh mesh) {
  for (Float3& p : mesh.vertices) p = workloads::Turn(0, 0).rounded(in_world(pose, p));
  return mesh;
}

// The listed number is for a pose in double, and rounding may change a few pairs.
void answer_crossing(Row& row, const TrianglePairs& found) {
  const HostPairs pairs = checked_pairs(row, found);
  row.answer("pairs", static_cast<double>(pairs.size()), 29'496, 6);
  row.expect(!pairs.empty(), "some pairs");
}

double time_clearance(Row& row, const Mesh& a, const Mesh& b, const Pose& pose_b) {
  Clearance nearest;
  row.time([&] { nearest = clearance(a, identity_pose, b, pose_b); });
  const Double3& p = nearest.point_a;
  const Double3& q = nearest.point_b;
  row.expect(std::abs(std::hypot(p[0] - q[0], p[1] - q[1], p[2] - q[2]) - nearest.distance) < 1e-4,
             "two points that far apart");
  return nearest.distance;
}

// Two shafts of radius 10, drawn tilted, whose axes pass 20.5 apart at this angle.
void time_shaft_clearance(Bench& bench, Row& row, double angle) {
  const std::size_t sides = bench.scale().side(2048);
  const workloads::Turn tilt(0.9, 0.6);
  std::vector<Double3> soup = workloads::tube(10, 400, sides);
  const Mesh a(bench.context(), tilt.rounded(soup));
  for (Double3& p : soup) {
    const auto [x, y, z] = workloads::Turn(angle, 0)({p[0], p[1], p[2] - 200});
    p = {x + 20.5, y, z + 200};
  }
  const double distance =
      time_clearance(row, a, {bench.context(), tilt.rounded(soup)}, identity_pose);
  row.answer("distance", distance, 0.5, 1e-4);
  row.expect(std::abs(distance - 0.5) <= 1e-4 + 10 * workloads::deflection(sides),
             "the gap of the true cylinders, up to faceting");
}

}  // namespace

void crossing(Bench& bench) {
  Lazy<workloads::IndexedMesh> torus([&] { return scatter_mesh(bench.scale()); });
  Lazy<Mesh> mesh([&] { return built(bench.context(), *torus); });
  const Pose pose = crossing_pose();

  bench.row("pairs", [&](Row& row) {
    TrianglePairs found(bench.context(), Memory::device);
    const Mesh& both = *mesh;
    row.time([&] { intersections(both, identity_pose, both, pose, found); });
    answer_crossing(row, found);
  });

  bench.row("build-and-pairs", [&](Row& row) {
    const DeviceMesh input(bench.context(), *torus);
    TrianglePairs found(bench.context(), Memory::device);
    row.time([&] {
      const Mesh both(bench.context(), input.vertices, input.triangles);
      intersections(both, identity_pose, both, pose, found);
    });
    answer_crossing(row, found);
  });

  bench.row("any", [&](Row& row) {
    const Mesh& both = *mesh;
    bool met = true;
    row.time([&] { met = intersects(both, identity_pose, both, pose) && met; });
    row.expect(met && !intersects(both, identity_pose, both, apart_pose()),
               "a pair here, and none when they are apart");
  });
}

void self(Bench& bench) {
  Lazy<workloads::IndexedMesh> torus([&] { return scatter_mesh(bench.scale()); });
  const auto time_pairs = [&](Row& row, const Mesh& mesh) {
    TrianglePairs found(bench.context(), Memory::device);
    row.time([&] { self_intersections(mesh, found); });
    return checked_pairs(row, found);
  };

  bench.row("union", [&](Row& row) {
    const workloads::IndexedMesh other = moved_to(crossing_pose(), *torus);
    workloads::IndexedMesh both = *torus;
    const auto first = static_cast<std::uint32_t>(both.vertices.size());
    both.vertices.insert(both.vertices.end(), other.vertices.begin(), other.vertices.end());
    for (const auto& [a, b, c] : other.triangles)
      both.triangles.push_back({first + a, first + b, first + c});
    const HostPairs pairs = time_pairs(row, built(bench.context(), both));
    row.answer("pairs", static_cast<double>(pairs.size()), 29'496);

    HostPairs between =
        checked_pairs(row, intersections(built(bench.context(), *torus), identity_pose,
                                         built(bench.context(), other), identity_pose));
    for (auto& pair : between) pair.second += static_cast<std::uint32_t>(other.triangles.size());
    row.expect(!pairs.empty() && pairs == between, "the pairs between the two tori");
  });

  bench.row("sound", [&](Row& row) {
    row.expect(time_pairs(row, built(bench.context(), *torus)).empty(), "no pair");
  });

  bench.row("turned-pipes", [&](Row& row) {
    const std::size_t count = bench.scale().count(3000);
    const Mesh rack(bench.context(), workloads::Turn(0, 0.6).rounded(workloads::pipes(count)));
    const HostPairs pairs = time_pairs(row, rack);
    const std::size_t each = rack.triangle_count() / count;
    row.answer("pairs", static_cast<double>(pairs.size()));
    row.expect(std::ranges::all_of(
                   pairs, [&](const auto& pair) { return pair.first / each < pair.second / each; }),
               "no pair within a pipe");
  });
}

void clearances(Bench& bench) {
  Lazy<Mesh> mesh([&] { return built(bench.context(), scatter_mesh(bench.scale())); });
  bench.row("apart", [&](Row& row) {
    row.answer("distance", time_clearance(row, *mesh, *mesh, apart_pose()), 0.4768189, 5e-7);
  });
  bench.row("linked", [&](Row& row) {
    row.answer("distance", time_clearance(row, *mesh, *mesh, linked_pose()), 0.2296237, 3e-7);
  });
  bench.row("crossed-shafts", [&](Row& row) { time_shaft_clearance(bench, row, 1); });
  bench.row("parallel-shafts", [&](Row& row) { time_shaft_clearance(bench, row, 0); });
}

}  // namespace kerf::bench
