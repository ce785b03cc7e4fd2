#include "part.hpp"

#include <BRepBndLib.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRep_Tool.hxx>
#include <Poly_Triangulation.hxx>
#include <STEPControl_Reader.hxx>
#include <TopExp.hxx>
#include <TopoDS.hxx>
#include <TopoDS_Face.hxx>
#include <stdexcept>
#include <utility>

Part::Part(const std::string& path) {
  STEPControl_Reader reader;
  if (reader.ReadFile(path.c_str()) != IFSelect_RetDone || reader.TransferRoots() == 0) {
    throw std::runtime_error("cannot read a shape from the STEP file " + path);
  }
  shape = reader.OneShape();
  TopExp::MapShapes(shape, TopAbs_FACE, faces);
  if (faces.IsEmpty()) throw std::runtime_error(path + " has no faces");
  BRepBndLib::Add(shape, bounds);
  deflection = std::sqrt(bounds.SquareExtent()) / 10000;
  const BRepMesh_IncrementalMesh mesher(shape, deflection);

  // Faces need not share vertices: kerf lets no ray through between equal positions.
  for (int number = 1; number <= faces.Extent(); ++number) {
    const TopoDS_Face& face = TopoDS::Face(faces(number));
    TopLoc_Location location;
    const Handle(Poly_Triangulation) patch = BRep_Tool::Triangulation(face, location);
    if (patch.IsNull())
      throw std::runtime_error("cannot tessellate face " + std::to_string(number));
    const auto first = static_cast<std::uint32_t>(vertices.size());
    for (int i = 1; i <= patch->NbNodes(); ++i) {
      const gp_Pnt point = patch->Node(i).Transformed(location);
      vertices.push_back({point.X(), point.Y(), point.Z()});
    }
    // Thickness needs normals that point out of the material.
    const bool reversed =
        (face.Orientation() == TopAbs_REVERSED) != location.Transformation().IsNegative();
    for (int i = 1; i <= patch->NbTriangles(); ++i) {
      const Poly_Triangle& nodes = patch->Triangle(i);
      triangles.push_back({first + nodes(1) - 1, first + nodes(2) - 1, first + nodes(3) - 1});
      if (reversed) std::swap(triangles.back()[1], triangles.back()[2]);
      face_of.push_back(number);
    }
  }
}

std::vector<FaceAt> pick_faces(const Part& part, const kerf::Mesh& mesh, kerf::View rays) {
  std::vector<FaceAt> picks;
  for (const kerf::Hit hit : mesh.closest_hits(rays)) {
    picks.push_back(hit ? FaceAt{part.face_of[hit.triangle], hit.t} : FaceAt{});
  }
  return picks;
}

std::vector<FaceAt> thinnest_walls(const Part& part, const kerf::Mesh& mesh) {
  const kerf::Walls walls = mesh.thickness();
  std::vector<FaceAt> thinnest(part.faces.Extent());
  for (std::size_t i = 0; i < walls.size(); ++i) {
    FaceAt& least = thinnest[part.face_of[i] - 1];
    if (walls.thickness[i] < least.distance) {
      least = {part.face_of[walls.opposite[i]], walls.thickness[i]};
    }
  }
  return thinnest;
}
