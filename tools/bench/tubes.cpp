#include "bench/tubes.hpp"

#include <cmath>
#include <cstdint>
#include <numbers>

#include "bench/parallel.hpp"
#include "bench/workloads.hpp"

namespace kerf::workloads {
namespace {

constexpr double full_circle = 2 * std::numbers::pi;

Double3 rack_point(std::uint64_t seed, std::size_t i) {
  return {70 * u(seed, i, 0), 70 * u(seed, i, 1), 30 * u(seed, i, 2)};
}

Ray turned_ray(const Turn& turn, const Double3& from, const Double3& to) {
  return {turn.rounded(from), turn.rounded({to[0] - from[0], to[1] - from[1], to[2] - from[2]})};
}

}  // namespace

Turn::Turn(double about_x, double about_z)
    : cosines_{std::cos(about_x), std::cos(about_z)},
      sines_{std::sin(about_x), std::sin(about_z)} {}

Double3 Turn::operator()(const Double3& point) const {
  const auto [x, y, z] = point;
  const double across = cosines_[0] * y - sines_[0] * z;
  return {cosines_[1] * x - sines_[1] * across, sines_[1] * x + cosines_[1] * across,
          sines_[0] * y + cosines_[0] * z};
}

Float3 Turn::rounded(const Double3& point) const {
  const auto [x, y, z] = (*this)(point);
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

std::vector<Float3> Turn::rounded(const std::vector<Double3>& points) const {
  return generate(points.size(), [&](std::size_t i) { return rounded(points[i]); });
}

std::vector<Double3> tube(double radius, double length, std::size_t sides) {
  const auto at = [&](std::size_t k, double z) {
    const double angle = full_circle * static_cast<double>(k % sides) / static_cast<double>(sides);
    return Double3{radius * std::cos(angle), radius * std::sin(angle), z};
  };
  std::vector<Double3> soup;
  for (std::size_t k = 0; k < sides; ++k) {
    soup.insert(soup.end(), {at(k, 0), at(k + 1, 0), at(k + 1, length)});
    soup.insert(soup.end(), {at(k, 0), at(k + 1, length), at(k, length)});
  }
  for (std::size_t k = 1; k + 1 < sides; ++k) {
    soup.insert(soup.end(), {at(0, 0), at(k + 1, 0), at(k, 0)});
    soup.insert(soup.end(), {at(0, length), at(k, length), at(k + 1, length)});
  }
  return soup;
}

RackTube::RackTube(std::size_t i, bool jumbled)
    : radius(0.03 + 0.17 * u(7, i, 0)),
      length(2 + 28 * u(7, i, 1)),
      start{60 * u(7, i, 2), 60 * u(7, i, 3), 20 * u(7, i, 4)},
      axis_steps(i % 3),
      turn(jumbled ? Turn(std::acos(2 * u(7, i, 5) - 1), full_circle * u(7, i, 6)) : Turn(0, 0)) {}

Double3 RackTube::turned(Double3 point) const {
  for (std::size_t k = 0; k < axis_steps; ++k) point = {point[2], point[0], point[1]};
  return turn(point);
}

std::vector<Double3> pipes(std::size_t count, bool jumbled) {
  std::vector<Double3> soup;
  for (std::size_t i = 0; i < count; ++i) {
    const RackTube pipe(i, jumbled);
    for (const Double3& upright : tube(pipe.radius, pipe.length, 48)) {
      const auto [x, y, z] = pipe.turned(upright);
      soup.push_back({x + pipe.start[0], y + pipe.start[1], z + pipe.start[2]});
    }
  }
  return soup;
}

std::vector<Ray> pipe_rays(std::size_t count, const Turn& turn) {
  return generate(
      count, [&](std::size_t i) { return turned_ray(turn, rack_point(8, i), rack_point(9, i)); });
}

std::vector<Float3> pipe_points(std::size_t count, const Turn& turn) {
  return generate(count, [&](std::size_t i) { return turn.rounded(rack_point(10, i)); });
}

std::vector<Ray> shaft_rays(std::size_t count, const Turn& turn) {
  return generate(count, [&](std::size_t i) {
    const double angle = full_circle * u(11, i, 0);
    return turned_ray(turn, {60 * std::cos(angle), 60 * std::sin(angle), 400 * u(11, i, 1)},
                      {24 * u(11, i, 2) - 12, 24 * u(11, i, 3) - 12, 400 * u(11, i, 4)});
  });
}

std::vector<Float3> shaft_points(std::size_t count, const Turn& turn) {
  return generate(count, [&](std::size_t i) {
    return turn.rounded({60 * u(12, i, 0) - 30, 60 * u(12, i, 1) - 30, 400 * u(12, i, 2)});
  });
}

}  // namespace kerf::workloads
