#pragma once

#include <optional>
#include <vector>

#include "io/gltf_accessor.hpp"
#include "io/scene.hpp"

namespace kerf::detail {

/// A morph target whose weight is not zero.
struct GltfMorph {
  std::size_t target = 0;
  double weight = 0;

  bool operator<(const GltfMorph& other) const {
    return target != other.target ? target < other.target : weight < other.weight;
  }
};

/// From the `weights` of a mesh or a node.
std::vector<GltfMorph> gltf_morphs(const GltfValue& weights);

struct GltfSkin {
  const std::vector<Placement>& joints;
  const Placement& unbound;  ///< Moves the vertices that no joint has a weight on.
};

/// The primitives of a mesh that have triangles. Their sizes are known before they are loaded.
class GltfMesh {
 public:
  /// `model` outlives this object.
  GltfMesh(const GltfModel& model, const GltfValue& json);

  [[nodiscard]] std::uint64_t vertices() const { return vertices_; }
  [[nodiscard]] std::uint64_t triangles() const { return triangles_; }
  [[nodiscard]] const std::vector<GltfMorph>& default_morphs() const { return default_morphs_; }

  /// The primitives one after another: morphed, and then skinned if there is a skin.
  [[nodiscard]] io::MeshData load(const std::vector<GltfMorph>& morphs,
                                  const std::optional<GltfSkin>& skin) const;

 private:
  enum class Mode { list = 4, strip = 5, fan = 6 };

  struct Primitive {
    GltfValue json;
    Mode mode;
    std::size_t vertices;
    std::size_t triangles;
  };

  void add(const GltfValue& json);
  [[nodiscard]] std::vector<double> attribute(const Primitive& primitive, const GltfValue& index,
                                              std::size_t width) const;
  [[nodiscard]] std::vector<double> morphed(const Primitive& primitive, const char* name,
                                            std::size_t width,
                                            const std::vector<GltfMorph>& morphs) const;
  [[nodiscard]] std::vector<Triangle> corners(const Primitive& primitive) const;
  void bend(const Primitive& primitive, const GltfSkin& skin, std::vector<double>& positions,
            std::vector<Triangle>& triangles) const;

  const GltfModel& model_;
  std::vector<Primitive> primitives_;
  std::vector<GltfMorph> default_morphs_;
  std::uint64_t vertices_ = 0;
  std::uint64_t triangles_ = 0;
};

}  // namespace kerf::detail
