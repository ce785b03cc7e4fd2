#pragma once

#include <cstdint>
#include <vector>

#include "model/bodies.hpp"

namespace kerf::cli {

/// A model on the device as posed meshes, for the queries of one mesh against another.
class BodyMeshes {
 public:
  /// The model outlives this. It reports the triangles that take no part.
  BodyMeshes(const Context& context, const Model& model, Joining joining);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const std::vector<Body>& list() const { return bodies_.list; }

  /// For each body, with room for rounding.
  [[nodiscard]] const std::vector<Box>& boxes() const { return boxes_; }

  /// One for each shape.
  [[nodiscard]] const std::vector<Mesh>& meshes() const { return meshes_; }
  [[nodiscard]] const Mesh& mesh(std::uint32_t body) const { return meshes_[list()[body].shape]; }
  [[nodiscard]] const Pose& pose(std::uint32_t body) const { return list()[body].pose; }

  /// The flattened number of a body's triangle, or -1 for kerf::miss.
  [[nodiscard]] std::int64_t number(std::uint32_t body, std::uint32_t triangle) const {
    return bodies_.locate(model_, body, triangle).number;
  }

 private:
  const Model& model_;
  Bodies bodies_;
  std::vector<Box> boxes_;
  std::vector<Mesh> meshes_;
};

}  // namespace kerf::cli
