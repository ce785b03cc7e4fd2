#pragma once

// Rays through two solids, for the pictures of their clash.

#include <array>
#include <cstdint>
#include <vector>

#include "clash/solids.hpp"
#include "picture/color_scale.hpp"

namespace kerf::cli {

/// A flat picture's place in the world.
struct Window {
  Double3 middle{};
  Double3 right{};  ///< A unit vector, as is `up`.
  Double3 up{};
  double width = 0;

  [[nodiscard]] Double3 back() const { return cross(right, up); }
  [[nodiscard]] Double3 light() const { return -0.48 * right + 0.64 * up + 0.6 * back(); }
};

inline constexpr int panel_width = 300;
inline constexpr int panel_height = 240;

inline constexpr std::array<Color, 2> solid_colors = {{{0.42, 0.65, 0.88}, {0.95, 0.72, 0.25}}};
inline constexpr Color overlap_color = {0.76, 0.04, 0.2};

/// Where a ray passes through the surface of one of the two solids.
struct Crossing {
  double t = 0;
  std::size_t solid = 0;  ///< 0 or 1.
  Double3 normal{};
  unsigned inside = 0;  ///< A bit for each solid that the ray is in from here on.
};

/// Sees two solids at a time, by the assembly's masks.
class PairRays {
 public:
  explicit PairRays(Solids& solids);

  /// From now on, sees only the two solids of this clash.
  void choose(const Clash& clash);

  /// The point of either solid that is nearest to `point`.
  [[nodiscard]] InstancePoint nearest(const Double3& point) const;

  /// Casts whole lines, so `t` may be negative. The directions are unit vectors.
  void cast(std::vector<DoubleRay> lines);

  /// Those of a line of the last cast(), in order.
  void crossings(std::size_t line, std::vector<Crossing>& found) const;

 private:
  Solids& solids_;
  std::vector<std::uint32_t> pair_;
  Box box_;
  std::vector<double> starts_;
  InstanceHitLists lists_;
};

}  // namespace kerf::cli
