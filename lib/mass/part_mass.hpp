#pragma once

#include <span>

#include "assembly/affine.hpp"
#include "kerf/mass.hpp"
#include "mesh/mesh_state.hpp"

namespace kerf::detail {

/// The integrals over one part, which are summed in double and in the triangles' order.
class PartMass {
 public:
  /// `corners` are measured from `origin`, and are as in ShellTriangles. They outlive this,
  /// which changes them.
  PartMass(std::span<std::array<double, 9>> corners, const SolidFaces& faces,
           const Double3& origin);

  /// The sum of a copy at each pose.
  [[nodiscard]] MassProperties at(std::span<const Pose> poses) const;

 private:
  void sum_surface();
  void sum_volume();
  [[nodiscard]] double area_at(const Pose& pose) const;
  [[nodiscard]] MassProperties placed(const Pose& pose) const;

  std::span<std::array<double, 9>> corners_;  // Of the faces, each once and wound outwards.
  Double3 origin_;
  bool solid_;
  double area_ = 0;
  Matrix3 normals_{};  // The integral of n n^T over the surface, for its unit normal n.
  double volume_ = 0;
  Double3 centroid_{};
  Matrix3 spread_{};  // The integral of x x^T over the volume, about the centroid.
};

}  // namespace kerf::detail
