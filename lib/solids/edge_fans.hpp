#pragma once

// The triangles at each edge, in their order round it.

#include <span>

#include "solids/shells.hpp"

namespace kerf::detail {

/// One triangle at an edge.
struct Blade {
  std::uint32_t half_edge = 0;
  bool forward = false;  ///< Whether it faces the next blade.
  Float3 onward{};       ///< The unit normal on the side of the next blade.
  float angle = 0;       ///< It rises with the true angle.
  bool starts_sheet = false;
};

struct Fan {
  /// Triangles that coincide at the edge are one sheet. The last sheet is followed by the first.
  std::vector<std::span<const Blade>> sheets;
  bool flat = false;  ///< There are two sheets, within 30 degrees of one plane.
  std::vector<Blade> blades;
};

class EdgeFans {
 public:
  /// The triangles outlive this.
  explicit EdgeFans(const ShellTriangles& triangles);

  /// All that hangs together with a triangle by edges, in ascending order. It is empty if an
  /// earlier call has returned that.
  std::vector<std::uint32_t> gather(std::uint32_t triangle);

  /// The fan at a half-edge, from its own sheet on. Sheets are `thin`, or else 30 degrees thick.
  /// False if a triangle has no area, if there are more than 64, or if all are one sheet.
  bool spread(std::uint32_t half_edge, bool thin, Fan& fan) const;

 private:
  [[nodiscard]] Blade blade_of(std::uint32_t half_edge) const;

  const ShellTriangles& triangles_;
  std::vector<Float3> normals_;
  std::vector<std::uint32_t> next_;  // The half-edges at one edge form a ring.
  std::vector<bool> crossed_;        // For each half-edge.
  std::vector<bool> gathered_;       // For each triangle.
};

}  // namespace kerf::detail
