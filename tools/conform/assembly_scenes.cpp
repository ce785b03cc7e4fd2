#include "conform/assembly_scenes.hpp"

namespace kerf::conform {
namespace {

Double3 random_point(Dice& dice, double size) {
  const auto [x, y, z] = dice.point(1);
  return {size * x, size * y, size * z};
}

void scatter_parts(HostAssembly& scene, std::size_t count, double size, const Double3& centre) {
  Dice dice(31);
  for (std::size_t i = 0; i < count; ++i) {
    const auto part = static_cast<std::uint32_t>(i % scene.parts.size());
    const auto [x, y, z] = scene.parts[part][0];
    const Pose about_own_corner = nested(pose_of_kind(i, dice), shift_by({-x, -y, -z}));
    const Pose place = nested(shift_by(centre), shift_by(random_point(dice, size)));
    scene.instances.push_back({part, nested(place, about_own_corner)});
  }
}

}  // namespace

Assembly HostAssembly::build(const Context& context) const {
  Assembly assembly(context);
  for (const Soup& part : parts) assembly.add_part(part);
  for (const Placing& placing : instances) {
    const std::uint32_t number = assembly.add(placing.part, placing.pose);
    if (placing.hidden) assembly.hide(number);
  }
  return assembly;
}

std::vector<Double3> HostAssembly::corners_of(std::size_t instance) const {
  const Placing& placing = instances[instance];
  std::vector<Double3> corners;
  if (placing.hidden) return corners;
  for (const auto& [x, y, z] : parts[placing.part])
    corners.push_back(posed(placing.pose, {x, y, z}));
  return corners;
}

Double3 posed(const Pose& pose, const Double3& point) {
  Double3 moved{};
  for (std::size_t k = 0; k < 3; ++k) {
    moved[k] = pose[k][0] * point[0] + pose[k][1] * point[1] + pose[k][2] * point[2] + pose[k][3];
  }
  return moved;
}

Pose nested(const Pose& outer, const Pose& inner) {
  Pose both{};
  for (std::size_t row = 0; row < 3; ++row) {
    both[row][3] = outer[row][3];
    for (std::size_t column = 0; column < 4; ++column) {
      for (std::size_t k = 0; k < 3; ++k) both[row][column] += outer[row][k] * inner[k][column];
    }
  }
  return both;
}

Pose shift_by(const Double3& shift) {
  return {{{1, 0, 0, shift[0]}, {0, 1, 0, shift[1]}, {0, 0, 1, shift[2]}}};
}

Pose scale_by(const Double3& factors) {
  return {{{factors[0], 0, 0, 0}, {0, factors[1], 0, 0}, {0, 0, factors[2], 0}}};
}

// From a random quaternion.
Pose random_turn(Dice& dice) {
  const auto [x, y, z] = random_point(dice, 1);
  const double w = dice.real(-1, 1);
  const double s = 2 / (w * w + x * x + y * y + z * z);
  return {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), 0},
           {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), 0},
           {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), 0}}};
}

Pose pose_of_kind(std::size_t kind, Dice& dice) {
  const Pose turn = random_turn(dice);
  switch (kind % 5) {
    case 1:
      return nested(turn, scale_by({1, -1, 1}));
    case 2:
      return nested(turn, scale_by({0.3, 0.3, 0.3}));
    case 3:
      return nested(turn, scale_by({0.2, 1, -2.5}));
    case 4:
      return nested(nested(random_turn(dice), scale_by({2, 0.5, 1})), turn);
    default:
      return turn;
  }
}

HostAssembly heap_of_balls(int n, std::size_t count, const Double3& centre) {
  const Soup ball = workloads::soup(lumpy_ball(n));
  HostAssembly scene{{ball, hollow_ball(n), placed(ball, 1, {1000, -2000, 0})}};
  scatter_parts(scene, count, 1 + std::sqrt(static_cast<double>(count)) / 2, centre);
  return scene;
}

HostAssembly heap_of_rods(int n, std::size_t count, const Double3& centre) {
  HostAssembly scene{{long_rod(1, 60), workloads::soup(lumpy_ball(n)), long_rod(12, 80)}};
  scatter_parts(scene, count, 2 + std::sqrt(static_cast<double>(count)), centre);
  return scene;
}

std::vector<Double3> points_near(const HostAssembly& scene, std::size_t count, double spread) {
  Dice dice(32);
  std::vector<Double3> points;
  while (points.size() < count) {
    const HostAssembly::Placing& placing = scene.instances[dice.below(scene.instances.size())];
    const Soup& part = scene.parts[placing.part];
    const Float3* corners = &part[dice.below(part.size() / 3) * 3];
    const float u = dice.real(0, 1);
    const auto [x, y, z] = on_triangle(corners, u, dice.real(0, 1 - u));
    points.push_back(posed(nested(shift_by(random_point(dice, spread)), placing.pose), {x, y, z}));
  }
  return points;
}

std::vector<DoubleRay> rays_through(const HostAssembly& scene, std::size_t count) {
  Dice dice(33);
  std::vector<DoubleRay> rays;
  for (const Double3& point : points_near(scene, count, 0.3)) {
    const std::size_t kind = rays.size() % 8;
    const double distance = kind == 0 ? 5000 : kind < 4 ? 20 : 2;
    const Double3 way = random_point(dice, 1.1);
    DoubleRay& ray = rays.emplace_back(DoubleRay{point, way});
    for (std::size_t k = 0; k < 3; ++k) ray.origin[k] -= distance * way[k];
    if (kind == 1 || kind == 4) ray.t_min = distance - dice.real(0, 4);
    if (kind == 1 || kind == 5) ray.t_max = distance + dice.real(0, 2);
  }
  return rays;
}

}  // namespace kerf::conform
