#pragma once

#include <cmath>

#include "formats.hpp"

// Helpers for the tests of height map formats.
namespace kerf::test {

inline io::HeightMap map_in(const std::string& name, const std::string& bytes, double scale = 1) {
  return io::read_height_map(Folder().write(name, bytes), {scale});
}

inline std::string map_refusal(const std::string& name, const std::string& bytes) {
  return refusal([&] { map_in(name, bytes); });
}

inline void read_unscaled_map(const std::filesystem::path& path) { io::read_height_map(path); }

inline constexpr double a_hole = -777;
using Heights = std::vector<double>;

inline Heights heights_in(const io::HeightMap& map) {
  Heights heights = numbers_of(map.heights);
  for (double& height : heights) height = std::isnan(height) ? a_hole : height;
  return heights;
}

}  // namespace kerf::test
