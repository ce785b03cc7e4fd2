#include "thickness/cone.hpp"

#include <cmath>
#include <numbers>

#include "runtime/fail.hpp"

namespace kerf::detail {

// By its series, since std::cos differs between hosts.
double cone_versine(double degrees) {
  if (!(degrees >= 0 && degrees < 90)) {
    refuse("the cone's angle must be at least 0 and below 90 degrees, not {}", degrees);
  }
  const double radians = degrees * std::numbers::pi / 180;
  double sum = 0;
  for (int n = 24; n > 0; n -= 2) sum = radians * radians / (n * (n - 1)) * (1 - sum);
  return sum;
}

// A Fibonacci lattice, with equal steps in z and the golden angle between neighbours.
std::vector<Float3> cone_directions(const ThicknessOptions& options) {
  constexpr std::uint32_t most_cone_rays = 1024;
  const double rim = cone_versine(options.cone_angle);
  if (options.rays < 1 || options.rays > most_cone_rays) {
    refuse("a cone needs 1 to {} rays, not {}", most_cone_rays, options.rays);
  }
  constexpr Double2 golden = {-0.7373688780783197, 0.6754902942615238};
  std::vector<Float3> directions = {{0, 0, 1}};
  Double2 turn = {1, 0};
  for (std::uint32_t k = 1; k < options.rays && options.cone_angle > 0; ++k) {
    const double drop = rim * k / (options.rays - 1);
    const double radius = std::sqrt(drop * (2 - drop));
    directions.push_back({static_cast<float>(radius * turn[0]),
                          static_cast<float>(radius * turn[1]), static_cast<float>(1 - drop)});
    turn = {turn[0] * golden[0] - turn[1] * golden[1], turn[0] * golden[1] + turn[1] * golden[0]};
  }
  return directions;
}

}  // namespace kerf::detail
