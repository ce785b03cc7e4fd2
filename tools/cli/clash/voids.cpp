#include "clash/voids.hpp"

#include <map>
#include <utility>

#include "corners.hpp"
#include "kerf/collisions.hpp"
#include "model/box_tree.hpp"
#include "model/enclosure.hpp"

namespace kerf::cli {
namespace {

/// 1 if a mesh encloses a volume and faces outwards, -1 if it faces inwards, and otherwise 0.
int facing_of(const io::MeshData& mesh) {
  Enclosure enclosure(box_of(mesh).centre());
  for (std::size_t i = 0, count = mesh.triangle_count(); i < count; ++i) {
    const Corners corners = corners_of(mesh, i);
    if (corners.finite()) enclosure.add(corners);
  }
  if (!enclosure.is_nearly_closed()) return 0;
  return enclosure.volume() > 0 ? 1 : -1;
}

}  // namespace

void join_voids(const Context& context, const Model& model, Bodies& bodies) {
  std::vector<int> facings;
  for (std::uint32_t shape = 0; shape < bodies.shapes.size(); ++shape) {
    facings.push_back(facing_of(*bodies.mesh(model, shape)));
  }
  if (std::find(facings.begin(), facings.end(), -1) == facings.end()) return;

  std::map<std::uint32_t, Mesh> meshes;
  const auto mesh_of = [&](const Body& body) -> const Mesh& {
    if (!meshes.contains(body.shape)) {
      meshes.emplace(body.shape, io::make_mesh(context, *bodies.mesh(model, body.shape)));
    }
    return meshes.at(body.shape);
  };
  const auto is_void_of = [&](const Body& inner, const Body& outer) {
    if (facings[outer.shape] != 1 || !mesh_of(inner).is_closed()) return false;
    const Clearance gap =
        clearance(mesh_of(inner), inner.pose, mesh_of(outer), outer.pose, {.max_distance = 0});
    return gap && gap.triangle_b == miss;
  };

  const std::vector<Box> boxes = bodies.boxes(model);
  const BoxTree tree(boxes);
  std::map<std::uint32_t, Members> voids;  // By the body round them.
  for (std::uint32_t i = 0; i < boxes.size(); ++i) {
    if (facings[bodies.list[i].shape] != -1) continue;
    std::uint32_t holder = miss;
    tree.visit_near({boxes[i].centre(), boxes[i].centre()}, 0, [&](std::uint32_t j) {
      const bool smaller = holder == miss || boxes[j].size() < boxes[holder].size();
      if (smaller && is_void_of(bodies.list[i], bodies.list[j])) holder = j;
    });
    if (holder == miss) continue;
    const Members own = std::exchange(bodies.list[i].members, {});
    voids[holder].insert(voids[holder].end(), own.begin(), own.end());
  }
  for (auto& [holder, members] : voids) {
    const Members own = std::exchange(bodies.list[holder].members, {});
    members.insert(members.end(), own.begin(), own.end());
    std::sort(members.begin(), members.end());
    bodies.add(model, std::move(members));
  }
  std::erase_if(bodies.list, [](const Body& body) { return body.members.empty(); });
  bodies.tidy();
}

}  // namespace kerf::cli
