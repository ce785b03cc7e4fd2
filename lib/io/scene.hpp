#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "io/input_file.hpp"
#include "kerf/io/mesh_data.hpp"

// Parts that are placed within each other, any number of times, as in glTF and 3MF.
namespace kerf::detail {

/// The most levels of parts within parts, and of JSON.
inline constexpr std::size_t deepest_nesting = 1000;

/// The rows of a 3 by 4 matrix, whose last column is the translation.
using Placement = std::array<std::array<double, 4>, 3>;
inline constexpr Placement unmoved = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

/// `inner`, and then `outer`.
Placement composed(const Placement& outer, const Placement& inner);
Double3 placed(const Placement& placement, const Double3& point);
bool is_mirror(const Placement& placement);

/// A node or mesh of glTF, or an object of 3MF. It is stored once, however often it is placed.
struct SceneNode {
  struct Child {
    std::size_t node = 0;
    Placement placement = unmoved;
    std::string name;       ///< Of this use of the node, where the file gives it one.
    bool in_world = false;  ///< If set, the placements of the nodes above do not apply.
  };

  std::string name;
  std::vector<Child> children;

  /// The node's own part, which is no soup and has every vertex that its triangles name. It is
  /// loaded only once the scene is known to be within the limits.
  std::uint64_t vertices = 0;
  std::uint64_t triangles = 0;
  std::function<std::shared_ptr<const io::MeshData>()> load;
};

/// Each path from the root to a node with triangles is an instance.
struct FileScene {
  static constexpr std::size_t root = 0;

  std::vector<SceneNode> nodes = std::vector<SceneNode>(1);
  std::string unit;
};

/// Only in a build with KERF_HAS_GLTF. `file` outlives the scene.
FileScene read_gltf_scene(InputFile& file, const std::filesystem::path& folder);

/// Only in a build with KERF_HAS_3MF.
FileScene read_3mf_scene(InputFile& file);

/// One mesh of all instances, depth first. Mirrored parts keep facing outwards. A scene that
/// contains itself or is beyond the limits is refused in the name of `file`.
io::MeshData flatten_scene(const FileScene& scene, const InputFile& file);

}  // namespace kerf::detail
