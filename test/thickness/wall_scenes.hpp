#pragma once

// Closed bodies whose walls are known, in doubles.

#include <cmath>
#include <numbers>
#include <vector>

#include "kerf/types.hpp"

namespace kerf::test {

using Shell = std::vector<Double3>;  ///< A soup.

/// Two triangles for each of `columns` by `rows` cells. The normal is at(i + 1, j) - at(i, j)
/// crossed with at(i, j + 1) - at(i, j).
template <class At>
void add_cells(Shell& shell, int columns, int rows, const At& at) {
  for (int j = 0; j < rows; ++j) {
    for (int i = 0; i < columns; ++i) {
      shell.insert(shell.end(), {at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j),
                                 at(i + 1, j + 1), at(i, j + 1)});
    }
  }
}

/// Its faces come in the order -x, +x, -y, +y, -z, +z, with 2 `cells`² triangles each.
inline void add_block(Shell& shell, const Double3& low, const Double3& high, int cells = 1) {
  for (std::size_t face = 0; face < 6; ++face) {
    add_cells(shell, cells, cells, [&](int i, int j) {
      Double3 point = face % 2 == 0 ? low : high;
      const std::size_t u = (face / 2 + 2 - face % 2) % 3;
      const std::size_t v = (face / 2 + 1 + face % 2) % 3;
      point[u] = std::lerp(low[u], high[u], 1.0 * i / cells);
      point[v] = std::lerp(low[v], high[v], 1.0 * j / cells);
      return point;
    });
  }
}

/// An outline of (radius, z), turned around the z axis in `sides` steps. Normals point to the
/// outline's right: outwards where it rises.
inline void add_turned(Shell& shell, const std::vector<Double2>& outline, int sides) {
  add_cells(shell, sides, static_cast<int>(outline.size()) - 1, [&](int i, int j) {
    const double angle = 2 * std::numbers::pi * (i % sides) / sides;
    return Double3{outline[j][0] * std::cos(angle), outline[j][0] * std::sin(angle), outline[j][1]};
  });
}

/// With a negative radius, the surface of a cavity. Half of the triangles at a pole have no area.
inline void add_ball(Shell& shell, double radius, int sides) {
  std::vector<Double2> outline;
  for (int j = 0; j <= sides / 2; ++j) {
    const double angle = 2 * std::numbers::pi * j / sides;
    outline.push_back(
        {j == sides / 2 ? 0 : std::abs(radius) * std::sin(angle), -radius * std::cos(angle)});
  }
  add_turned(shell, outline, sides);
}

/// Turned by an angle around each axis in turn, and then moved.
inline Shell posed(Shell shell, const Double3& angles, const Double3& shift = {}) {
  for (Double3& point : shell) {
    for (std::size_t k = 0; k < 3; ++k) {
      const double u = point[(k + 1) % 3];
      const double v = point[(k + 2) % 3];
      point[(k + 1) % 3] = u * std::cos(angles[k]) - v * std::sin(angles[k]);
      point[(k + 2) % 3] = u * std::sin(angles[k]) + v * std::cos(angles[k]);
    }
    for (std::size_t k = 0; k < 3; ++k) point[k] += shift[k];
  }
  return shell;
}

}  // namespace kerf::test
