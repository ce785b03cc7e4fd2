// A scene as parts, instances and groups.

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <utility>

#include "io/mesh_joiner.hpp"
#include "io/scene_walk.hpp"

namespace kerf::detail {
namespace {

/// Each instance has a copy of its name, so a long name that is placed often needs a limit.
constexpr std::uint64_t most_name_bytes = 100 * most_kept_instances;

class SceneAssembler {
 public:
  SceneAssembler(const FileScene& scene, const InputFile& file)
      : scene_(scene), file_(file), walk_(scene, file) {}

  io::AssemblyData run() {
    const SceneWalk::Totals& totals = walk_.totals();
    if (std::max(totals.instances, totals.groups) > most_kept_instances) {
      file_.fail("the scene has more instances or groups than the limit of " +
                 std::to_string(most_kept_instances));
    }
    data_.unit = scene_.unit;
    data_.remarks = scene_.remarks;
    data_.instances.reserve(totals.instances);
    data_.groups.reserve(totals.groups);
    walk_.run([this](std::size_t node, const Placement& placement, const std::string& name,
                     std::uint32_t group) { add_instance(node, placement, name, group); },
              [this](const std::string& name, std::uint32_t parent) {
                data_.groups.push_back({counted(name), parent});
                return static_cast<std::uint32_t>(data_.groups.size() - 1);
              });
    return std::move(data_);
  }

 private:
  using PlacementBits = std::array<std::uint64_t, 12>;

  const std::string& counted(const std::string& name) {
    name_bytes_ += name.size();
    if (name_bytes_ <= most_name_bytes) return name;
    file_.fail("the names of the instances are longer than the limit of " +
               std::to_string(most_name_bytes) + " bytes in all");
  }

  void add_instance(std::size_t node, const Placement& placement, const std::string& name,
                    std::uint32_t group) {
    // What an instance cannot hold goes into the part. The shift stays out if it can, so that the
    // many instances that a file hides by a scale of zero share one part.
    Placement pose = placement;
    Placement baked = unmoved;
    if (!suits_an_instance(placement)) {
      pose = unmoved;
      baked = placement;
      for (std::size_t k = 0; k < 3; ++k) std::swap(pose[k][3], baked[k][3]);
      if (!suits_an_instance(pose)) {
        pose = unmoved;
        baked = placement;
      }
    }
    const auto [found, is_new] = parts_.try_emplace({node, std::bit_cast<PlacementBits>(baked)},
                                                    static_cast<std::uint32_t>(parts_.size()));
    if (is_new) add_part(scene_.nodes[node], baked, name);
    data_.instances.push_back({found->second, pose, counted(name), group});
  }

  /// The part is placed even by the identity, as in flatten_scene(), where that turns -0 into 0.
  void add_part(const SceneNode& node, const Placement& baked, const std::string& first_use) {
    walk_.check_size(vertices_ += node.vertices, triangles_ += node.triangles);
    MeshJoiner joiner(node.vertices, node.triangles);
    joiner.append(*node.load(), baked);
    data_.parts.push_back(
        {joiner.finish(), counted(node.name.empty() ? first_use : node.name), node.faces});
    data_.parts.back().mesh.unit = scene_.unit;
  }

  const FileScene& scene_;
  const InputFile& file_;
  SceneWalk walk_;
  io::AssemblyData data_;
  std::map<std::pair<std::size_t, PlacementBits>, std::uint32_t> parts_;  // By node and bake.
  std::uint64_t vertices_ = 0;
  std::uint64_t triangles_ = 0;
  std::uint64_t name_bytes_ = 0;
};

}  // namespace

io::AssemblyData assemble_scene(const FileScene& scene, const InputFile& file) {
  return SceneAssembler(scene, file).run();
}

}  // namespace kerf::detail
