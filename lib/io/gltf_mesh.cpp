#include "io/gltf_mesh.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "io/faces.hpp"

namespace kerf::detail {
namespace {

/// Of morph targets with a weight, and of sets of four joints. Each is a pass over the vertices.
constexpr std::size_t most_vertex_passes = 256;

/// A weighted mean of placements. It is exact as long as they are all the same.
struct PlacementMean {
  Placement mean{};
  double total = 0;

  void add(const Placement& placement, double weight) {
    total += weight;
    const double share = weight / total;
    for (std::size_t i = 0; i < 3; ++i) {
      for (std::size_t k = 0; k < 4; ++k) mean[i][k] += share * (placement[i][k] - mean[i][k]);
    }
  }
};

Triangle with_first_vertex(const Triangle& corners, std::size_t first) {
  const auto shift = static_cast<std::uint32_t>(first);
  return {corners[0] + shift, corners[1] + shift, corners[2] + shift};
}

/// Most meshes have one primitive, which is then not copied.
template <class Item>
void move_to_end(std::vector<Item>&& items, std::vector<Item>& all) {
  if (all.empty()) {
    all = std::move(items);
  } else {
    all.insert(all.end(), items.begin(), items.end());
  }
}

}  // namespace

std::vector<GltfMorph> gltf_morphs(const GltfValue& weights) {
  std::vector<GltfMorph> morphs;
  const std::vector<double> all = weights.numbers();
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i] != 0) morphs.push_back({i, all[i]});
  }
  if (morphs.size() > most_vertex_passes) {
    weights.fail("uses more morph targets than the limit of " + std::to_string(most_vertex_passes));
  }
  return morphs;
}

GltfMesh::GltfMesh(const GltfModel& model, const GltfValue& json)
    : model_(model), default_morphs_(gltf_morphs(json["weights"])) {
  const GltfValue primitives = json["primitives"];
  if (primitives.size() == 0) json.fail("has no primitives");
  for (std::size_t i = 0; i < primitives.size(); ++i) add(primitives.at(i));
}

void GltfMesh::add(const GltfValue& json) {
  const std::uint64_t code = json["mode"].whole_or(4);
  if (code > 6) json.fail("has the unknown mode " + std::to_string(code));
  // Points and lines have no triangles.
  if (code < 4) return;
  const auto mode = static_cast<Mode>(code);
  const GltfValue attributes = json["attributes"];
  if (!json.has("attributes")) attributes.fail("is missing");
  if (!attributes["POSITION"]) return;
  const GltfAccessor positions(model_, attributes["POSITION"].whole(), 3);
  if (!positions.is_stored() && json["extensions"]["KHR_draco_mesh_compression"]) {
    json.fail("needs the extension 'KHR_draco_mesh_compression'; export it without");
  }
  const auto indices = json["indices"].reference();
  const std::size_t count = indices ? GltfAccessor(model_, *indices, 1).count() : positions.count();
  if (mode == Mode::list && count % 3 != 0) {
    json.fail("is a list of triangles with " + std::to_string(count) + " corners");
  }
  const std::size_t made = mode == Mode::list ? count / 3 : std::max<std::size_t>(count, 2) - 2;
  if (made == 0) return;
  primitives_.push_back({json, mode, positions.count(), made});
  // The sums stop beyond the limit of a scene, so that they cannot wrap.
  vertices_ = std::min<std::uint64_t>(vertices_ + positions.count(), miss);
  triangles_ = std::min<std::uint64_t>(triangles_ + made, miss);
}

/// `width` numbers for each vertex, from the accessor that `index` names.
std::vector<double> GltfMesh::attribute(const Primitive& primitive, const GltfValue& index,
                                        std::size_t width) const {
  const GltfAccessor accessor(model_, index.whole(), width);
  if (accessor.count() != primitive.vertices) {
    index.fail("has " + std::to_string(accessor.count()) + " items for " +
               std::to_string(primitive.vertices) + " positions");
  }
  return accessor.numbers();
}

std::vector<double> GltfMesh::morphed(const Primitive& primitive, const char* name,
                                      std::size_t width,
                                      const std::vector<GltfMorph>& morphs) const {
  std::vector<double> values = attribute(primitive, primitive.json["attributes"][name], width);
  for (const GltfMorph& morph : morphs) {
    const GltfValue index = primitive.json["targets"].at(morph.target)[name];
    if (!index) continue;
    const std::vector<double> steps = attribute(primitive, index, width);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += morph.weight * steps[i];
  }
  return values;
}

