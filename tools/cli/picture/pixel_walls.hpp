#pragma once

#include <span>
#include <vector>

#include "kerf/thickness.hpp"
#include "picture/painter.hpp"

namespace kerf::cli {

/// The wall behind each point that a camera sees of a model: as Mesh::thickness(), but from that
/// point and not from its triangle's centre.
class PixelWalls {
 public:
  /// The subject outlives this.
  PixelWalls(const Subject& subject, const Camera& camera, const ThicknessOptions& options);

  /// Infinite where nothing lies behind.
  [[nodiscard]] std::vector<double> of_each(std::span<const Sight> sights) const;

  /// The same, but the samples of a pixel that see one triangle are measured once.
  [[nodiscard]] std::vector<double> of_pixels(std::span<const Sight> sights) const;

 private:
  /// What tells the inside of a body from its outside.
  enum class Winding {
    open,        ///< Its normals, as they are written.
    consistent,  ///< The camera, which is outside. A wall ends on a face's other side.
    mixed,       ///< The camera. A wall ends on any face.
  };

  struct Owner {
    std::uint32_t body = 0;
    Winding winding = Winding::open;
  };

  [[nodiscard]] DoubleRay ray_into(const Sight& sight, const Double3& direction) const;
  [[nodiscard]] bool ends_wall(const Sight& sight, const InstanceHits& hits, std::size_t i) const;
  void cast(std::span<const Sight> sights, const Double3& direction,
            std::vector<double>& thickness) const;

  const Subject* subject_;
  double contact_;                   // A nearer face only lies on the one that is seen.
  std::vector<Double3> directions_;  // Round +z.
  std::vector<Owner> owners_;        // For each instance.
};

}  // namespace kerf::cli
