#pragma once

// What the tests of assemblies share.

#include "conform/plain_assembly.hpp"
#include "support/context.hpp"

namespace kerf::test {

using conform::HostAssembly;
using conform::nested;
using conform::posed;
using conform::scale_by;
using conform::shift_by;

/// The cube from 0 to 1, facing outwards. Triangles 4k and 4k + 1 are its face at 0 along axis k,
/// and the next two that at 1.
inline std::vector<Float3> unit_block() {
  std::vector<Float3> soup;
  for (std::size_t face = 0; face < 6; ++face) {
    for (const int corner : {0, 1, 3, 0, 3, 2}) {
      Float3& p = soup.emplace_back();
      p[face / 2] = static_cast<float>(face % 2);
      p[(face / 2 + 2 - face % 2) % 3] = static_cast<float>(corner & 1);
      p[(face / 2 + 1 + face % 2) % 3] = static_cast<float>(corner >> 1);
    }
  }
  return soup;
}

inline Assembly blocks_at(const std::vector<Pose>& poses, const Context& on = context()) {
  Assembly assembly(on);
  assembly.add(std::vector{assembly.add_part(unit_block())}, poses);
  return assembly;
}

/// Along the x axis, `step` apart.
inline std::vector<Pose> poses_in_a_row(std::size_t count, double step) {
  std::vector<Pose> poses;
  for (std::size_t i = 0; i < count; ++i)
    poses.push_back(shift_by({step * static_cast<double>(i), 0, 0}));
  return poses;
}

inline InstanceHit pick_with(const Assembly& assembly, const DoubleRay& ray) {
  return assembly.closest_hits({&ray, 1}, {.with_normal = true})[0];
}

inline testing::AssertionResult same_answer(const conform::Answer& found,
                                            const conform::Answer& wanted) {
  const std::string difference = conform::first_difference(found, wanted, "the reference");
  return difference.empty() ? testing::AssertionSuccess()
                            : testing::AssertionFailure() << difference;
}

inline double distance_between(const Double3& a, const Double3& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

}  // namespace kerf::test
