#pragma once

#include <Bnd_Box.hxx>
#include <array>
#include <cmath>
#include <gp_Ax2.hxx>
#include <gp_Lin.hxx>
#include <kerf/selection.hpp>

/// A perspective view of a whole box. The screen runs from -1 to 1 in x and y.
class Camera {
 public:
  explicit Camera(const Bnd_Box& box) : distance_(2 * std::sqrt(box.SquareExtent())) {
    const gp_Dir ahead(-2, 3, -4);
    const gp_XYZ centre = (box.CornerMin().XYZ() + box.CornerMax().XYZ()) / 2;
    eye_ = gp_Ax2(centre - ahead.XYZ() * distance_, ahead);
  }

  [[nodiscard]] gp_Lin sight(double x, double y) const { return {eye_.Location(), through(x, y)}; }

  /// All that lies behind a rectangle of the screen.
  [[nodiscard]] kerf::Region band(double x0, double y0, double x1, double y1) const {
    const auto at = [this](double x, double y, double depth) {
      const gp_XYZ point = eye_.Location().XYZ() + through(x, y) * depth;
      return kerf::Double3{point.X(), point.Y(), point.Z()};
    };
    const kerf::Double3 eye = at(0, 0, 0);
    const double back = 2 * distance_;
    return kerf::frustum_region({eye, eye, eye, eye, at(x0, y0, back), at(x1, y0, back),
                                 at(x1, y1, back), at(x0, y1, back)});
  }

 private:
  [[nodiscard]] gp_XYZ through(double x, double y) const {
    constexpr double half_width = 0.3;
    return eye_.Direction().XYZ() +
           (eye_.XDirection().XYZ() * x + eye_.YDirection().XYZ() * y) * half_width;
  }

  double distance_;
  gp_Ax2 eye_;
};
