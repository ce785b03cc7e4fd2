#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "vectors.hpp"

namespace kerf::cli {

/// Tells a body with small holes from a patch of a larger surface. Over a closed surface the
/// normals sum to zero, and the products of position and normal to its volume times the identity.
class Enclosure {
 public:
  explicit Enclosure(const Double3& middle) : middle_(middle) {}

  void add(const Corners& corners) {
    const Double3 normal = 0.5 * cross(corners.b - corners.a, corners.c - corners.a);
    const Double3 place = corners.centre() - middle_;
    area_ += length(normal);
    normals_ = normals_ + normal;
    for (std::size_t k = 0; k < 3; ++k) moments_[k] = moments_[k] + place[k] * normal;
  }

  [[nodiscard]] double volume() const {
    return (moments_[0][0] + moments_[1][1] + moments_[2][2]) / 3;
  }

  /// True for a cube that lacks one triangle, and false for one that lacks a face.
  [[nodiscard]] bool is_nearly_closed() const {
    for (std::size_t k = 0; k < 3; ++k) {
      Double3 error = moments_[k];
      error[k] -= volume();
      if (!(length(error) < 0.3 * std::abs(volume()))) return false;
    }
    return length(normals_) < 0.15 * area_;
  }

 private:
  Double3 middle_;
  double area_ = 0;
  Double3 normals_{};
  std::array<Double3, 3> moments_{};
};

}  // namespace kerf::cli
