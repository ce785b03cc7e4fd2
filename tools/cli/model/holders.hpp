#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kerf/io/rows.hpp"
#include "model/scene.hpp"
#include "model/shells.hpp"

namespace kerf::cli {

/// Names the lowest instance that holds a point, or the first of those that close a surface round
/// it. Where instances are one mesh, that decides whether the point is inside, and the shells that
/// a ray from the point crosses tell whose it is.
class Holders {
 public:
  Holders(const Model& model, Scene& scene) : model_(model), scene_(scene) {}

  void find(const io::Rows& points, Containment& found);

 private:
  void find_shells();

  /// Names the points with these numbers, and returns the count of the hits that it took.
  std::size_t name(const io::Rows& points, std::span<const std::size_t> numbers,
                   Containment& found);

  /// kerf::miss if the ray shows none.
  [[nodiscard]] std::uint32_t holder_of(const Double3& point, std::size_t ray) const;

  const Model& model_;
  Scene& scene_;
  std::optional<bool> for_one_mesh_;  // How the scene was held when the shells were found.
  std::vector<bool> joined_;          // Set for the first instance of each body of several.
  std::vector<Shell> shells_;         // Empty if the scene's own answer stands.
  double largest_shell_ = 0;
  SceneHits hits_;
};

}  // namespace kerf::cli
