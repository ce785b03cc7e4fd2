// The scene of a glTF file, as it stands when no animation plays.

#include <map>
#include <memory>
#include <utility>

#include "io/gltf_copies.hpp"
#include "io/gltf_mesh.hpp"
#include "io/gltf_pose.hpp"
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
    const GltfValue json = model_.item("nodes", node, "node");
    const Placement placement = gltf_placement(json);
    // Most nodes of a large file only place a mesh, once, and need no node of their own here.
    const bool is_bare = !json["children"] && !json["skin"] && !json["extensions"];
    const auto mesh = json["mesh"].reference();
    if (mesh && is_bare && !adopted_[node]) {
      adopted_[node] = true;
      const std::size_t part = shared_part(*mesh, json);
      scene_.nodes[parent].children.push_back({part, placement, json["name"].label()});
      return;
    }
    const auto [found, is_new] = place_of_node_.try_emplace(node, scene_.nodes.size());
    if (is_new) {
      scene_.nodes.emplace_back();
      undescribed_.push_back(node);
    }
    scene_.nodes[parent].children.push_back({found->second, placement});
  }

  void adopt_all(std::size_t parent, const GltfValue& nodes) {
    scene_.nodes[parent].children.reserve(scene_.nodes[parent].children.size() + nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) adopt(parent, nodes.at(i).whole());
  }

  void describe(std::size_t node) {
    const GltfValue json = model_["nodes"].at(node);
    const std::size_t place = place_of_node_.at(node);
    scene_.nodes[place].name = json["name"].label();
    const GltfValue copies = json["extensions"]["EXT_mesh_gpu_instancing"];
    scene_.nodes[place].is_group = json["children"].size() != 0 || copies;
    if (const auto mesh = json["mesh"].reference()) {
      // A skin's joints put the vertices in the world, whatever moves the node.
      const bool skinned = json["skin"].reference().has_value();
      std::size_t part = skinned ? skinned_part(*mesh, node, json) : shared_part(*mesh, json);
      if (copies) part = copied(part, copies);
      scene_.nodes[place].children.push_back({part, unmoved, scene_.nodes[place].name, skinned});
    }
    adopt_all(place, json["children"]);
  }

  /// A node that places `part` as often as the extension says.
  std::size_t copied(std::size_t part, const GltfValue& extension) {
    const GltfCopies copies(model_, extension);
    SceneNode& node = scene_.nodes.emplace_back();
    node.children.push_back({part});
    node.is_group = false;
    node.copies = copies.count();
    node.load_copies = [source = source_, copies] { return copies.placements(); };
    return scene_.nodes.size() - 1;
  }

  const GltfMesh& mesh_at(std::size_t index) {
    const GltfValue json = model_.item("meshes", index, "mesh");
    return source_->meshes.try_emplace(index, model_, json).first->second;
  }

  /// The weights of a node, or else of its mesh.
  std::vector<GltfMorph> morphs_of(std::size_t mesh, const GltfValue& node) {
    return node["weights"] ? gltf_morphs(node["weights"]) : mesh_at(mesh).default_morphs();
  }

  /// The part of all the nodes that take the mesh with the same weights and no skin.
  std::size_t shared_part(std::size_t mesh, const GltfValue& node) {
    const std::vector<GltfMorph> morphs = morphs_of(mesh, node);
    const auto [found, is_new] = place_of_mesh_.try_emplace({mesh, morphs}, scene_.nodes.size());
    if (is_new) add_part(mesh, morphs, std::nullopt);
    return found->second;
  }

  std::size_t skinned_part(std::size_t mesh, std::size_t node, const GltfValue& json) {
    const std::vector<GltfMorph> morphs = morphs_of(mesh, json);
    add_part(mesh, morphs,
             GltfSkin{source_->pose.joints(json["skin"].whole()), source_->pose.world(node)});
    return scene_.nodes.size() - 1;
  }

  void add_part(std::size_t index, const std::vector<GltfMorph>& morphs,
                const std::optional<GltfSkin>& skin) {
    const GltfMesh& mesh = mesh_at(index);
    SceneNode& part = scene_.nodes.emplace_back();
    part.name = model_["meshes"].at(index)["name"].label();
    part.vertices = mesh.vertices();
    part.triangles = mesh.triangles();
    part.load = [kept = std::shared_ptr<const GltfMesh>(source_, &mesh), morphs, skin] {
      return std::make_shared<io::MeshData>(kept->load(morphs, skin));
    };
  }

  std::shared_ptr<GltfSource> source_;
  const GltfModel& model_;
  FileScene scene_;
  // From the file's numbers to those in the scene.
  std::map<std::size_t, std::size_t> place_of_node_;
  std::map<std::pair<std::size_t, std::vector<GltfMorph>>, std::size_t> place_of_mesh_;
  std::vector<std::size_t> undescribed_;
  std::vector<bool> adopted_ = std::vector<bool>(model_["nodes"].size());
};

}  // namespace

FileScene read_gltf_scene(InputFile& file, const std::filesystem::path& folder) {
  return GltfSceneBuilder(std::make_shared<GltfSource>(file, folder)).build();
}

}  // namespace kerf::detail
