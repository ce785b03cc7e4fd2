#pragma once

// Area, volume, centroid and inertia, of a Mesh, an Assembly or triangles on the host.

#include <array>
#include <cstdint>
#include <optional>

#include "kerf/detail/later_fields.hpp"
#include "kerf/export.hpp"
#include "kerf/types.hpp"
#include "kerf/view.hpp"

namespace kerf {

struct MassOptions {
  /// Only the triangles of a mesh, or the instances of an assembly, whose mask shares a bit with
  /// this one count.
  std::uint32_t mask = 0xFFFFFFFF;

  detail::LaterFields later{};
};

/// Of a solid of density 1, however it is wound, in the caller's coordinates. A face that is
/// written twice counts once. Shells that overlap each count in full.
struct MassProperties {
  double area = 0;
  double volume = 0;   ///< Never negative.
  Double3 centroid{};  ///< Of the volume; where there is none, of the area.

  /// The tensor about the centroid: [0][0] is the integral of y^2 + z^2, and [0][1] that of -xy.
  std::array<Double3, 3> inertia{};

  /// False if a surface is open or cannot be oriented. Its area is still right, and the rest is of
  /// the cone that joins it to the centroid of that area.
  bool solid = true;

  detail::LaterFields later{};
};

/// Triangles in host memory, as Mesh takes them but not rounded; `triangles` is unset for a soup.
/// With `poses`, each the 12 numbers of a Pose, it is the sum of a copy at each. Needs no device.
[[nodiscard]] KERF_API MassProperties mass_properties(View vertices,
                                                      const std::optional<View>& triangles = {},
                                                      const std::optional<View>& poses = {});

/// Two solids together, about their common centroid.
[[nodiscard]] KERF_API MassProperties operator+(const MassProperties& one,
                                                const MassProperties& other);

}  // namespace kerf
