#pragma once

#include <functional>
#include <vector>

#include "collisions/triangle_points.hpp"

namespace kerf::detail {

/// A flat, convex polygon that is cut down step by step.
class Polygon {
 public:
  using Points = std::vector<Double3>;

  /// With fewer than three, nothing is left.
  Points corners;

  /// Keeps the part whose product with `way` is at most `limit`.
  void clip(const Double3& way, double limit);

  /// How far from a triangle it is cut. The nearer `border` is to `outer`, the more pieces it
  /// takes.
  struct Reaches {
    double border = 0;
    double face = 0;  ///< At least `border`, and less than `outer`.
    double outer = 0;
  };

  /// Takes away a triangle's surroundings, and gives `piece` the rest in convex pieces. Those hold
  /// all that is at least `outer` from the triangle, and nothing that is nearer than `border`.
  void subtract(const Corners& triangle, const Reaches& reaches,
                const std::function<void(const Points&)>& piece);

 private:
  // Moves what lies beyond the limit to `beyond_`.
  void split(const Double3& way, double limit);

  Points within_;
  Points beyond_;
};

}  // namespace kerf::detail
