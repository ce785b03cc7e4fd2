#include "bench/plant.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bench/parallel.hpp"
#include "bench/turned_parts.hpp"

namespace kerf::workloads {
namespace {

// The pose of an affine map, from what it does to the axes and where it puts zero.
template <class Linear>
Pose pose_from(const Linear& linear, const Double3& shift) {
  const std::array<Double3, 4> columns{linear(Double3{1, 0, 0}), linear(Double3{0, 1, 0}),
                                       linear(Double3{0, 0, 1}), shift};
  Pose pose{};
  for (std::size_t k = 0; k < 12; ++k) pose[k / 4][k % 4] = columns[k % 4][k / 4];
  return pose;
}

Double3 hall_point(std::uint64_t seed, std::size_t i, std::size_t k, double size) {
  return {100 * size * u(seed, i, k), 100 * size * u(seed, i, k + 1),
          25 * size * u(seed, i, k + 2)};
}

Float3 in_floats(const Double3& p) {
  return {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
}

IndexedMesh with_own_corners(std::vector<Float3> soup) {
  IndexedMesh part{std::move(soup)};
  for (std::uint32_t i = 0; i < part.vertices.size(); i += 3)
    part.triangles.push_back({i, i + 1, i + 2});
  return part;
}

}  // namespace

Pose turned_pose(const Turn& turn, const Double3& shift) { return pose_from(turn, shift); }

Plant plant(std::size_t count, double detail, double size) {
  const auto cells = [&](double listed) {
    return std::max<std::size_t>(std::llround(listed * detail), 4);
  };
  Plant made;
  for (int p = 0; p < 20; ++p) made.parts.push_back(torus(cells(100 + 20 * p), cells(50)));
  made.part_of = generate(count, [](std::size_t i) { return static_cast<std::uint32_t>(i % 20); });
  made.poses = generate(count, [&](std::size_t i) {
    const Turn turn(2 * std::numbers::pi * u(20, i, 0), 2 * std::numbers::pi * u(20, i, 1));
    return pose_from(turn, hall_point(20, i, 3, size));
  });
  return made;
}

std::vector<Ray> plant_rays(std::size_t count, double size) {
  return generate(count, [&](std::size_t i) {
    const Double3 from = hall_point(21, i, 0, size);
    const Double3 to = hall_point(22, i, 0, size);
    return Ray{in_floats(from), in_floats({to[0] - from[0], to[1] - from[1], to[2] - from[2]})};
  });
}

std::vector<Float3> plant_points(std::size_t count) {
  return generate(count, [](std::size_t i) { return in_floats(hall_point(23, i, 0, 1)); });
}

Plant pipe_rack(std::size_t count, const Turn& turn, bool jumbled) {
  const IndexedMesh part = with_own_corners(Turn(0, 0).rounded(tube(1, 1, 48)));
  return {{part}, std::vector<std::uint32_t>(count), generate(count, [&](std::size_t i) {
            const RackTube own(i, jumbled);
            const auto linear = [&](const Double3& p) {
              return turn(own.turned({own.radius * p[0], own.radius * p[1], own.length * p[2]}));
            };
            return pose_from(linear, turn(own.start));
          })};
}

Plant fits(std::size_t count, double radius, const Turn& drawn) {
  constexpr std::size_t shafts = 8;
  Plant made;
  made.parts.push_back(with_own_corners(drawn.rounded(bush(10, 20, -20, 20, circle(bore_sides)))));
  for (std::size_t p = 0; p < shafts; ++p) {
    made.parts.push_back(with_own_corners(
        drawn.rounded(bush(0, radius, -100, 100, circle(80 + 7 * p, u(24, p, 0))))));
  }
  for (std::size_t i = 0; i < count; ++i) {
    const Turn turn(2 * std::numbers::pi * u(25, i, 0), 2 * std::numbers::pi * u(25, i, 1));
    const auto at = [](std::size_t cell) { return 210 * static_cast<double>(cell); };
    const Pose pose = pose_from(turn, {at(i % 10), at(i / 10 % 10), at(i / 100)});
    made.part_of.insert(made.part_of.end(), {0, static_cast<std::uint32_t>(1 + i % shafts)});
    made.poses.insert(made.poses.end(), {pose, pose});
  }
  return made;
}

}  // namespace kerf::workloads
