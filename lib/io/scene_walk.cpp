#include "io/scene_walk.hpp"

#include <algorithm>
#include <utility>

namespace kerf::detail {

SceneWalk::SceneWalk(const FileScene& scene, const InputFile& file)
    : nodes_(scene.nodes), file_(file), totals_(nodes_.size()) {
  count(FileScene::root, 0);
}

/// Each node is counted once, since a few that repeat each other can stand for billions. No sum
/// wraps: a part has fewer than 2^32 triangles, and there are fewer than 2^28 paths.
SceneWalk::Totals SceneWalk::count(std::size_t index, std::size_t depth) {
  if (depth + totals_[index].value_or(Totals()).levels > deepest_nesting) {
    file_.fail("a part contains itself, or parts are nested more than " +
               std::to_string(deepest_nesting) + " deep");
  }
  if (totals_[index]) return *totals_[index];
  const SceneNode& node = nodes_[index];
  Totals totals{node.vertices, node.triangles, node.triangles != 0 ? 1U : 0U};
  for (const SceneNode::Child& child : node.children) {
    const Totals below = count(child.node, depth + 1);
    totals.paths += std::min(node.copies, most_scene_paths) * below.paths;
    if (totals.paths > most_scene_paths) {
      file_.fail("the scene has more parts than the limit of " + std::to_string(most_scene_paths));
    }
    totals.vertices += node.copies * below.vertices;
    totals.triangles += node.copies * below.triangles;
    totals.instances += node.copies * below.instances;
    totals.groups += node.copies * below.groups;
    totals.levels = std::max(totals.levels, below.levels + 1);
  }
  if (index != FileScene::root && node.is_group && totals.triangles > node.triangles) {
    ++totals.groups;
  }
  totals_[index] = totals;
  return totals;
}

void SceneWalk::check_size(std::uint64_t vertices, std::uint64_t triangles) const {
  if (std::max(vertices, triangles) <= most_scene_triangles) return;
  file_.fail("the scene has more triangles or vertices than the limit of " +
             std::to_string(most_scene_triangles));
}

void SceneWalk::run(VisitPart visit_part, VisitGroup visit_group) {
  visit_part_ = std::move(visit_part);
  visit_group_ = std::move(visit_group);
  visit(FileScene::root, unmoved, "", miss);
}

void SceneWalk::visit(std::size_t index, const Placement& placement, const std::string& given_name,
                      std::uint32_t group) {
  const SceneNode& node = nodes_[index];
  const std::string& name = given_name.empty() ? node.name : given_name;
  if (node.triangles != 0) visit_part_(index, placement, name, group);
  if (totals_[index]->triangles == node.triangles) return;
  if (visit_group_ && node.is_group && index != FileScene::root) group = visit_group_(name, group);
  const auto visit_children = [&](const Placement& outer) {
    for (const SceneNode::Child& child : node.children) {
      visit(child.node, child.in_world ? child.placement : composed(outer, child.placement),
            node.is_group || !child.name.empty() ? child.name : name, group);
    }
  };
  if (!node.load_copies) return visit_children(placement);
  for (const Placement& copy : node.load_copies()) visit_children(composed(placement, copy));
}

}  // namespace kerf::detail
