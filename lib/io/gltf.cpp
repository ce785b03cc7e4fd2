// The triangles of a glTF scene, in its rest pose.

#include <algorithm>
#include <numeric>
#include <utility>

#include "io/faces.hpp"
#include "io/gltf_model.hpp"
#include "io/mesh_formats.hpp"
#include "io/scene.hpp"

namespace kerf::detail {
namespace {

/// A node has a matrix, column after column, or else is scaled, rotated and moved in that order.
Placement gltf_placement(const GltfModel& model, const tinygltf::Node& node) {
  const auto given = [&](const std::vector<double>& numbers, std::vector<double> otherwise) {
    if (numbers.empty()) return otherwise;
    if (numbers.size() != otherwise.size()) model.file().fail("a node's transform is incomplete");
    return numbers;
  };
  Placement placement{};
  if (!node.matrix.empty()) {
    const std::vector<double> matrix = given(node.matrix, std::vector<double>(16));
    for (std::size_t i = 0; i < 12; ++i) placement[i % 3][i / 3] = matrix[i / 3 * 4 + i % 3];
    return placement;
  }
  const std::vector<double> scale = given(node.scale, {1, 1, 1});
  const std::vector<double> move = given(node.translation, {0, 0, 0});
  const std::vector<double> q = given(node.rotation, {0, 0, 0, 1});
  // Files round their quaternions, so the length is not quite 1.
  const double squared = std::inner_product(q.begin(), q.end(), q.begin(), 0.0);
  const double twice = squared == 0 ? 0 : 2 / squared;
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

ScenePart load_primitive(const GltfModel& model, const tinygltf::Primitive& primitive,
                         std::size_t triangles) {
  ScenePart part{model.numbers(primitive.attributes.at("POSITION"), 3)};
  if (const auto uvs = primitive.attributes.find("TEXCOORD_0"); uvs != primitive.attributes.end()) {
    part.uvs = model.numbers(uvs->second, 2);
    if (part.uvs.size() / 2 != part.positions.size() / 3) {
      model.file().fail("a primitive has more or fewer UVs than positions");
    }
    // In glTF, v runs downwards.
    for (std::size_t i = 1; i < part.uvs.size(); i += 2) part.uvs[i] = 1 - part.uvs[i];
  }
  const bool indexed = primitive.indices >= 0;
  const std::vector<double> indices =
      indexed ? model.numbers(primitive.indices, 1) : std::vector<double>();
  part.triangles.resize(triangles);
  for (std::size_t i = 0; i < triangles; ++i) {
    std::array<std::size_t, 3> corners = {3 * i, 3 * i + 1, 3 * i + 2};
    if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP) corners = strip_triangle(i);
    if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN) corners = {i + 1, i + 2, 0};
    for (std::size_t k = 0; k < 3; ++k) {
      const double index = indexed ? indices[corners[k]] : static_cast<double>(corners[k]);
      part.triangles[i][k] = index >= 0 && index < miss ? static_cast<std::uint32_t>(index) : miss;
    }
  }
  return part;
}

/// Points and lines have no triangles.
SceneNode primitive_node(const GltfModel& model, const tinygltf::Primitive& primitive) {
  const auto positions = primitive.attributes.find("POSITION");
  if (primitive.mode < 0 || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
    model.file().fail("unknown primitive mode " + std::to_string(primitive.mode));
  }
  if (primitive.mode < TINYGLTF_MODE_TRIANGLES || positions == primitive.attributes.end())
    return {};
  const std::size_t vertices = model.count(positions->second);
  const std::size_t corners = primitive.indices >= 0 ? model.count(primitive.indices) : vertices;
  const bool list = primitive.mode == TINYGLTF_MODE_TRIANGLES;
  if (list && corners % 3 != 0) {
    model.file().fail("a list of triangles has " + std::to_string(corners) + " corners");
  }
  const std::size_t triangles = list ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
  return {{}, vertices, triangles, [&model, &primitive, triangles] {
            return load_primitive(model, primitive, triangles);
          }};
}

/// Those of the default scene, or of the first, or else every node without a parent.
std::vector<int> gltf_roots(const GltfModel& model) {
  if (!model->scenes.empty()) {
    return model.item(model->scenes, std::max(model->defaultScene, 0), "scene").nodes;
  }
  std::vector<int> roots(model->nodes.size());
  std::iota(roots.begin(), roots.end(), 0);
  for (const tinygltf::Node& node : model->nodes) {
    for (const int child : node.children) roots[child] = -1;
  }
  std::erase(roots, -1);
  return roots;
}

}  // namespace

io::MeshData read_gltf(InputFile file, const std::filesystem::path& folder) {
  const GltfModel model(std::move(file), folder);
  // The file's nodes, its meshes, the scene, and then the primitives.
  const std::size_t first_mesh = model->nodes.size();
  const std::size_t root = first_mesh + model->meshes.size();
  std::vector<SceneNode> nodes(root + 1);
  const auto adopt = [&](std::size_t parent, const std::vector<int>& children) {
    for (const int child : children) {
      const Placement placement = gltf_placement(model, model.item(model->nodes, child, "node"));
      nodes[parent].children.push_back({static_cast<std::size_t>(child), placement});
    }
  };
  for (std::size_t i = 0; i < first_mesh; ++i) {
    const tinygltf::Node& node = model->nodes[i];
    if (node.extensions.contains("EXT_mesh_gpu_instancing")) {
      model.file().fail("it uses the extension 'EXT_mesh_gpu_instancing'; export it without");
    }
    if (node.mesh != -1) {
      if (model.item(model->meshes, node.mesh, "mesh").primitives.empty()) {
        model.file().fail("mesh " + std::to_string(node.mesh) + " has no primitives");
      }
      nodes[i].children.push_back({first_mesh + node.mesh});
    }
    adopt(i, node.children);
  }
  adopt(root, gltf_roots(model));
  for (std::size_t i = 0; i < model->meshes.size(); ++i) {
    for (const tinygltf::Primitive& primitive : model->meshes[i].primitives) {
      nodes[first_mesh + i].children.push_back({nodes.size()});
      nodes.push_back(primitive_node(model, primitive));
    }
  }
  io::MeshData mesh = flatten_scene(nodes, root, model.file());
  mesh.unit = "meter";
  return mesh;
}

}  // namespace kerf::detail
