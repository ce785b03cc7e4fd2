#pragma once

// A STEP file as Open CASCADE reads and meshes it.

#include <Bnd_Box.hxx>
#include <TopLoc_Location.hxx>
#include <TopTools_IndexedMapOfShape.hxx>
#include <TopoDS_Shape.hxx>
#include <cmath>
#include <cstdint>
#include <kerf/types.hpp>
#include <string>
#include <vector>

/// A solid in its own frame, and its mesh. Faces and edges are numbered from 1, as the maps have
/// them.
struct Part {  // NOLINT(bugprone-exception-escape): Open CASCADE's maps are copied, not moved.
  TopoDS_Shape solid;
  TopTools_IndexedMapOfShape faces;
  TopTools_IndexedMapOfShape edges;

  std::vector<kerf::Double3> vertices;
  std::vector<kerf::Triangle> triangles;
  std::vector<int> face_of;  ///< For each triangle.

  /// A soup with a triangle (a, b, b) for each segment of each edge. No ray hits such a triangle,
  /// but kerf snaps to it.
  std::vector<kerf::Double3> segments;
  std::vector<int> edge_of;  ///< For each segment.
};

/// One placing of a part.
struct Body {
  std::string name;
  std::uint32_t part = 0;
  TopLoc_Location location;
};

struct Model {
  /// Reads the solids of a STEP file, in millimetres, and meshes each distinct one once. The
  /// deflection is the model's diagonal over `fineness`.
  explicit Model(const std::string& path, double fineness = 10000);

  [[nodiscard]] double diagonal() const { return std::sqrt(bounds.SquareExtent()); }

  /// Of all bodies together.
  [[nodiscard]] std::size_t face_count() const;

  std::vector<Part> parts;
  std::vector<Body> bodies;
  Bnd_Box bounds;
  double deflection = 0;  ///< How far the triangles may be from the faces.
};
