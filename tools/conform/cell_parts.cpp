#include "conform/cell_parts.hpp"

#include <set>

#include "conform/assembly_scenes.hpp"

namespace kerf::conform {
namespace {

// Of a triangle that is half of a cell's face.
double half_face_area(const Pose& pose, const Double3* corners) {
  std::size_t axis = 0;
  while (corners[0][axis] != corners[1][axis] || corners[0][axis] != corners[2][axis]) ++axis;
  std::array<double, 3> products{};
  for (const auto& row : pose) {
    const double u = row[(axis + 1) % 3];
    const double v = row[(axis + 2) % 3];
    products = {products[0] + u * u, products[1] + v * v, products[2] + u * v};
  }
  return std::sqrt(products[0] * products[1] - products[2] * products[2]) / 2;
}

}  // namespace

Pose slanted_pose(const Double3& stretch, const Double3& shift) {
  Pose pose{{{3, 6, 2, 0}, {-6, 2, 3, 0}, {2, -3, 6, 0}}};
  for (std::size_t j = 0; j < 3; ++j) {
    for (std::size_t k = 0; k < 3; ++k) pose[j][k] *= stretch[k] / 7;
    pose[j][3] = shift[j];
  }
  return pose;
}

CellPart::CellPart(int side, const std::function<bool(const Cell&)>& filled) {
  for (int i = 0; i < side * side * side; ++i) {
    const Cell cell{i % side, i / side % side, i / side / side};
    if (filled(cell)) cells_.push_back(cell);
  }
  const std::set<Cell> all(cells_.begin(), cells_.end());
  for (const Cell& cell : cells_) {
    for (std::size_t face = 0; face < 6; ++face) {
      const int way = face % 2 == 0 ? -1 : 1;
      Cell air = cell;
      air[face / 2] += way;
      if (all.contains(air)) continue;
      std::set<bool> over;
      for (int z = 0; z < side; ++z) {
        if (all.contains({air[0], air[1], z})) over.insert(z > air[2]);
      }
      add_face(cell, face / 2, way, over.size() == 2);
    }
  }
}

void CellPart::add_face(Cell cell, std::size_t axis, int way, bool hidden) {
  cell[axis] += way > 0 ? 1 : 0;
  for (const int corner : {0, 1, 3, 0, 3, 2}) {
    Double3& p = soup_.emplace_back(Double3{1.0 * cell[0], 1.0 * cell[1], 1.0 * cell[2]});
    p[(axis + (way > 0 ? 1 : 2)) % 3] += corner & 1;
    p[(axis + (way > 0 ? 2 : 1)) % 3] += corner >> 1;
  }
  undercuts_.insert(undercuts_.end(), 2, hidden ? 1 : 0);
  facings_.insert(facings_.end(), 2, axis == 2 ? way : 0);
}

CellPart CellPart::random(int side, std::uint64_t seed) {
  Dice dice(seed);
  return {side, [&dice](const Cell&) { return dice.below(3) != 0; }};
}

std::vector<Double3> CellPart::soup(const Pose& pose) const {
  std::vector<Double3> soup = soup_;
  for (Double3& p : soup) p = posed(pose, p);
  return soup;
}

MassProperties CellPart::mass(const std::vector<Pose>& poses) const {
  MassProperties sum;
  std::vector<std::pair<Double3, double>> samples;
  for (const Pose& pose : poses) {
    for (std::size_t i = 0; i < soup_.size(); i += 3) sum.area += half_face_area(pose, &soup_[i]);
    const auto& [x, y, z] = pose;
    const double volume =
        std::abs(x[0] * (y[1] * z[2] - y[2] * z[1]) - x[1] * (y[0] * z[2] - y[2] * z[0]) +
                 x[2] * (y[0] * z[1] - y[1] * z[0]));
    sum.volume += volume * static_cast<double>(cells_.size());
    for (std::size_t i = 0; i < 8 * cells_.size(); ++i) {
      Double3 p{};
      for (std::size_t k = 0; k < 3; ++k) {
        p[k] = cells_[i / 8][k] + 0.5 + ((i >> k & 1) != 0 ? 1 : -1) / std::sqrt(12.0);
      }
      samples.emplace_back(posed(pose, p), volume / 8);
    }
  }
  for (std::size_t k = 0; k < 3; ++k) {
    const double first = samples[0].first[k];
    for (const auto& [p, weight] : samples) sum.centroid[k] += weight * (p[k] - first);
    sum.centroid[k] = first + sum.centroid[k] / sum.volume;
  }
  for (const auto& [p, weight] : samples) {
    const Double3 v{p[0] - sum.centroid[0], p[1] - sum.centroid[1], p[2] - sum.centroid[2]};
    for (std::size_t i = 0; i < 9; ++i) {
      const double square = i % 4 == 0 ? v[0] * v[0] + v[1] * v[1] + v[2] * v[2] : 0;
      sum.inertia[i / 3][i % 3] += weight * (square - v[i / 3] * v[i % 3]);
    }
  }
  return sum;
}

}  // namespace kerf::conform
