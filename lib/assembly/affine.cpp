#include "assembly/affine.hpp"

#include <algorithm>

namespace kerf::detail {

namespace {

// Each component is right to two roundings, however much cancels (Kahan's method).
Double3 fine_cross3(const Double3& a, const Double3& b) {
  Double3 product{};
  for (std::size_t k = 0; k < 3; ++k) {
    const std::size_t i = (k + 1) % 3;
    const std::size_t j = (k + 2) % 3;
    const double taken = a[j] * b[i];
    product[k] = std::fma(a[i], b[j], -taken) - std::fma(a[j], b[i], -taken);
  }
  return product;
}

// The inverse times the determinant. Where the columns are nearly parallel, plain products would
// leave little but their rounding.
Matrix3 adjugate_of(const Pose& pose, double& determinant) {
  const Double3 x = pose_column(pose, 0);
  const Double3 y = pose_column(pose, 1);
  const Double3 z = pose_column(pose, 2);
  const bool cancels = std::abs(dot3(x, cross3(y, z))) <
                       0x1p-8 * sum_of_sizes3(x) * sum_of_sizes3(y) * sum_of_sizes3(z);
  const Matrix3 adjugate = cancels
                               ? Matrix3{fine_cross3(y, z), fine_cross3(z, x), fine_cross3(x, y)}
                               : Matrix3{cross3(y, z), cross3(z, x), cross3(x, y)};
  determinant = dot3(x, adjugate[0]);
  return adjugate;
}

}  // namespace

Matrix3 linear_inverse(const Pose& pose) {
  double determinant = 0;
  Matrix3 inverse = adjugate_of(pose, determinant);
  for (Double3& row : inverse) {
    for (double& number : row) number /= determinant;
  }
  return inverse;
}

Pose inverse_of(const Pose& pose) {
  const Matrix3 rows = linear_inverse(pose);
  Pose inverse{};
  for (std::size_t k = 0; k < 3; ++k) {
    inverse[k] = {rows[k][0], rows[k][1], rows[k][2], -dot3(rows[k], pose_column(pose, 3))};
  }
  return inverse;
}

Pose stretch_of(const Pose& pose) {
  Pose stretch{};
  Matrix3 units{};
  for (std::size_t k = 0; k < 3; ++k) {
    Double3 column = pose_column(pose, k);
    for (std::size_t j = 0; j < k; ++j) {
      stretch[j][k] = dot3(units[j], column);
      column = plus3(column, units[j], -stretch[j][k]);
    }
    stretch[k][k] = length3(column);
    units[k] = scaled3(1 / stretch[k][k], column);
  }
  return stretch;
}

bool stretches_nothing(const Pose& stretch) {
  for (std::size_t k = 0; k < 3; ++k) {
    const Double3 change = plus3(pose_column(stretch, k), pose_column(identity_pose, k), -1);
    if (sum_of_sizes3(change) > 0x1p-21) return false;
  }
  return true;
}

const char* pose_fault(const Pose& pose) {
  // Within these, no step of a kernel leaves the range of floats for a part of any usual size.
  constexpr double largest_scale = 0x1p60;
  constexpr double largest_shift = 0x1p100;
  // Beyond this, a point that is taken into the part's frame keeps less than a float's precision.
  constexpr double worst_condition = 0x1p24;

  double scale = 0;
  for (const auto& row : pose) {
    if (!std::ranges::all_of(row, [](double x) { return std::isfinite(x); }))
      return "is not finite";
    if (std::abs(row[3]) > largest_shift) return "shifts by more than 2^100";
    scale = std::max({scale, std::abs(row[0]), std::abs(row[1]), std::abs(row[2])});
  }
  if (scale > largest_scale) return "scales by more than 2^60";
  double determinant = 0;
  const Matrix3 adjugate = adjugate_of(pose, determinant);
  const double volume = std::abs(determinant);
  const Double3 sums{sum_of_sizes3(adjugate[0]), sum_of_sizes3(adjugate[1]),
                     sum_of_sizes3(adjugate[2])};
  for (const auto& row : pose) {
    if (volume == 0 || dot3(sizes3({row[0], row[1], row[2]}), sums) > worst_condition * volume) {
      return "is not invertible, or too nearly so";
    }
  }
  for (const Double3& row : adjugate) {
    if (std::ranges::max(sizes3(row)) > largest_scale * volume) return "scales by less than 2^-60";
  }
  return nullptr;
}

}  // namespace kerf::detail
