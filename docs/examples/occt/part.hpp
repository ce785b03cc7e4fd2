#pragma once

// All that a host needs between Open CASCADE and kerf.

#include <Bnd_Box.hxx>
#include <TopTools_IndexedMapOfShape.hxx>
#include <TopoDS_Shape.hxx>
#include <cmath>
#include <kerf/kerf.hpp>
#include <string>
#include <vector>

/// A B-rep and its triangles. Faces are numbered from 1, as `faces` has them.
struct Part {
  /// Reads a STEP file, in millimetres, and tessellates it.
  explicit Part(const std::string& path);

  TopoDS_Shape shape;
  TopTools_IndexedMapOfShape faces;
  Bnd_Box bounds;
  double deflection = 0;  ///< How far the triangles may be from the faces.

  std::vector<kerf::Double3> vertices;
  std::vector<kerf::Triangle> triangles;
  std::vector<int> face_of;  ///< For each triangle.
};

/// A face, or 0 for none, and how far away it is.
struct FaceAt {
  int face = 0;
  double distance = HUGE_VAL;
};

/// The first face on each ray. `mesh` has the part's triangles.
std::vector<FaceAt> pick_faces(const Part& part, const kerf::Mesh& mesh, kerf::View rays);

/// For face i + 1, its thinnest wall and the face on the other side of that.
std::vector<FaceAt> thinnest_walls(const Part& part, const kerf::Mesh& mesh);
