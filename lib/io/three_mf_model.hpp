#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/scene.hpp"
#include "io/three_mf_package.hpp"

namespace kerf::detail {

/// What a slicer does with a shape. A region only carries print settings or steers supports.
enum class SlicerRole { material, region, negative };

/// A build item or a component.
struct ThreeMfUse {
  std::string part;  ///< The one that has the object, or empty for that of the use.
  std::uint32_t object = 0;
  Placement placement = unmoved;
  std::string name;
  SlicerRole role = SlicerRole::material;
};

struct ThreeMfObject {
  /// Triangles that a slicer does not print, from `first` to `last` inclusive.
  struct Volume {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    SlicerRole role = SlicerRole::region;
  };

  std::string name;
  std::vector<double> coordinates;
  std::vector<Triangle> triangles;
  std::vector<ThreeMfUse> components;
  std::vector<Volume> volumes;
  SlicerRole role = SlicerRole::material;  ///< Of the whole mesh.
  bool has_shape = false;                  ///< A mesh or components, even if empty.
  bool has_beams = false;
  bool low_resolution = false;  ///< The mesh only stands in for slices.
};

/// One model part of a 3MF file. Each numbers its objects for itself.
struct ThreeMfModel {
  std::optional<std::string> unit;
  bool requires_slices = false;
  std::map<std::uint32_t, ThreeMfObject> objects;
  std::vector<ThreeMfUse> items;
};

ThreeMfModel read_3mf_model(ThreeMfPackage& package, const std::string& name);

}  // namespace kerf::detail
