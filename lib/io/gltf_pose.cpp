#include "io/gltf_pose.hpp"

#include <numeric>
#include <utility>

#include "io/gltf_accessor.hpp"

namespace kerf::detail {
namespace {

/// From the 16 numbers of a matrix, column after column.
Placement placement_of_columns(const double* matrix) {
  Placement placement{};
  for (std::size_t i = 0; i < 12; ++i) placement[i % 3][i / 3] = matrix[i / 3 * 4 + i % 3];
  return placement;
}

}  // namespace

Placement gltf_placement(const double* scale, const double* q, const double* move) {
  // Files round their quaternions, so the length is not quite 1.
  const double squared = std::inner_product(q, q + 4, q, 0.0);
  const double twice = squared == 0 ? 0 : 2 / squared;
  Placement placement{};
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t j = (i + 1) % 3;
    const std::size_t k = (i + 2) % 3;
    placement[i][i] = (1 - twice * (q[j] * q[j] + q[k] * q[k])) * scale[i];
    placement[i][j] = twice * (q[i] * q[j] - q[k] * q[3]) * scale[j];
    placement[i][k] = twice * (q[i] * q[k] + q[j] * q[3]) * scale[k];
    placement[i][3] = move[i];
  }
  return placement;
}

/// A node has a matrix, or else is scaled, rotated and moved in that order.
Placement gltf_placement(const GltfValue& node) {
  const auto given = [&](const char* key, std::vector<double> otherwise) {
    const GltfValue value = node[key];
    if (!value) return otherwise;
    if (value.size() != otherwise.size()) {
      value.fail("needs " + std::to_string(otherwise.size()) +
                 " numbers, or the transform is incomplete");
    }
    return value.numbers();
  };
  if (node["matrix"]) return placement_of_columns(given("matrix", std::vector<double>(16)).data());
  const std::vector<double> scale = given("scale", {1, 1, 1});
  const std::vector<double> move = given("translation", {0, 0, 0});
  const std::vector<double> q = given("rotation", {0, 0, 0, 1});
  return gltf_placement(scale.data(), q.data(), move.data());
}

const std::vector<std::optional<std::size_t>>& GltfPose::parents() {
  if (!parents_.empty()) return parents_;
  const GltfValue nodes = model_["nodes"];
  parents_.resize(nodes.size());
  for (std::size_t i = 0; i < parents_.size(); ++i) {
    const GltfValue children = nodes.at(i)["children"];
    for (std::size_t k = 0; k < children.size(); ++k) {
      const std::uint64_t child = children.at(k).whole();
      if (child >= parents_.size()) model_.file().fail("there is no node " + std::to_string(child));
      parents_[child] = i;
    }
  }
  return parents_;
}

std::vector<std::size_t> GltfPose::roots() {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < parents().size(); ++i) {
    if (!parents_[i]) found.push_back(i);
  }
  return found;
}

const Placement& GltfPose::world(std::size_t node, std::size_t depth) {
  if (const auto found = worlds_.find(node); found != worlds_.end()) return found->second;
  if (depth > deepest_nesting) {
    model_.file().fail("a node contains itself, or nodes are nested more than " +
                       std::to_string(deepest_nesting) + " deep");
  }
  Placement placement = gltf_placement(model_.item("nodes", node, "node"));
  if (const auto parent = parents()[node]) {
    placement = composed(world(*parent, depth + 1), placement);
  }
  return worlds_[node] = placement;
}

const std::vector<Placement>& GltfPose::joints(std::size_t skin) {
  if (const auto found = joints_.find(skin); found != joints_.end()) return found->second;
  const GltfValue json = model_.item("skins", skin, "skin");
  const GltfValue nodes = json["joints"];
  std::vector<Placement> all(nodes.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = world(nodes.at(i).whole());
  if (const auto accessor = json["inverseBindMatrices"].reference()) {
    const std::vector<double> inverses = GltfAccessor(model_, *accessor, 16).numbers(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = composed(all[i], placement_of_columns(&inverses[16 * i]));
    }
  }
  return joints_[skin] = std::move(all);
}

}  // namespace kerf::detail
