// usage: step-picks FILE.step [FINENESS]
//
// Holds the host's picks, rubber band and snaps against Open CASCADE's exact surfaces and curves,
// and times the picks of both. The deflection is the model's diagonal over FINENESS.

#include <BRepBndLib.hxx>
#include <BRepBuilderAPI_MakeVertex.hxx>
#include <BRepExtrema_DistShapeShape.hxx>
#include <BRep_Builder.hxx>
#include <BRep_Tool.hxx>
#include <IntCurvesFace_ShapeIntersector.hxx>
#include <Precision.hxx>
#include <Standard_Failure.hxx>
#include <TopoDS.hxx>
#include <TopoDS_Compound.hxx>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numbers>
#include <random>

#include "camera.hpp"
#include "host.hpp"

namespace {

constexpr std::size_t pick_count = 2000;
constexpr std::size_t most_excused = pick_count / 100;
constexpr std::size_t snap_count = 200;

enum class Verdict {
  same,         // The same body and face at the same depth, or nothing for both.
  in_contact,   // Open CASCADE has kerf's face too, of another body, at the depth of its own.
  near_border,  // Open CASCADE has kerf's answer for a line two deflections aside.
  wrong,
};

// Open CASCADE's picks, which see no triangle.
class Exact {
 public:
  explicit Exact(const Model& model) : reach_(2 * model.deflection) {
    TopoDS_Compound all;
    BRep_Builder().MakeCompound(all);
    for (std::uint32_t body = 0; body < model.bodies.size(); ++body) {
      const Part& part = model.parts[model.bodies[body].part];
      const TopLoc_Location& location = model.bodies[body].location;
      BRep_Builder().Add(all, part.solid.Moved(location));
      for (int face = 1; face <= part.faces.Extent(); ++face) {
        names_[faces_.Add(part.faces(face).Moved(location))] = {body, face};
      }
    }
    intersector_.Load(all, Precision::Confusion());
  }

  [[nodiscard]] const TopTools_IndexedMapOfShape& faces() const { return faces_; }

  Pick pick(const gp_Lin& sight) {
    intersector_.PerformNearest(sight, 0, Precision::Infinite());
    Pick nearest;
    for (int i = 1; i <= intersector_.NbPnt(); ++i) {
      if (hit(i).distance < nearest.distance) nearest = hit(i);
    }
    return nearest;
  }

  Verdict judge(const gp_Lin& sight, const Pick& exact, const Pick& given) {
    if (given.face == exact.face) {
      const bool level = !given.face || std::abs(given.distance - exact.distance) <= reach_;
      return level || is_seen_aside(sight, exact, given) ? Verdict::same : Verdict::wrong;
    }
    if (is_in_contact(sight, exact, given)) return Verdict::in_contact;
    return is_seen_aside(sight, exact, given) ? Verdict::near_border : Verdict::wrong;
  }

 private:
  [[nodiscard]] Pick hit(int i) const {
    return {names_.at(faces_.FindIndex(intersector_.Face(i))), intersector_.WParameter(i)};
  }

  bool is_in_contact(const gp_Lin& sight, const Pick& exact, const Pick& given) {
    if (!exact.face || given.face.body == exact.face.body) return false;
    intersector_.Perform(sight, 0, exact.distance + reach_);
    for (int i = 1; i <= intersector_.NbPnt(); ++i) {
      if (hit(i).face == given.face && std::abs(hit(i).distance - given.distance) <= reach_)
        return true;
    }
    return false;
  }

  // Triangles stray from the faces by the deflection. That moves a hit along a slanted face, and
  // onto another face beside a border or a silhouette. So the exact picks of a ring of lines must
  // include the given face, and their depths must enclose its depth.
  bool is_seen_aside(const gp_Lin& sight, const Pick& exact, const Pick& given) {
    const gp_Ax2 frame(sight.Location(), sight.Direction());
    bool same_face = false;
    bool before = false;
    bool beyond = false;
    for (int i = 0; i <= 16 && !(same_face && before && beyond); ++i) {
      const gp_Dir aside = frame.XDirection().Rotated(frame.Axis(), i * std::numbers::pi * 7 / 8);
      const Pick seen = i == 0 ? exact : pick(sight.Translated(reach_ * gp_Vec(aside)));
      same_face = same_face || seen.face == given.face;
      before = before || seen.distance <= given.distance + reach_;
      beyond = beyond || seen.distance >= given.distance - reach_;
    }
    return same_face && before && beyond;
  }

