#pragma once

// The assemblies of the checks and the tests. They have the same bits on every host.

#include "conform/scenes.hpp"
#include "kerf/assembly.hpp"

namespace kerf::conform {

/// An assembly on the host.
struct HostAssembly {
  struct Placing {
    std::uint32_t part;
    Pose pose;
    bool hidden = false;
  };

  std::vector<Soup> parts;
  std::vector<Placing> instances;

  [[nodiscard]] Assembly build(const Context& context) const;

  /// The corners of an instance's triangles in the world, in the part's order. None if it is
  /// hidden.
  [[nodiscard]] std::vector<Double3> corners_of(std::size_t instance) const;
};

Double3 posed(const Pose& pose, const Double3& point);

/// `inner`, and then `outer`.
Pose nested(const Pose& outer, const Pose& inner);

Pose shift_by(const Double3& shift);
Pose scale_by(const Double3& factors);
Pose random_turn(Dice& dice);

/// A turn that is by turns plain, mirrored, evenly scaled, unevenly scaled, and nested within an
/// uneven scale, which shears it.
Pose pose_of_kind(std::size_t kind, Dice& dice);

/// Balls, hollow balls and balls that are drawn far from their own zero, in poses of every kind.
/// Many overlap. They lie round `centre`.
HostAssembly heap_of_balls(int n, std::size_t count, const Double3& centre = {});

/// The same with long rods among the balls, some with oriented nodes of their own.
HostAssembly heap_of_rods(int n, std::size_t count, const Double3& centre = {});

/// Points near random triangles of the scene, within about `spread` of them.
std::vector<Double3> points_near(const HostAssembly& scene, std::size_t count, double spread);

/// Rays through such points, from nearby and from thousands of times as far. Some have a range.
std::vector<DoubleRay> rays_through(const HostAssembly& scene, std::size_t count);

}  // namespace kerf::conform
