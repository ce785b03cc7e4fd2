// A scene as one mesh.

#include <utility>

#include "io/mesh_joiner.hpp"
#include "io/scene_walk.hpp"

namespace kerf::detail {

io::MeshData flatten_scene(const FileScene& scene, const InputFile& file) {
  SceneWalk walk(scene, file);
  walk.check_size(walk.totals().vertices, walk.totals().triangles);
  MeshJoiner joiner(walk.totals().vertices, walk.totals().triangles);

  // A part is kept from its second use on, so that a scene of single uses is not held twice.
  struct Uses {
    bool any = false;
    std::shared_ptr<const io::MeshData> kept;
  };
  std::vector<Uses> all_uses(scene.nodes.size());
  walk.run([&](std::size_t index, const Placement& placement, const std::string&, std::uint32_t) {
    const SceneNode& node = scene.nodes[index];
    Uses& uses = all_uses[index];
    if (std::exchange(uses.any, true) && !uses.kept) uses.kept = node.load();
    joiner.append(uses.kept ? *uses.kept : *node.load(), placement);
  });
  io::MeshData mesh = joiner.finish();
  mesh.unit = scene.unit;
  return mesh;
}

}  // namespace kerf::detail