std::vector<Triangle> GltfMesh::corners(const Primitive& primitive) const {
  const auto accessor = primitive.json["indices"].reference();
  const std::vector<double> indices =
      accessor ? GltfAccessor(model_, *accessor, 1).numbers() : std::vector<double>();
  std::vector<Triangle> all(primitive.triangles);
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::array<std::size_t, 3> places = {3 * i, 3 * i + 1, 3 * i + 2};
    if (primitive.mode == Mode::strip) places = strip_triangle(i);
    if (primitive.mode == Mode::fan) places = {i + 1, i + 2, 0};
    for (std::size_t k = 0; k < 3; ++k) {
      const double index = accessor ? indices[places[k]] : static_cast<double>(places[k]);
      all[i][k] = index >= 0 && index < miss ? static_cast<std::uint32_t>(index) : miss;
      if (all[i][k] < primitive.vertices) continue;
      primitive.json.fail("has " + std::to_string(primitive.vertices) +
                          " vertices, so there is no vertex " + std::to_string(all[i][k]));
    }
  }
  return all;
}

/// Moves each vertex by the mean of its joints, and turns the triangles that those mirror.
void GltfMesh::bend(const Primitive& primitive, const GltfSkin& skin,
                    std::vector<double>& positions, std::vector<Triangle>& triangles) const {
  const GltfValue attributes = primitive.json["attributes"];
  std::vector<PlacementMean> means(primitive.vertices);
  for (std::size_t set = 0;; ++set) {
    const GltfValue index = attributes["JOINTS_" + std::to_string(set)];
    if (!index) break;
    if (set == most_vertex_passes) {
      attributes.fail("has more sets of joints than the limit of " + std::to_string(set));
    }
    const std::vector<double> joints = attribute(primitive, index, 4);
    const std::vector<double> weights =
        attribute(primitive, attributes["WEIGHTS_" + std::to_string(set)], 4);
    for (std::size_t i = 0; i < joints.size(); ++i) {
      if (weights[i] == 0) continue;
      if (!(weights[i] > 0)) index.fail("has a weight that is negative or not a number");
      if (!(joints[i] >= 0 && joints[i] < static_cast<double>(skin.joints.size()))) {
        index.fail("names a joint that the skin does not have");
      }
      means[i / 4].add(skin.joints[static_cast<std::size_t>(joints[i])], weights[i]);
    }
  }
  for (std::size_t i = 0; i < means.size(); ++i) {
    if (means[i].total == 0) means[i].mean = skin.unbound;
    double* const p = &positions[3 * i];
    std::copy_n(placed(means[i].mean, {p[0], p[1], p[2]}).data(), 3, p);
  }
  for (Triangle& triangle : triangles) {
    if (is_mirror(means[triangle[0]].mean)) std::swap(triangle[1], triangle[2]);
  }
}

io::MeshData GltfMesh::load(const std::vector<GltfMorph>& morphs,
                            const std::optional<GltfSkin>& skin) const {
  io::MeshData part;
  std::vector<double> coordinates;
  constexpr Triangle bare = {miss, miss, miss};
  for (const Primitive& primitive : primitives_) {
    std::vector<Triangle> own = corners(primitive);
    std::vector<double> positions = morphed(primitive, "POSITION", 3, morphs);
    if (skin) bend(primitive, *skin, positions, own);
    if (primitive.json["attributes"]["TEXCOORD_0"]) {
      part.uv_triangles.resize(part.triangles.size(), bare);
      for (const Triangle& triangle : own) {
        part.uv_triangles.push_back(with_first_vertex(triangle, part.uvs.size()));
      }
      // In glTF, v runs downwards.
      const std::vector<double> uvs = morphed(primitive, "TEXCOORD_0", 2, morphs);
      for (std::size_t i = 0; i < uvs.size(); i += 2) part.uvs.push_back({uvs[i], 1 - uvs[i + 1]});
    }
    for (Triangle& triangle : own) triangle = with_first_vertex(triangle, coordinates.size() / 3);
    move_to_end(std::move(own), part.triangles);
    move_to_end(std::move(positions), coordinates);
  }
  if (!part.uv_triangles.empty()) part.uv_triangles.resize(part.triangles.size(), bare);
  part.vertices = io::Rows(std::move(coordinates), 3);
  return part;
}

}  // namespace kerf::detail
