#pragma once

// Generated scenes of long thin triangles, as CAD programs cut cylinders. Each is computed and
// turned in double, and stored as float.

#include <cstddef>
#include <vector>

#include "kerf/types.hpp"

namespace kerf::workloads {

/// A rotation about the x axis, and then about the z axis, in radians.
class Turn {
 public:
  Turn(double about_x, double about_z);

  [[nodiscard]] Double3 operator()(const Double3& point) const;
  [[nodiscard]] Float3 rounded(const Double3& point) const;
  [[nodiscard]] std::vector<Float3> rounded(const std::vector<Double3>& points) const;

 private:
  Double2 cosines_;
  Double2 sines_;
};

/// A closed soup along z, from 0 to `length`: two triangles to a side, and a fan at each end.
std::vector<Double3> tube(double radius, double length, std::size_t sides);

/// Tube number `i` of pipes().
struct RackTube {
  RackTube(std::size_t i, bool jumbled);

  /// A point of the upright tube, as seen from `start`.
  [[nodiscard]] Double3 turned(Double3 point) const;

  double radius;
  double length;
  Double3 start;
  std::size_t axis_steps;
  Turn turn;
};

/// A rack of tubes of 48 sides, which run along the three axes in turn. If `jumbled`, each has a
/// random direction instead.
std::vector<Double3> pipes(std::size_t count, bool jumbled = false);

/// Rays between random points of the rack, and such points.
std::vector<Ray> pipe_rays(std::size_t count, const Turn& turn);
std::vector<Float3> pipe_points(std::size_t count, const Turn& turn);

/// Rays at tube(10, 400, sides) from all around, and points in and around it.
std::vector<Ray> shaft_rays(std::size_t count, const Turn& turn);
std::vector<Float3> shaft_points(std::size_t count, const Turn& turn);

}  // namespace kerf::workloads
