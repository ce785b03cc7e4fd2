#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/shape_walls.hpp"

namespace kerf::cli {

/// The wall behind each triangle of a model. Bodies that differ only by a turn, a mirror or an even
/// scale are measured once. A `triangle` counts within its instance.
class ModelWalls {
 public:
  /// The model outlives this.
  ModelWalls(const Context& context, const Model& model, const WallRequest& request);

  [[nodiscard]] float thickness(std::uint32_t instance, std::size_t triangle) const;

  /// A flattened number, or -1.
  [[nodiscard]] std::int64_t opposite(std::uint32_t instance, std::size_t triangle) const;

  [[nodiscard]] float least(std::uint32_t instance, std::size_t triangle) const;

  /// The path of a least wall: its ends in the world, and a flattened number.
  struct Path {
    Double3 start{NAN, NAN, NAN};
    Double3 end{NAN, NAN, NAN};
    std::int64_t opposite = -1;
  };
  [[nodiscard]] Path least_path(std::uint32_t instance, std::size_t triangle) const;

  /// NaN for a triangle that is not finite.
  [[nodiscard]] double area(std::uint32_t instance, std::size_t triangle) const;

  /// How far rounding may have moved the two faces of a finite least wall, if the request asks for
  /// it.
  [[nodiscard]] double rounding(std::uint32_t instance, std::size_t triangle) const;

  /// An instance, and how many have its very walls.
  struct Repeated {
    std::uint32_t instance = 0;
    std::uint64_t count = 0;
  };

  /// The first instance of each such kind, in order.
  [[nodiscard]] std::vector<Repeated> distinct() const;

 private:
  /// Where an instance's walls are.
  struct Source {
    std::uint32_t body = 0;
    std::uint32_t walls = 0;
    std::uint64_t first = 0;
    double scale = 1;
  };

  void measure_bodies(const Context& context, const WallRequest& request);

  /// Measures the flattened model, and gives these instances their walls from it.
  void measure_flattened(const Context& context, const WallRequest& request,
                         const Members& instances);

  /// The instances of open bodies with a triangle that has nothing behind it in its own body.
  [[nodiscard]] Members leaking_instances() const;

  const Model& model_;
  Bodies bodies_;
  std::vector<ShapeWalls> walls_;
  std::vector<Source> sources_;
};

}  // namespace kerf::cli
