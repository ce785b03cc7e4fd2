#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "io/input_file.hpp"
#include "io/placement.hpp"
#include "kerf/io/assembly_data.hpp"

// Parts that are placed within each other, any number of times, as in glTF, 3MF and STEP.
namespace kerf::detail {

/// The most levels of parts within parts, and of JSON.
inline constexpr std::size_t deepest_nesting = 1000;

/// A node or mesh of glTF, an object of 3MF or a product of STEP. It is stored once, however often
/// it is placed.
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
  std::vector<std::uint32_t> faces;  ///< As io::PartData::faces.

  /// If not, the node only moves its children, and they go by its name unless they have their own.
  bool is_group = true;

  /// Where `load_copies` is set, the children are placed once for each placement that it gives.
  std::uint64_t copies = 1;
  std::function<std::vector<Placement>()> load_copies;
};

/// Each path from the root to a node with triangles is an instance.
struct FileScene {
  static constexpr std::size_t root = 0;

  std::vector<SceneNode> nodes = std::vector<SceneNode>(1);
  std::string unit;
  std::vector<std::string> remarks;
};

/// Only in a build with KERF_HAS_GLTF. Buffers are looked for in `folder`. `file` outlives the
/// scene.
FileScene read_gltf_scene(InputFile& file, const std::filesystem::path& folder);

/// Only in a build with KERF_HAS_3MF.
FileScene read_3mf_scene(InputFile& file);

/// One mesh of all instances, depth first. Mirrored parts keep facing outwards. A scene that
/// contains itself or is beyond the limits is refused in the name of `file`.
io::MeshData flatten_scene(const FileScene& scene, const InputFile& file);

/// The same instances in the same order, with each part stored once.
io::AssemblyData assemble_scene(const FileScene& scene, const InputFile& file);

}  // namespace kerf::detail
