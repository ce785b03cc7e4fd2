// The volume's integrals are sums over the tetrahedra that join each face to one apex.
// The apex is the centroid of the area, so that little cancels however far the part is from zero.

#include "mass/part_mass.hpp"

#include <algorithm>
#include <utility>

#include "runtime/default_floats.hpp"
#include "solids/shells.hpp"

namespace kerf {
namespace detail {
namespace {

Double3 mass_corner(const std::array<double, 9>& t, std::size_t k, const Double3& from) {
  return minus3({t[3 * k], t[3 * k + 1], t[3 * k + 2]}, from);
}

// Adds `factor` v v^T.
void add_outer(Matrix3& sum, double factor, const Double3& v) {
  for (std::size_t j = 0; j < 3; ++j) sum[j] = plus3(sum[j], scaled3(v[j], v), factor);
}

// Adds the inertia tensor of a body whose integral of x x^T is `spread`.
void add_inertia(Matrix3& inertia, const Matrix3& spread) {
  for (std::size_t j = 0; j < 3; ++j) {
    const std::size_t k = (j + 1) % 3;
    const std::size_t l = (j + 2) % 3;
    inertia[j][j] += spread[k][k] + spread[l][l];
    inertia[k][l] = inertia[l][k] -= spread[l][k];
  }
}

}  // namespace

PartMass::PartMass(std::span<std::array<double, 9>> corners, const SolidFaces& faces,
                   const Double3& origin)
    : corners_(corners), origin_(origin), solid_(faces.solid) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    const int sign = faces.once.empty() ? 1 : faces.once[i];
    std::array<double, 9>& t = corners_[i];
    if (sign == 0 || std::isnan(t[0]) || area_vector(t) == Double3{}) continue;
    if (sign < 0) std::swap_ranges(&t[3], &t[6], &t[6]);
    if (count++ != i) corners_[count - 1] = t;
  }
  corners_ = corners_.first(count);
  solid_ = solid_ || count == 0;
  if (count != 0) sum_surface();
  if (count != 0) sum_volume();
}

void PartMass::sum_surface() {
  const Double3 first = mass_corner(corners_[0], 0, {});
  Double3 moment{};
  for (const std::array<double, 9>& t : corners_) {
    const Double3 normal = area_vector(t);
    const double size = length3(normal);
    if (size == 0) continue;
    area_ += size / 2;
    add_outer(normals_, 0.5 / size, normal);
    for (std::size_t k = 0; k < 3; ++k) moment = plus3(moment, mass_corner(t, k, first), size);
  }
  centroid_ = area_ == 0 ? first : plus3(first, moment, 1 / (6 * area_));
}

void PartMass::sum_volume() {
  double volume = 0;  // These three are 6, 24 and 120 times the integrals.
  Double3 moment{};
  Matrix3 spread{};
  double terms = 0;
  for (const std::array<double, 9>& t : corners_) {
    const Double3 normal = area_vector(t);
    const Matrix3 arms{mass_corner(t, 0, centroid_), mass_corner(t, 1, centroid_),
                       mass_corner(t, 2, centroid_)};
    const Double3 sum = plus3(plus3(arms[0], arms[1]), arms[2]);
    const double weight = dot3(arms[0], normal);
    volume += weight;
    terms += sum_of_sizes3(arms[0]) * sum_of_sizes3(normal);
    moment = plus3(moment, sum, weight);
    for (const Double3& v : {arms[0], arms[1], arms[2], sum}) add_outer(spread, weight, v);
  }
  // What is left of a sheet's volume is rounding.
  if (std::abs(volume) <= 0x1p-46 * terms) return;
  const Double3 shift = scaled3(1 / (4 * volume), moment);
  volume_ = std::abs(volume) / 6;
  centroid_ = plus3(centroid_, shift);
  for (std::size_t j = 0; j < 3; ++j) {
    for (std::size_t k = 0; k < 3; ++k) spread_[j][k] = spread[j][k] / std::copysign(120.0, volume);
  }
  add_outer(spread_, -volume_, shift);
}

double PartMass::area_at(const Pose& pose) const {
  // A normal goes by the pose's cofactors. These are its images of the three axes.
  Matrix3 images{};
  double square = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    images[k] = cross3(pose_column(pose, (k + 1) % 3), pose_column(pose, (k + 2) % 3));
    square += dot3(images[k], images[k]);
  }
  square /= 3;
  double change = 0;
  double uneven = 0;
  for (std::size_t j = 0; j < 3; ++j) {
    for (std::size_t k = 0; k < 3; ++k) {
      const double strain = dot3(images[j], images[k]) / square - (j == k ? 1 : 0);
      change += strain * normals_[j][k] / 2;
      uneven += std::abs(strain);
    }
  }
  // For a rotation that a file has rounded, the first order in the strain is right to 2^-35.
  if (uneven < 0x1p-16) return std::sqrt(square) * (area_ + change);
  double area = 0;
  for (const std::array<double, 9>& t : corners_) {
    const auto [x, y, z] = area_vector(t);
    area += length3(plus3(plus3(scaled3(x, images[0]), images[1], y), images[2], z)) / 2;
  }
  return area;
}

MassProperties PartMass::placed(const Pose& pose) const {
  const double growth =
      std::abs(dot3(pose_column(pose, 0), cross3(pose_column(pose, 1), pose_column(pose, 2))));
  MassProperties mass{.area = area_at(pose),
                      .volume = growth * volume_,
                      .centroid = plus3(pose_point(pose, origin_), pose_vector(pose, centroid_)),
                      .solid = solid_};
  const Matrix3 half{pose_vector(pose, spread_[0]), pose_vector(pose, spread_[1]),
                     pose_vector(pose, spread_[2])};
  Matrix3 spread{};
  for (std::size_t j = 0; j < 3; ++j) {
    spread[j] = scaled3(growth, pose_vector(pose, {half[0][j], half[1][j], half[2][j]}));
  }
  add_inertia(mass.inertia, spread);
  return mass;
}

MassProperties PartMass::at(std::span<const Pose> poses) const {
  MassProperties sum;
  for (const Pose& pose : poses) sum = sum + placed(pose);
  return sum;
}

}  // namespace detail

MassProperties operator+(const MassProperties& one, const MassProperties& other) {
  const detail::DefaultFloats floats;
  MassProperties sum{.area = one.area + other.area,
                     .volume = one.volume + other.volume,
                     .solid = one.solid && other.solid};
  if (sum.area == 0 && sum.volume == 0) return sum;
  const double share = sum.volume > 0 ? other.volume / sum.volume : other.area / sum.area;
  const Double3 apart = detail::minus3(other.centroid, one.centroid);
  sum.centroid = share > 0.5 ? detail::plus3(other.centroid, apart, share - 1)
                             : detail::plus3(one.centroid, apart, share);
  for (std::size_t j = 0; j < 3; ++j)
    sum.inertia[j] = detail::plus3(one.inertia[j], other.inertia[j]);
  // The parallel axis theorem, with the reduced mass.
  detail::Matrix3 spread{};
  detail::add_outer(spread, one.volume * share, apart);
  detail::add_inertia(sum.inertia, spread);
  return sum;
}

}  // namespace kerf
