// usage: step-clashes FILE.step
//
// Holds kerf's distance between every two bodies against that of Open CASCADE's exact solids.

#include <BRepExtrema_DistShapeShape.hxx>
#include <Precision.hxx>
#include <Standard_Failure.hxx>
#include <algorithm>
#include <cstdio>
#include <map>
#include <utility>

#include "host.hpp"

namespace {

using Distances = std::map<std::pair<std::uint32_t, std::uint32_t>, double>;

Distances exact_distances(const Model& model) {
  const auto solid_of = [&model](std::uint32_t body) {
    return model.parts[model.bodies[body].part].solid.Moved(model.bodies[body].location);
  };
  Distances distances;
  for (std::uint32_t a = 0; a < model.bodies.size(); ++a) {
    for (std::uint32_t b = a + 1; b < model.bodies.size(); ++b) {
      distances[{a, b}] = BRepExtrema_DistShapeShape(solid_of(a), solid_of(b)).Value();
    }
  }
  return distances;
}

// The triangles of each body stray from its faces by up to the deflection.
bool agrees(const Model& model, const Host& host, const Distances& exact) {
  const double tolerance = 2 * model.deflection;
  std::map<kerf::ClashKind, std::size_t> counts;
  std::size_t listed = 0;
  std::size_t wrong = 0;
  double worst = 0;
  for (const kerf::Clash& clash : host.clashes(tolerance, model.diagonal())) {
    const double wanted = exact.at({clash.a, clash.b});
    const double error = std::abs(clash.distance - wanted);
    const bool missed = wanted <= Precision::Confusion() && clash.kind == kerf::ClashKind::nearby;
    ++counts[clash.kind];
    ++listed;
    worst = std::max(worst, error);
    wrong += error > tolerance || missed || !clash.decided ? 1 : 0;
  }
  const auto meets = [](const auto& pair) { return pair.second <= Precision::Confusion(); };
  std::printf("Pairs: %zu of %zu, of which Open CASCADE finds that %td meet\n", listed,
              exact.size(), std::ranges::count_if(exact, meets));
  std::printf("Overlap: %zu, touch: %zu, near: %zu, wrong: %zu\n", counts[kerf::ClashKind::overlap],
              counts[kerf::ClashKind::touch], counts[kerf::ClashKind::nearby], wrong);
  std::printf("Distances differ by up to %g mm, and may by %g\n", worst, tolerance);
  return listed == exact.size() && wrong == 0;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("usage: step-clashes FILE.step\n", stderr);
    return 2;
  }
  const Model model(argv[1]);
  const kerf::Context context;
  Host host(context, model);
  const Distances exact = exact_distances(model);
  bool passed = agrees(model, host, exact);
  if (passed && !exact.empty()) {
    std::puts("With a body that only kerf has moved, which must show:");
    gp_Trsf offset;
    offset.SetTranslation(10 * model.deflection * gp_Vec(gp_Dir(1, 1, 1)));
    host.drag(0, offset);
    passed = !agrees(model, host, exact);
  }
  std::puts(passed ? "Passed" : "FAILED");
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
} catch (const Standard_Failure& error) {
  std::fprintf(stderr, "%s\n", error.GetMessageString());
  return 1;
}
