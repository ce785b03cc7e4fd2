#include "picture/camera.hpp"

#include <algorithm>
#include <numbers>
#include <stdexcept>

#include "model/extent.hpp"

namespace kerf::cli {
namespace {

// The cosine and sine, exact at right angles so that a plan view is parallel to its walls.
Double2 turn_of(double degrees) {
  const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
  const Double2 turn = {std::cos(radians), std::sin(radians)};
  return std::fmod(degrees, 90) == 0 ? Double2{std::round(turn[0]), std::round(turn[1])} : turn;
}

}  // namespace

Camera::Camera(const Subject& subject, const Viewpoint& viewpoint, int width, int height)
    : width_(width), height_(height) {
  const auto [cos_azimuth, sin_azimuth] = turn_of(viewpoint.azimuth);
  const auto [cos_elevation, sin_elevation] = turn_of(viewpoint.elevation);
  back_ = {cos_azimuth * cos_elevation, sin_azimuth * cos_elevation, sin_elevation};
  right_ = {-sin_azimuth, cos_azimuth, 0};
  for (Double3* axis : {&back_, &right_}) {
    std::rotate(axis->begin(), axis->begin() + (2 - viewpoint.up), axis->end());
  }
  up_ = cross(back_, right_);

  const auto row = [](const Double3& axis) {
    return Pose::value_type{axis[0], axis[1], axis[2], 0};
  };
  const Pose view = {row(right_), row(up_), row(back_)};
  const auto [low, high] = subject.model != nullptr ? extent_of(*subject.model, view)
                                                    : extent_of(*subject.terrain, view);
  if (!is_finite(low))
    throw std::invalid_argument("there is nothing to draw: no triangle has an area");

  constexpr double filled = 0.92;
  const Double3 size = high - low;
  const Double3 centre = mix(low, high, 0.5);
  pixel_ = std::max(size[0] / width, size[1] / height) / filled;
  clearance_ = length(size) / 16;
  middle_ = centre[0] * right_ + centre[1] * up_ + (high[2] + clearance_) * back_;
}

DoubleRay Camera::ray(double x, double y) const {
  return {middle_ + pixel_ * ((x - width_ / 2.0) * right_ + (height_ / 2.0 - y) * up_), -1 * back_};
}

}  // namespace kerf::cli
