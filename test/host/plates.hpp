#pragma once

// A scene whose answers need no reference: triangle i is level at the height `heights[i]`, and
// every ray goes straight up through all of them from z = 0.

#include <initializer_list>
#include <vector>

#include "kerf/context.hpp"
#include "kerf/types.hpp"

namespace kerf::test {

inline std::vector<Float3> plates(std::initializer_list<float> heights) {
  std::vector<Float3> soup;
  for (const float z : heights) soup.insert(soup.end(), {{0, 0, z}, {4, 0, z}, {0, 4, z}});
  return soup;
}

template <class Real = float>
std::vector<BasicRay<Real>> rays_up(std::size_t count) {
  return std::vector<BasicRay<Real>>(count, {{1, 1, 0}, {0, 0, 1}});
}

inline ContextOptions quiet() {
  ContextOptions options;
  options.cache_directory = "";
  options.log_level = LogLevel::off;
  return options;
}

}  // namespace kerf::test
