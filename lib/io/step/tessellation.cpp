#include "io/step/tessellation.hpp"

#include <BRepBndLib.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRep_Tool.hxx>
#include <Bnd_Box.hxx>
#include <Poly_Triangulation.hxx>
#include <Precision.hxx>
#include <TopExp_Explorer.hxx>
#include <TopTools_IndexedMapOfShape.hxx>
#include <TopoDS.hxx>
#include <TopoDS_Face.hxx>
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "io/step/refusal.hpp"

namespace kerf::step {
namespace {

// Deflections, as shares of the diagonal of a part's box. A ball at the least has tens of millions
// of triangles.
constexpr double usual_deflection = 1e-4;
constexpr double least_deflection = 1e-7;

/// Open CASCADE gives the faces on both sides of an edge the same points along it, so joining equal
/// positions closes a solid.
class FaceJoiner {
 public:
  FaceJoiner(detail::StepProduct& part, double millimeters)
      : part_(part), millimeters_(millimeters) {}

  /// Returns whether the face has been meshed.
  bool add(const TopoDS_Face& face, std::uint32_t number) {
    TopLoc_Location location;
    const Handle(Poly_Triangulation) patch = BRep_Tool::Triangulation(face, location);
    if (patch.IsNull() || patch->NbTriangles() == 0) return false;
    std::vector<std::uint32_t> vertices(patch->NbNodes());
    for (int i = 0; i < patch->NbNodes(); ++i) {
      vertices[i] = vertex_at(patch->Node(i + 1).Transformed(location));
    }
    const bool reversed =
        (face.Orientation() == TopAbs_REVERSED) != location.Transformation().IsNegative();
    for (int i = 1; i <= patch->NbTriangles(); ++i) {
      const Poly_Triangle& nodes = patch->Triangle(i);
      const std::uint32_t a = vertices[nodes(1) - 1];
      const std::uint32_t b = vertices[nodes(2) - 1];
      const std::uint32_t c = vertices[nodes(3) - 1];
      // At the pole of a sphere or the tip of a cone, one side has no length.
      if (a == b || b == c || c == a) continue;
      part_.triangles.push_back(reversed ? Triangle{a, c, b} : Triangle{a, b, c});
      part_.faces.push_back(number);
    }
    return true;
  }

 private:
  std::uint32_t vertex_at(const gp_Pnt& point) {
    const Double3 position = {point.X() / millimeters_, point.Y() / millimeters_,
                              point.Z() / millimeters_};
    if (!std::isfinite(position[0] + position[1] + position[2])) {
      throw Refusal("the part '" + part_.name + "' has a point that is not finite");
    }
    const auto [found, is_new] =
        numbers_.try_emplace(position, static_cast<std::uint32_t>(numbers_.size()));
    if (is_new) part_.coordinates.insert(part_.coordinates.end(), position.begin(), position.end());
    return found->second;
  }

  detail::StepProduct& part_;
  double millimeters_;
  std::map<Double3, std::uint32_t> numbers_;
};

/// Of the faces alone, since a part may also hold axes and sketches of any size.
double diagonal_of(const TopoDS_Shape& shape) {
  Bnd_Box box;
  for (TopExp_Explorer face(shape, TopAbs_FACE); face.More(); face.Next()) {
    BRepBndLib::Add(face.Current(), box, false);
  }
  return box.HasFinitePart() ? std::sqrt(box.FinitePart().SquareExtent()) : 0;
}

}  // namespace

void tessellate(const TopoDS_Shape& shape, std::optional<double> deflection, double millimeters,
                detail::StepProduct& part, std::vector<std::string>& remarks) {
  if (!TopExp_Explorer(shape, TopAbs_FACE).More()) return;
  const double diagonal = diagonal_of(shape);
  const double wanted = deflection ? *deflection * millimeters : usual_deflection * diagonal;
  if (wanted < least_deflection * diagonal) {
    throw Refusal("the deflection is below a ten-millionth of the size of the part '" + part.name +
                  "', which is " + std::to_string(diagonal / millimeters));
  }
  IMeshTools_Parameters parameters;
  parameters.Deflection = std::max(std::min(wanted, diagonal), 2 * Precision::Confusion());
  const BRepMesh_IncrementalMesh mesher(shape, parameters);

  FaceJoiner joiner(part, millimeters);
  TopTools_IndexedMapOfShape faces;
  std::vector<std::uint32_t> bare;
  // Two solids may share a face, which each then has with its own side out.
  for (TopExp_Explorer face(shape, TopAbs_FACE); face.More(); face.Next()) {
    const auto number = static_cast<std::uint32_t>(faces.Add(face.Current()) - 1);
    if (!joiner.add(TopoDS::Face(face.Current()), number)) bare.push_back(number);
  }
  if (bare.empty()) return;
  remarks.push_back("Open CASCADE could not mesh face " + std::to_string(bare.front()) +
                    (bare.size() > 1 ? " and " + std::to_string(bare.size() - 1) + " more" : "") +
                    " of the part '" + part.name + "'");
}

}  // namespace kerf::step
