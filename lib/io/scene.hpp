#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "io/input_file.hpp"
#include "kerf/io/mesh_data.hpp"

// Parts that are placed within each other, any number of times, as in glTF and 3MF.
namespace kerf::detail {

/// The rows of a 3 by 4 matrix, whose last column is the translation.
using Placement = std::array<std::array<double, 4>, 3>;
inline constexpr Placement unmoved = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

struct ScenePart {
  std::vector<double> positions;  ///< Three for each vertex.
  std::vector<double> uvs;        ///< Two for each vertex, or none.
  std::vector<Triangle> triangles;
};

struct SceneNode {
  struct Child {
    std::size_t node = 0;
    Placement placement = unmoved;
  };

  std::vector<Child> children;

  /// The node's own part. It is loaded only once the scene is known to be within the limits.
  std::uint64_t vertices = 0;
  std::uint64_t triangles = 0;
  std::function<ScenePart()> load;
};

/// Throws if any node contains itself or is beyond the limits. It takes a step for each child.
void check_scene(const std::vector<SceneNode>& nodes, const InputFile& file);

/// One mesh of all that is under `root`, depth first. Mirrored parts keep facing outwards.
/// Refusals name `file`.
io::MeshData flatten_scene(const std::vector<SceneNode>& nodes, std::size_t root,
                           const InputFile& file);

}  // namespace kerf::detail
