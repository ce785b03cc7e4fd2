#pragma once

// The triangles of a file, numbered as queries number them.

#include <cstddef>

#include "kerf/io/height_map.hpp"
#include "kerf/io/mesh_data.hpp"
#include "vectors.hpp"

namespace kerf::cli {

inline Corners corners_of(const io::MeshData& mesh, std::size_t triangle) {
  const auto vertex = [&mesh](std::size_t i) {
    return Double3{mesh.vertices(i, 0), mesh.vertices(i, 1), mesh.vertices(i, 2)};
  };
  const Triangle numbers = mesh.triangle(triangle);
  return {vertex(numbers[0]), vertex(numbers[1]), vertex(numbers[2])};
}

inline Corners corners_of(const io::HeightMap& map, std::size_t triangle) {
  const Grid& grid = map.grid;
  const auto sample = [&](std::size_t column, std::size_t row) {
    return Double3{grid.origin[0] + static_cast<double>(column) * grid.spacing[0],
                   grid.origin[1] + static_cast<double>(row) * grid.spacing[1],
                   map.heights(row, column)};
  };
  const std::size_t i = triangle / 2 % (grid.columns - 1);
  const std::size_t j = triangle / 2 / (grid.columns - 1);
  if (triangle % 2 == 0) return {sample(i, j), sample(i + 1, j), sample(i + 1, j + 1)};
  return {sample(i, j), sample(i + 1, j + 1), sample(i, j + 1)};
}

}  // namespace kerf::cli
