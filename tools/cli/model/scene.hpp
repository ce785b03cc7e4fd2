#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kerf/assembly.hpp"
#include "kerf/height_field.hpp"
#include "model/bodies.hpp"

namespace kerf::cli {

/// Hits whose instances are those of the model, and whose u and v are those of the flattened file.
struct SceneHits : InstanceHitLists {
  std::vector<std::int64_t> triangle;  ///< Flattened numbers, or -1, in place of `hits.triangle`.
};

struct ScenePoints {
  InstancePoints closest;
  std::vector<std::int64_t> triangle;  ///< Likewise in place of `closest.triangle`.
};

struct SceneSections {
  Sections sections;

  // For each point, in place of those of `sections`. A loop may run through several instances, and
  // the end of an open chain has the instance of its last segment.
  std::vector<std::int64_t> triangle;
  Array<std::uint32_t> instance;
};

/// A model or a height map on the device. A model is an Assembly of its bodies, or else one Mesh:
/// where that is as good, in double precision, and once the device has no room for the assembly.
class Scene {
 public:
  /// The context and the model outlive the scene. It reports the triangles that can never be hit.
  Scene(const Context& context, const Model& model, Joining joining);

  /// All of a height field is instance 0.
  explicit Scene(HeightField field);

  // As those of Surface and Mesh. Only list_hits() fills the offsets.
  void closest_hits(View rays, SceneHits& found, const HitFields& fields = {});
  void any_hits(View rays, Array<std::uint8_t>& hit);
  void list_hits(View rays, bool merge, SceneHits& found, const HitFields& fields = {});
  void closest_points(View points, ScenePoints& found, const DistanceOptions& options = {});
  void section(const Double3& normal, View heights, SceneSections& found);
  void inside_grid(const SampleGrid& grid, Array<std::uint8_t>& inside);
  void surface_grid(const SampleGrid& grid, Array<std::uint8_t>& surface);
  void distance_grid(const SampleGrid& grid, GridDistances& distances, const GridOptions& options);
  [[nodiscard]] bool is_solid();

  /// Tells the user that inside is approximate, if it is.
  void report_unless_solid();

  /// Names the first instance of the body that holds a point. See Holders.
  void inside(View points, Containment& found);

  /// A model that is held as one mesh is one body.
  [[nodiscard]] const Bodies& bodies() const { return bodies_; }

  /// Null unless the model is held as one mesh.
  [[nodiscard]] const Mesh* mesh() const { return mesh_ ? &*mesh_ : nullptr; }

  [[nodiscard]] std::uint64_t triangle_count() const {
    return field_ ? field_->triangle_count() : model_->triangle_count();
  }

 private:
  /// Runs `work` if there is an assembly. Returns false if there is none, or is none any longer
  /// because the work ran out of memory.
  template <class Work>
  bool with_assembly(const Work& work);

  std::uint64_t load_assembly();
  void load_flattened(const std::string& reason);

  [[nodiscard]] const Surface& surface() const;
  void number_by_bodies(Array<std::uint32_t>& instances, const Array<std::uint32_t>& triangles,
                        std::vector<std::int64_t>& numbers) const;
  void number_flat(Array<std::uint32_t>& instances, const Array<std::uint32_t>& triangles,
                   std::vector<std::int64_t>& numbers) const;
  void adopt_assembly_hits(SceneHits& found) const;
  void adopt_surface_hits(SceneHits& found);

  const Context* context_ = nullptr;
  const Model* model_ = nullptr;
  Bodies bodies_;
  std::vector<bool> mirrored_;  // For each body.
  std::optional<Assembly> assembly_;
  std::optional<Mesh> mesh_;
  std::optional<HeightField> field_;
  Hits surface_hits_;
};

}  // namespace kerf::cli
