#pragma once

#include <cstddef>

#include "kerf/io/height_map.hpp"
#include "model/scene.hpp"
#include "vectors.hpp"

namespace kerf::cli {

/// A scene on the device, and its triangles on the host: those of a model or of a height map.
struct Subject {
  Scene& scene;
  const Model* model = nullptr;
  const io::HeightMap* terrain = nullptr;
};

struct Viewpoint {
  double azimuth = -60;   ///< Degrees around the up axis, from the axis after it: from x for z.
  double elevation = 30;  ///< Degrees towards the up axis.
  std::size_t up = 2;
};

/// A parallel projection that fits the whole subject into `width` by `height` pixels, with a
/// margin.
class Camera {
 public:
  /// Throws if the subject has no triangle that could be seen.
  Camera(const Subject& subject, const Viewpoint& viewpoint, int width, int height);

  /// The ray through a place in the image. Its direction is a unit vector, and it starts
  /// clearance() before the subject's nearest point.
  [[nodiscard]] DoubleRay ray(double x, double y) const;
  [[nodiscard]] double clearance() const { return clearance_; }

  /// A direction's parts to the right, upwards and towards the viewer.
  [[nodiscard]] Double3 seen(const Double3& direction) const {
    return {dot(direction, right_), dot(direction, up_), dot(direction, back_)};
  }

  /// The length that a pixel spans.
  [[nodiscard]] double pixel() const { return pixel_; }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }

 private:
  int width_;
  int height_;
  Double3 right_{};
  Double3 up_{};
  Double3 back_{};
  Double3 middle_{};  ///< The origin of the ray through the middle of the image.
  double pixel_ = 0;
  double clearance_ = 0;
};

}  // namespace kerf::cli
