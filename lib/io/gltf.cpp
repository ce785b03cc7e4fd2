// The scene of a glTF file, as it stands when no animation plays.

#include <map>
#include <memory>
#include <utility>

#include "io/gltf_mesh.hpp"
#include "io/gltf_pose.hpp"
#include "io/mesh_formats.hpp"
#include "io/scene.hpp"

namespace kerf::detail {
namespace {

/// What the parts of a scene are loaded from. They keep it alive.
struct GltfSource {
  GltfSource(InputFile& file, const std::filesystem::path& folder) : model(file, folder) {}

  GltfModel model;
  GltfPose pose{model};
  std::map<std::size_t, GltfMesh> meshes;
};

/// Takes the nodes that the scene reaches, and the meshes of those.
class GltfSceneBuilder {
 public:
  explicit GltfSceneBuilder(std::shared_ptr<GltfSource> source)
      : source_(std::move(source)), model_(source_->model) {}

  FileScene build() {
    scene_.unit = "meter";
    // The default scene, or the first, or else every node without a parent.
    if (model_["scenes"]) {
      const GltfValue json =
          model_.item("scenes", model_["scene"].reference().value_or(0), "scene");
      scene_.nodes[FileScene::root].name = json["name"].label();
      adopt_all(FileScene::root, json["nodes"]);
    } else {
      for (const std::size_t node : source_->pose.roots()) adopt(FileScene::root, node);
    }
    while (!undescribed_.empty()) {
      const std::size_t node = undescribed_.back();
      undescribed_.pop_back();
      describe(node);
    }
    return std::move(scene_);
  }

 private:
  void adopt(std::size_t parent, std::size_t node) {
    const Placement placement = gltf_placement(model_.item("nodes", node, "node"));
    const auto [found, is_new] = place_of_node_.try_emplace(node, scene_.nodes.size());
    if (is_new) {
      scene_.nodes.emplace_back();
      undescribed_.push_back(node);
    }
    scene_.nodes[parent].children.push_back({found->second, placement});
  }

  void adopt_all(std::size_t parent, const GltfValue& nodes) {
    for (std::size_t i = 0; i < nodes.size(); ++i) adopt(parent, nodes.at(i).whole());
  }

  void describe(std::size_t node) {
    const GltfValue json = model_["nodes"].at(node);
    const std::size_t place = place_of_node_.at(node);
    scene_.nodes[place].name = json["name"].label();
    if (json["extensions"]["EXT_mesh_gpu_instancing"]) {
      json.fail("uses the extension 'EXT_mesh_gpu_instancing'; export it without");
    }
    if (const auto mesh = json["mesh"].reference()) {
      // A skin's joints put the vertices in the world, whatever moves the node.
      const auto skin = json["skin"].reference();
      const std::size_t part =
          skin || json["weights"] ? posed_part(*mesh, node, json) : shared_part(*mesh);
      scene_.nodes[place].children.push_back({part, unmoved, "", skin.has_value()});
    }
    adopt_all(place, json["children"]);
  }

  const GltfMesh& mesh_at(std::size_t index) {
    const GltfValue json = model_.item("meshes", index, "mesh");
    return source_->meshes.try_emplace(index, model_, json).first->second;
  }

  /// The part of all the nodes that take the mesh as it is.
  std::size_t shared_part(std::size_t index) {
    const auto [found, is_new] = place_of_mesh_.try_emplace(index, scene_.nodes.size());
    if (is_new) {
      const GltfMesh& mesh = mesh_at(index);
      add_part(mesh, std::nullopt, std::nullopt).name = model_["meshes"].at(index)["name"].label();
    }
    return found->second;
  }

  /// The part of one node that has weights or a skin of its own. It goes by the node's name.
  std::size_t posed_part(std::size_t index, std::size_t node, const GltfValue& json) {
    std::optional<std::vector<GltfMorph>> morphs;
    if (const GltfValue weights = json["weights"]) morphs = gltf_morphs(weights);
    std::optional<GltfSkin> skin;
    if (const auto number = json["skin"].reference()) {
      skin.emplace(GltfSkin{source_->pose.joints(*number), source_->pose.world(node)});
    }
    add_part(mesh_at(index), morphs, skin).name = json["name"].label();
    return scene_.nodes.size() - 1;
  }

  SceneNode& add_part(const GltfMesh& mesh, const std::optional<std::vector<GltfMorph>>& morphs,
                      const std::optional<GltfSkin>& skin) {
    SceneNode& part = scene_.nodes.emplace_back();
    part.vertices = mesh.vertices();
    part.triangles = mesh.triangles();
    part.load = [kept = std::shared_ptr<const GltfMesh>(source_, &mesh), morphs, skin] {
      return std::make_shared<io::MeshData>(
          kept->load(morphs ? *morphs : kept->default_morphs(), skin));
    };
    return part;
  }

  std::shared_ptr<GltfSource> source_;
  const GltfModel& model_;
  FileScene scene_;
  // From the file's numbers to those in the scene.
  std::map<std::size_t, std::size_t> place_of_node_;
  std::map<std::size_t, std::size_t> place_of_mesh_;
  std::vector<std::size_t> undescribed_;
};

}  // namespace

FileScene read_gltf_scene(InputFile& file, const std::filesystem::path& folder) {
  return GltfSceneBuilder(std::make_shared<GltfSource>(file, folder)).build();
}

io::MeshData read_gltf(InputFile file, const std::filesystem::path& folder) {
  return flatten_scene(read_gltf_scene(file, folder), file);
}

}  // namespace kerf::detail
