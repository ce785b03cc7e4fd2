#pragma once

// Parts that meet in every way, for the checks and the tests. They have the same bits on every
// host.

#include "conform/answer.hpp"
#include "conform/assembly_scenes.hpp"

namespace kerf::conform {

/// Small triangles with whole coordinates from 0 to `size` + 2. Many share a plane, an edge or a
/// vertex, and many have no area.
Soup grid_triangles(std::size_t count, int size, std::uint64_t seed);

/// Those triangles under a linear map of whole numbers. Every coordinate is exact and the same
/// pairs meet, but no product of two coordinates is exact. A `stretch` makes tilted slivers.
template <class Real>
std::vector<std::array<Real, 3>> skewed(const Soup& grid, Real stretch = 1) {
  const Real unit = sizeof(Real) == 4 ? 1 : static_cast<Real>(0x1p28 + 12345);
  std::vector<std::array<Real, 3>> soup;
  for (const auto& [x, y, z] : grid) {
    const Real along = stretch * x;
    soup.push_back({unit * (1031 * along + 2903 * y - 1511 * z),
                    unit * (1553 * along - 1987 * y + 2741 * z),
                    unit * (3011 * along + 1009 * y - 3137 * z)});
  }
  return soup;
}

struct Box {
  Double3 low;
  Double3 high;
};

/// A closed soup that faces outwards, with `cells` by `cells` squares on each face.
std::vector<Double3> box_soup(const Box& box, int cells = 1);

Soup rounded_soup(const std::vector<Double3>& soup);

/// Boxes with whole coordinates, which bury each other, overlap with flush sides, and touch at
/// faces, edges and corners. Some are parts of their own, and some stretch or mirror one cube.
struct BoxHeap {
  BoxHeap(std::size_t count, int size, const Pose& placed_at, std::uint64_t seed = 1);

  /// The clashes, in the form of clash_answer(), from the boxes' coordinates alone. The tolerance
  /// and the clearance must not be near a gap or a depth.
  [[nodiscard]] Answer clashes(const ClashOptions& options) const;

  std::vector<Box> boxes;  ///< Before they are put in their place.
  HostAssembly scene;
  Pose place;
};

/// Every field of each clash, with the points in the frame of the rigid pose `place`.
Answer clash_answer(const Clashes& found, const Pose& place = identity_pose);

/// 4 `n` points of the unit circle, anticlockwise. Its sides lie less than 1 / (2 n^2) within it.
std::vector<Double2> rational_circle(int n);

}  // namespace kerf::conform
