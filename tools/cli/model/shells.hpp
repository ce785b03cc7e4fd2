#pragma once

#include <cstdint>
#include <vector>

#include "model/bodies.hpp"

namespace kerf::cli {

/// The surface that an instance belongs to: itself, or the one that it closes with others.
struct Shell {
  std::uint32_t first = 0;  ///< Its lowest instance.
  Box box;
  bool mixed_winding = false;
};

/// The shell of each instance. It looks at the triangles of each joined shape once.
std::vector<Shell> shells_of(const Model& model, const Bodies& bodies);

}  // namespace kerf::cli
