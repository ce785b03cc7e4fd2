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

  /// Takes away a triangle's surroundings, and gives `piece` the rest in convex pieces. Those hold
  /// all that is at least `outer` from the triangle, and nothing that is nearer than `inner`.
  void subtract(const Corners& triangle, double inner, double outer,
                const std::function<void(const Points&)>& piece);

 private:
  // Moves what lies beyond the limit to `beyond_`.
  void split(const Double3& way, double limit);

  Points within_;
  Points beyond_;
};

}  // namespace kerf::detail
