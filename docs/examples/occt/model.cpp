#include "model.hpp"

#include <BRepBndLib.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRep_Tool.hxx>
#include <Poly_PolygonOnTriangulation.hxx>
#include <Poly_Triangulation.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <TDF_LabelSequence.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <TopExp.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>
#include <TopoDS_Edge.hxx>
#include <TopoDS_Face.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <stdexcept>
#include <utility>

namespace {

std::string name_of(const TDF_Label& label) {
  Handle(TDataStd_Name) name;
  if (!label.FindAttribute(TDataStd_Name::GetID(), name)) return "unnamed";
  return TCollection_AsciiString(name->Get()).ToCString();
}

// Adds a body for each solid below `label`. `solids` gathers the distinct ones.
void gather_bodies(const TDF_Label& label, const TopLoc_Location& location,
                   TopTools_IndexedMapOfShape& solids, std::vector<Body>& bodies) {
  TDF_Label referred;
  TDF_LabelSequence components;
  if (XCAFDoc_ShapeTool::GetReferredShape(label, referred)) {
    gather_bodies(referred, location * XCAFDoc_ShapeTool::GetLocation(label), solids, bodies);
  } else if (XCAFDoc_ShapeTool::GetComponents(label, components)) {
    for (const TDF_Label& component : components)
      gather_bodies(component, location, solids, bodies);
  } else {
    for (TopExp_Explorer in(XCAFDoc_ShapeTool::GetShape(label), TopAbs_SOLID); in.More();
         in.Next()) {
      const auto part = static_cast<std::uint32_t>(solids.Add(in.Value().Located({})) - 1);
      bodies.push_back({name_of(label), part, location * in.Value().Location()});
    }
  }
}

// Faces need not share vertices: kerf lets no ray through between equal positions.
void add_face(Part& part, int number, std::vector<bool>& has_edge) {
  const TopoDS_Face& face = TopoDS::Face(part.faces(number));
  TopLoc_Location location;
  const Handle(Poly_Triangulation) patch = BRep_Tool::Triangulation(face, location);
  if (patch.IsNull()) throw std::runtime_error("cannot mesh face " + std::to_string(number));
  const auto first = static_cast<std::uint32_t>(part.vertices.size());
  for (int i = 1; i <= patch->NbNodes(); ++i) {
    const gp_Pnt point = patch->Node(i).Transformed(location);
    part.vertices.push_back({point.X(), point.Y(), point.Z()});
  }

  // Thickness needs normals that point out of the material.
  const bool reversed =
      (face.Orientation() == TopAbs_REVERSED) != location.Transformation().IsNegative();
  for (int i = 1; i <= patch->NbTriangles(); ++i) {
    const Poly_Triangle& nodes = patch->Triangle(i);
    part.triangles.push_back({first + nodes(1) - 1, first + nodes(2) - 1, first + nodes(3) - 1});
    if (reversed) std::swap(part.triangles.back()[1], part.triangles.back()[2]);
    part.face_of.push_back(number);
  }

  // The seam of a cylinder and the pole of a sphere are edges that nobody sees.
  for (TopExp_Explorer in(face, TopAbs_EDGE); in.More(); in.Next()) {
    const TopoDS_Edge& edge = TopoDS::Edge(in.Value());
    const int index = part.edges.FindIndex(edge);
    if (has_edge[index] || BRep_Tool::IsClosed(edge, face) || BRep_Tool::Degenerated(edge))
      continue;
    const auto& line = BRep_Tool::PolygonOnTriangulation(edge, patch, location);
    if (line.IsNull()) throw std::runtime_error("cannot mesh edge " + std::to_string(index));
    has_edge[index] = true;
    for (int i = 1; i < line->NbNodes(); ++i) {
      for (const int end : {i, i + 1, i + 1}) {
        part.segments.push_back(part.vertices[first + line->Node(end) - 1]);
      }
      part.edge_of.push_back(index);
    }
  }
}

Part meshed(const TopoDS_Shape& solid, double deflection) {
  const BRepMesh_IncrementalMesh mesher(solid, deflection);
  Part part;
  part.solid = solid;
  TopExp::MapShapes(solid, TopAbs_FACE, part.faces);
  TopExp::MapShapes(solid, TopAbs_EDGE, part.edges);
  std::vector<bool> has_edge(part.edges.Extent() + 1);
  for (int face = 1; face <= part.faces.Extent(); ++face) add_face(part, face, has_edge);
  return part;
}

}  // namespace

Model::Model(const std::string& path, double fineness) {
  Handle(TDocStd_Document) document = new TDocStd_Document("BinXCAF");
  const Handle(XCAFDoc_ShapeTool) shapes = XCAFDoc_DocumentTool::ShapeTool(document->Main());
  if (!STEPCAFControl_Reader().Perform(path.c_str(), document)) {
    throw std::runtime_error("cannot read a shape from the STEP file " + path);
  }
  TDF_LabelSequence roots;
  shapes->GetFreeShapes(roots);
  TopTools_IndexedMapOfShape solids;
  for (const TDF_Label& root : roots) {
    gather_bodies(root, {}, solids, bodies);
    BRepBndLib::Add(XCAFDoc_ShapeTool::GetShape(root), bounds);
  }
  if (bodies.empty()) throw std::runtime_error(path + " has no solids");
  deflection = diagonal() / fineness;
  for (int i = 1; i <= solids.Extent(); ++i) parts.push_back(meshed(solids(i), deflection));
}

std::size_t Model::face_count() const {
  std::size_t count = 0;
  for (const Body& body : bodies) count += parts[body.part].faces.Extent();
  return count;
}
