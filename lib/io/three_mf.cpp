// The scene of a 3MF file: its build items, and the objects that those reach in any model part.

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "io/scene.hpp"
#include "io/text.hpp"
#include "io/three_mf_slicers.hpp"

namespace kerf::detail {
namespace {

/// The model part that the package's relationships name. Others, such as thumbnails, may be absent.
std::string root_model_of(ThreeMfPackage& package) {
  const XmlPart part(package, "_rels/.rels");
  const XmlElement all(part);
  std::optional<std::string> target;
  all.for_each("Relationship", [&](const XmlElement& each) {
    if (each.find("Type") != "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel") return;
    if (!target) target = each.get("Target");
  });
  if (!target) all.fail("it names no 3D model, so this is not a 3MF file");
  return *target;
}

std::string title_of_object(std::uint32_t id, const ThreeMfObject& object) {
  const std::string number = "object " + std::to_string(id);
  return object.name.empty() ? number : number + " (" + excerpt(object.name) + ")";
}

class ThreeMfSceneBuilder {
 public:
  explicit ThreeMfSceneBuilder(InputFile& file) : file_(file), package_(file) {}

  FileScene build() {
    const std::string name = root_model_of(package_);
    root_ = &(models_[ThreeMfPackage::key_of(name)] = read_3mf_model(package_, name));
    read_slicer_settings(package_, *root_);
    scene_.unit = root_->unit.value_or("millimeter");
    if (root_->items.empty()) file_.fail("it has no build item, so nothing in it is placed");
    adopt(FileScene::root, *root_, root_->items);
    while (!undescribed_.empty()) {
      const Reached next = undescribed_.back();
      undescribed_.pop_back();
      describe(next);
    }
    return std::move(scene_);
  }

 private:
  struct Reached {
    ThreeMfModel* model;
    std::uint32_t id;
    std::size_t node;
  };

  ThreeMfModel& model_named(const std::string& name) {
    const auto [found, is_new] = models_.try_emplace(ThreeMfPackage::key_of(name));
    ThreeMfModel& model = found->second;
    if (!is_new) return model;
    model = read_3mf_model(package_, name);
    if (model.unit && *model.unit != scene_.unit) {
      file_.fail("the unit of the part " + excerpt(name) + " is " + *model.unit +
                 ", but that of the file is " + scene_.unit);
    }
    return model;
  }

  /// Makes children of `uses`, which are written in the model `home`.
  void adopt(std::size_t parent, ThreeMfModel& home, const std::vector<ThreeMfUse>& uses) {
    scene_.nodes[parent].children.reserve(uses.size());
    for (const ThreeMfUse& use : uses) {
      if (use.role != SlicerRole::material) continue;
      ThreeMfModel& model = use.part.empty() ? home : model_named(use.part);
      const auto object = model.objects.find(use.object);
      if (object == model.objects.end()) {
        file_.fail("there is no object " + std::to_string(use.object) +
                   (use.part.empty() ? "" : " in the part " + excerpt(use.part)));
      }
      const auto [found, is_new] = nodes_.try_emplace(&object->second, scene_.nodes.size());
      if (is_new) {
        scene_.nodes.emplace_back();
        undescribed_.push_back({&model, use.object, found->second});
      }
      scene_.nodes[parent].children.push_back({found->second, use.placement, use.name});
    }
  }

  /// Refuses an object whose shape is not that of its triangles.
  void check(const Reached& reached, const ThreeMfObject& object) const {
    const auto refuse = [&](const char* cause) {
      file_.fail(title_of_object(reached.id, object) + cause);
    };
    const auto has_negative = [](const auto& list) {
      return std::any_of(list.begin(), list.end(),
                         [](const auto& each) { return each.role == SlicerRole::negative; });
    };
    if (!object.has_shape) refuse(" has neither a mesh nor components");
    if (object.has_beams) refuse(" has a beam lattice; export that as triangles");
    if (object.low_resolution && (reached.model->requires_slices || root_->requires_slices)) {
      refuse(" is only a coarse stand-in for a slice stack; export it as a full mesh");
    }
    if (has_negative(object.volumes) || has_negative(object.components)) {
      refuse(
          " has a negative volume, which kerf does not subtract; export it from the slicer as an "
          "STL with the cut made, or delete the volume");
    }
  }

  void describe(const Reached& reached) {
    ThreeMfObject& object = reached.model->objects.at(reached.id);
    check(reached, object);
    const auto mesh = std::make_shared<const io::MeshData>(take_material(object));
    scene_.nodes[reached.node] = {
        object.name, {}, mesh->vertices.size(), mesh->triangles.size(), [mesh] {
          return std::shared_ptr(mesh);
        }};
    adopt(reached.node, *reached.model, object.components);
  }

  const InputFile& file_;
  ThreeMfPackage package_;
  std::map<std::string, ThreeMfModel> models_;
  ThreeMfModel* root_ = nullptr;
  FileScene scene_;
  std::map<const ThreeMfObject*, std::size_t> nodes_;
  std::vector<Reached> undescribed_;
};

}  // namespace

FileScene read_3mf_scene(InputFile& file) { return ThreeMfSceneBuilder(file).build(); }

}  // namespace kerf::detail
