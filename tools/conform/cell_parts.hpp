#pragma once

// Parts that are made of unit cells, whose undercuts and mass follow from the cells alone.

#include <functional>
#include <vector>

#include "kerf/mass.hpp"
#include "kerf/pose.hpp"

namespace kerf::conform {

/// A rotation that takes z to (2, 3, 6) / 7, after a stretch of each axis and before a shift.
Pose slanted_pose(const Double3& stretch = {1, 1, 1}, const Double3& shift = {});

class CellPart {
 public:
  using Cell = std::array<int, 3>;

  /// The cells from 0 to `side` - 1 along each axis for which `filled` holds.
  CellPart(int side, const std::function<bool(const Cell&)>& filled);

  /// Two of three cells.
  static CellPart random(int side, std::uint64_t seed);

  /// Two triangles for each face between a filled cell and an empty one.
  [[nodiscard]] std::vector<Double3> soup(const Pose& pose = identity_pose) const;

  /// For each triangle, with a pull along the cells' z: 1 if the empty cell beside it has filled
  /// ones both over and under it; and 1, 0 or -1 as it faces.
  [[nodiscard]] const std::vector<std::uint8_t>& undercuts() const { return undercuts_; }
  [[nodiscard]] const std::vector<int>& facings() const { return facings_; }

  /// Of a copy at each pose, by Gauss quadrature over the cells.
  [[nodiscard]] MassProperties mass(const std::vector<Pose>& poses) const;

 private:
  void add_face(Cell cell, std::size_t axis, int way, bool hidden);

  std::vector<Cell> cells_;
  std::vector<Double3> soup_;
  std::vector<std::uint8_t> undercuts_;
  std::vector<int> facings_;
};

}  // namespace kerf::conform