  double reach_;
  TopTools_IndexedMapOfShape faces_;
  std::map<int, Face> names_;
  IntCurvesFace_ShapeIntersector intersector_;
};

template <class Work>
double milliseconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

// From outside the model, through a random point of the box of each face in turn.
std::vector<gp_Lin> lines_of_sight(const TopTools_IndexedMapOfShape& faces, double diagonal) {
  std::mt19937 dice(1);
  const auto point_in = [&dice](const gp_XYZ& low, const gp_XYZ& high) {
    gp_XYZ point;
    for (int k = 1; k <= 3; ++k) {
      const double share = 0x1p-32 * static_cast<double>(dice());
      point.SetCoord(k, std::lerp(low.Coord(k), high.Coord(k), share));
    }
    return point;
  };
  std::vector<gp_Lin> sights;
  while (sights.size() < pick_count) {
    Bnd_Box box;
    BRepBndLib::Add(faces(1 + static_cast<int>(sights.size()) % faces.Extent()), box);
    const gp_XYZ target = point_in(box.CornerMin().XYZ(), box.CornerMax().XYZ());
    const gp_Dir direction = point_in({-1, -1, -1}, {1, 1, 1});
    sights.emplace_back(gp_Pnt(target - direction.XYZ() * diagonal), direction);
  }
  return sights;
}

bool check_picks(const Host& host, Exact& exact, const std::vector<gp_Lin>& sights,
                 std::vector<Pick>& wanted) {
  const double intersect = milliseconds_of([&] {
    for (const gp_Lin& sight : sights) wanted.push_back(exact.pick(sight));
  });
  // The first calls compile kernels, and are not timed.
  (void)host.pick(sights.front());
  std::vector<Pick> picks = host.pick(sights);
  const double singly = milliseconds_of([&] {
    for (const gp_Lin& sight : sights) (void)host.pick(sight);
  });
  const double together = milliseconds_of([&] { picks = host.pick(sights); });

  std::map<Verdict, std::size_t> counts;
  std::multiset<Face> named;
  for (std::size_t i = 0; i < pick_count; ++i) {
    if (wanted[i].face) named.insert(wanted[i].face);
    const Verdict verdict = exact.judge(sights[i], wanted[i], picks[i]);
    ++counts[verdict];
    if (verdict == Verdict::same) continue;
    std::printf(
        "pick %zu is %s: kerf has face %d of body %d at %g, and Open CASCADE face %d of body %d at "
        "%g\n",
        i, verdict == Verdict::wrong ? "WRONG" : "excused", picks[i].face.number,
        static_cast<int>(picks[i].face.body), picks[i].distance, wanted[i].face.number,
        static_cast<int>(wanted[i].face.body), wanted[i].distance);
  }
  std::printf("Picks: %zu, of which %zu hit %zu different faces\n", pick_count, named.size(),
              std::set<Face>(named.begin(), named.end()).size());
  std::printf("Same: %zu, in contact: %zu, near a border: %zu, wrong: %zu\n", counts[Verdict::same],
              counts[Verdict::in_contact], counts[Verdict::near_border], counts[Verdict::wrong]);
  std::printf("A pick in ms: Open CASCADE %.4f, kerf %.4f one to a call and %.4f all at once\n",
              intersect / pick_count, singly / pick_count, together / pick_count);
  return named.size() > pick_count / 2 && counts[Verdict::wrong] == 0 &&
         counts[Verdict::same] + most_excused >= pick_count;
}

bool check_band(const Model& model, const Host& host) {
  const std::size_t found = host.faces_in(Camera(model.bounds).band(-1, -1, 1, 1)).size();
  std::printf("A band round all finds %zu of %zu faces\n", found, model.face_count());
  return found == model.face_count();
}

bool check_snaps(const Model& model, const Host& host, std::span<const gp_Lin> sights) {
  std::size_t caught = 0;
  std::size_t astray = 0;
  for (const gp_Lin& sight : sights) {
    const EdgePoint snap = host.snap(sight);
    if (snap.edge == 0) continue;
    const Body& body = model.bodies[snap.body];
    const TopoDS_Shape edge = model.parts[body.part].edges(snap.edge).Moved(body.location);
    const BRepExtrema_DistShapeShape gap(BRepBuilderAPI_MakeVertex(snap.point).Shape(), edge);
    ++caught;
    if (gap.Value() > 2 * model.deflection + BRep_Tool::Tolerance(TopoDS::Edge(edge))) ++astray;
  }
  std::printf("Snaps: %zu of %zu catch an edge, and %zu lie off it\n", caught, sights.size(),
              astray);
  return caught != 0 && astray == 0;
}

// The comparison must notice a body that only kerf has moved, by ten deflections.
bool check_planted_drag(const Model& model, Host& host, Exact& exact,
                        const std::vector<gp_Lin>& sights, const std::vector<Pick>& wanted) {
  gp_Trsf offset;
  offset.SetTranslation(10 * model.deflection * gp_Vec(gp_Dir(1, 1, 1)));
  host.drag(std::ranges::min(wanted, {}, &Pick::distance).face.body, offset);
  const std::vector<Pick> picks = host.pick(sights);
  for (std::size_t i = 0; i < pick_count; ++i) {
    if (exact.judge(sights[i], wanted[i], picks[i]) == Verdict::wrong) return true;
  }
  std::puts("A body out of place went unnoticed");
  return false;
}

}  // namespace

int main(int argc, char** argv) try {
  char* end = nullptr;
  const double fineness = argc == 3 ? std::strtod(argv[2], &end) : 10000;
  if (argc < 2 || argc > 3 || (argc == 3 && *end != 0) || !(fineness >= 100 && fineness <= 1e6)) {
    std::fputs("usage: step-picks FILE.step [FINENESS], where FINENESS is from 100 to 1000000\n",
               stderr);
    return 2;
  }
  const Model model(argv[1], fineness);
  const kerf::Context context;
  Host host(context, model);
  std::size_t triangles = 0;
  for (const Part& part : model.parts) triangles += part.triangles.size();
  std::printf("Bodies: %zu, from %zu triangles within %g mm, on %s\n", model.bodies.size(),
              triangles, model.deflection, context.device().name.c_str());

  Exact exact(model);
  const std::vector<gp_Lin> sights = lines_of_sight(exact.faces(), model.diagonal());
  std::vector<Pick> wanted;
  const bool passed = check_picks(host, exact, sights, wanted) && check_band(model, host) &&
                      check_snaps(model, host, {sights.data(), snap_count}) &&
                      check_planted_drag(model, host, exact, sights, wanted);
  std::puts(passed ? "Passed" : "FAILED");
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
} catch (const Standard_Failure& error) {
  std::fprintf(stderr, "%s\n", error.GetMessageString());
  return 1;
}
