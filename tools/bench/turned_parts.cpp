#include "bench/turned_parts.hpp"

#include <cmath>
#include <numbers>

namespace kerf::workloads {

std::vector<Double2> circle(std::size_t sides, double start) {
  std::vector<Double2> corners(sides);
  for (std::size_t k = 0; k < sides; ++k) {
    const double angle =
        start + 2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(sides);
    corners[k] = {std::cos(angle), std::sin(angle)};
  }
  return corners;
}

double deflection(std::size_t sides) {
  return 1 - std::cos(std::numbers::pi / static_cast<double>(sides));
}

std::vector<Double3> revolved(const std::vector<Double2>& outline,
                              const std::vector<Double2>& round) {
  const auto at = [&](const Double2& point, std::size_t k) {
    const auto [x, y] = round[k % round.size()];
    return point[0] == 0 ? Double3{0, 0, point[1]} : Double3{point[0] * x, point[0] * y, point[1]};
  };
  std::vector<Double3> soup;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Double2& from = outline[i];
    const Double2& to = outline[(i + 1) % outline.size()];
    for (std::size_t k = 0; k < round.size(); ++k) {
      if (from[0] != 0) soup.insert(soup.end(), {at(from, k), at(from, k + 1), at(to, k + 1)});
      if (to[0] != 0) soup.insert(soup.end(), {at(from, k), at(to, k + 1), at(to, k)});
    }
  }
  return soup;
}

std::vector<Double3> bush(double bore, double radius, double bottom, double top,
                          const std::vector<Double2>& round) {
  return revolved({{bore, bottom}, {radius, bottom}, {radius, top}, {bore, top}}, round);
}

}  // namespace kerf::workloads
