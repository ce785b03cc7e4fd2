// usage: step-part FILE.step
//
// Prints the thinnest wall of each face. Then picks faces with random rays, both with kerf and with
// Open CASCADE's intersector of the exact surfaces, times the two, and fails unless they agree.

#include <IntCurvesFace_ShapeIntersector.hxx>
#include <Precision.hxx>
#include <Standard_Failure.hxx>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <gp_Ax2.hxx>
#include <gp_Lin.hxx>
#include <numbers>
#include <random>

#include "part.hpp"

namespace {

constexpr std::size_t ray_count = 2000;

template <class Work>
double milliseconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

kerf::DoubleRay ray_along(const gp_Lin& line) {
  const gp_Pnt& from = line.Location();
  const gp_Dir& along = line.Direction();
  return {{from.X(), from.Y(), from.Z()}, {along.X(), along.Y(), along.Z()}};
}

// From outside the part, through random points of its box.
std::vector<gp_Lin> lines_of_sight(const Bnd_Box& bounds) {
  std::mt19937 dice(1);
  const auto point_in = [&dice](const gp_XYZ& low, const gp_XYZ& high) {
    gp_XYZ point;
    for (int k = 1; k <= 3; ++k) {
      const double share = 0x1p-32 * static_cast<double>(dice());
      point.SetCoord(k, std::lerp(low.Coord(k), high.Coord(k), share));
    }
    return point;
  };
  std::vector<gp_Lin> lines;
  while (lines.size() < ray_count) {
    const gp_XYZ target = point_in(bounds.CornerMin().XYZ(), bounds.CornerMax().XYZ());
    const gp_Dir direction = point_in({-1, -1, -1}, {1, 1, 1});
    lines.emplace_back(gp_Pnt(target - direction.XYZ() * std::sqrt(bounds.SquareExtent())),
                       direction);
  }
  return lines;
}

FaceAt pick_exactly(const Part& part, IntCurvesFace_ShapeIntersector& exact, const gp_Lin& line) {
  exact.PerformNearest(line, 0, Precision::Infinite());
  FaceAt nearest;
  for (int i = 1; i <= exact.NbPnt(); ++i) {
    if (exact.WParameter(i) < nearest.distance) {
      nearest = {part.faces.FindIndex(exact.Face(i)), exact.WParameter(i)};
    }
  }
  return nearest;
}

// Triangles stray from the faces by the deflection, which moves a hit along a slanted face, and
// onto another face beside an edge or a silhouette. So an exact pick must be among kerf's picks of
// the rays that are about that near.
bool within_deflection(const Part& part, const kerf::Mesh& mesh, const gp_Lin& line,
                       const FaceAt& exact) {
  const double reach = 2 * part.deflection;
  const gp_Ax2 frame(line.Location(), line.Direction());
  std::vector<kerf::DoubleRay> rays = {ray_along(line)};
  for (int i = 0; i < 16; ++i) {
    const gp_Dir aside = frame.XDirection().Rotated(frame.Axis(), i * std::numbers::pi / 8);
    rays.push_back(ray_along(line.Translated(reach * gp_Vec(aside))));
  }
  bool same_face = false;
  bool before = false;
  bool beyond = false;
  for (const FaceAt& pick : pick_faces(part, mesh, rays)) {
    same_face = same_face || pick.face == exact.face;
    before = before || pick.distance <= exact.distance + reach;
    beyond = beyond || pick.distance >= exact.distance - reach;
  }
  return same_face && before && beyond;
}

bool compare_picks(const Part& part, const kerf::Context& context) {
  const std::vector<gp_Lin> lines = lines_of_sight(part.bounds);
  std::vector<kerf::DoubleRay> rays(lines.size());
  std::transform(lines.begin(), lines.end(), rays.begin(), ray_along);

  IntCurvesFace_ShapeIntersector intersector;
  std::vector<FaceAt> exact;
  const double load =
      milliseconds_of([&] { intersector.Load(part.shape, Precision::Confusion()); });
  const double intersect = milliseconds_of([&] {
    for (const gp_Lin& line : lines) exact.push_back(pick_exactly(part, intersector, line));
  });

  // The first calls compile kernels, and are not timed.
  kerf::Mesh mesh(context, part.vertices, part.triangles);
  pick_faces(part, mesh, {rays.data(), 1});
  std::vector<FaceAt> picks = pick_faces(part, mesh, rays);
  const double build = milliseconds_of([&] { mesh.assign(part.vertices, part.triangles); });
  const double singly = milliseconds_of([&] {
    for (const kerf::DoubleRay& ray : rays) pick_faces(part, mesh, {&ray, 1});
  });
  const double together = milliseconds_of([&] { picks = pick_faces(part, mesh, rays); });

  std::size_t hits = 0;
  std::size_t other_face = 0;
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < ray_count; ++i) {
    hits += exact[i].face != 0 ? 1 : 0;
    other_face += picks[i].face != exact[i].face ? 1 : 0;
    if (within_deflection(part, mesh, lines[i], exact[i])) continue;
    ++wrong;
    std::printf("ray %zu: kerf has face %d at %g, and Open CASCADE face %d at %g\n", i,
                picks[i].face, picks[i].distance, exact[i].face, exact[i].distance);
  }
  std::printf("\n%zu rays, of which %zu hit: %zu pick the same face or none,\n", ray_count, hits,
              ray_count - other_face);
  std::printf("and %zu differ by more than the tessellation explains.\n\n", wrong);
  std::printf("%-13s %10s %22s %22s\n", "ms", "prepare", "a pick, one a call",
              "a pick, all at once");
  std::printf("%-13s %10.3f %22.4f\n", "Open CASCADE", load, intersect / ray_count);
  std::printf("%-13s %10.3f %22.4f %22.4f\n", "kerf", build, singly / ray_count,
              together / ray_count);
  return hits != 0 && wrong == 0;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("usage: step-part FILE.step\n", stderr);
    return 2;
  }
  const Part part(argv[1]);
  const kerf::Context context;
  std::printf("%d faces as %zu triangles, within %g mm, on %s\n\n", part.faces.Extent(),
              part.triangles.size(), part.deflection, context.device().name.c_str());

  std::puts("face  thinnest wall (mm)  to face");
  int face = 0;
  for (const FaceAt& wall : thinnest_walls(part, {context, part.vertices, part.triangles})) {
    std::printf("%4d  %18.4f  %7d\n", ++face, wall.distance, wall.face);
  }
  return compare_picks(part, context) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
} catch (const Standard_Failure& error) {
  std::fprintf(stderr, "%s\n", error.GetMessageString());
  return 1;
}
