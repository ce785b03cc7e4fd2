#pragma once

// What `kerf intersections` and `kerf clearance` share.

#include <cstdint>
#include <optional>
#include <string>

#include "model/model.hpp"
#include "query.hpp"
#include "surface_file.hpp"

namespace kerf::cli {

struct MeshPairFlags {
  ModelFlags meshes;  ///< Its paths are A and B.
  std::string output;
  QueryFlags query;
};

/// Adds A, B, -o, and the flags of a model and of a query.
void add_mesh_pair_options(Command& command, MeshPairFlags& flags, bool needs_b);

/// The files A and B. It reports if their units differ.
struct ModelPair {
  explicit ModelPair(const MeshPairFlags& flags);

  Model a;
  std::optional<Model> b;
};

/// The instance of a flattened triangle, or kerf::miss for -1.
std::uint32_t instance_or_miss(const Model& model, std::int64_t triangle);

}  // namespace kerf::cli
