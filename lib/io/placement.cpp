#include "io/placement.hpp"

#include <cmath>

namespace kerf::detail {
namespace {

double placement_cofactor(const Placement& m, std::size_t row, std::size_t column) {
  const auto& next = m[(row + 1) % 3];
  const auto& last = m[(row + 2) % 3];
  const std::size_t a = (column + 1) % 3;
  const std::size_t b = (column + 2) % 3;
  return next[a] * last[b] - next[b] * last[a];
}

}  // namespace

Placement composed(const Placement& outer, const Placement& inner) {
  Placement both{};
  for (std::size_t row = 0; row < 3; ++row) {
    both[row][3] = outer[row][3];
    for (std::size_t column = 0; column < 4; ++column) {
      for (std::size_t k = 0; k < 3; ++k) both[row][column] += outer[row][k] * inner[k][column];
    }
  }
  return both;
}

Double3 placed(const Placement& placement, const Double3& point) {
  const auto& [x, y, z] = placement;
  return {placed_along(x, point), placed_along(y, point), placed_along(z, point)};
}

double volume_factor(const Placement& placement) {
  double determinant = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    determinant += placement[0][k] * placement_cofactor(placement, 0, k);
  }
  return determinant;
}

bool suits_an_instance(const Placement& placement) {
  const double determinant = volume_factor(placement);
  if (determinant == 0) return false;
  Placement inverse{};
  for (std::size_t i = 0; i < 9; ++i) {
    inverse[i / 3][i % 3] = placement_cofactor(placement, i % 3, i / 3) / determinant;
  }
  const auto size_of_row = [](const Placement::value_type& row) {
    return std::abs(row[0]) + std::abs(row[1]) + std::abs(row[2]);
  };
  // The inverse of a flat matrix is rounding noise of any size, which only the product shows.
  const Placement product = composed(placement, inverse);
  for (std::size_t i = 0; i < 3; ++i) {
    double condition = 0;
    for (std::size_t k = 0; k < 3; ++k) {
      condition += std::abs(placement[i][k]) * size_of_row(inverse[k]);
      if (!(std::abs(product[i][k] - unmoved[i][k]) < 0x1p-10)) return false;
    }
    if (!(condition <= 0x1p23 && size_of_row(placement[i]) <= 0x1p58 &&
          size_of_row(inverse[i]) <= 0x1p58 && std::abs(placement[i][3]) <= 0x1p100)) {
      return false;
    }
  }
  return true;
}

}  // namespace kerf::detail
