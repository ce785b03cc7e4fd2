// usage: step-part FILE.step
//
// Prints the thinnest wall of each face of each part. Then does what a user does with a mouse:
// picks, drags and hides a body, draws rubber bands, and snaps to an edge.

#include <Standard_Failure.hxx>
#include <cstdio>
#include <stdexcept>

#include "camera.hpp"
#include "host.hpp"

namespace {

void print_walls(const Model& model, const Host& host) {
  for (std::uint32_t part = 0; part < model.parts.size(); ++part) {
    std::printf("\nPart %u\nface  thinnest wall (mm)  to face\n", part);
    int face = 0;
    for (const Wall& wall : host.walls(part)) {
      std::printf("%4d  %18.4f  %7d\n", ++face, wall.thickness, wall.opposite);
    }
  }
}

void print_pick(const char* step, const Model& model, const Pick& pick) {
  if (pick.face) {
    std::printf("%s: face %d of body %u at %.3f mm (%s)\n", step, pick.face.number, pick.face.body,
                pick.distance, model.bodies[pick.face.body].name.c_str());
  } else {
    std::printf("%s: nothing\n", step);
  }
}

// Moves the cursor in a spiral from the middle of the screen, until `wanted` likes its place.
template <class Wanted>
gp_Lin hover_until(const Camera& camera, const Wanted& wanted) {
  for (int i = 0; i < 1000; ++i) {
    const gp_Lin sight = camera.sight(0.001 * i * std::cos(i), 0.001 * i * std::sin(i));
    if (wanted(sight)) return sight;
  }
  throw std::runtime_error("the cursor met no body or no edge");
}

void use_mouse(const Model& model, Host& host) {
  const Camera camera(model.bounds);
  const gp_Lin cursor =
      hover_until(camera, [&](const gp_Lin& sight) { return host.pick(sight).face; });
  const Pick picked = host.pick(cursor);
  print_pick("\nPicked", model, picked);

  gp_Trsf nearer;
  nearer.SetTranslation(-2 * gp_Vec(cursor.Direction()));
  host.drag(picked.face.body, nearer);
  print_pick("Dragged nearer", model, host.pick(cursor));

  host.hide(picked.face.body);
  print_pick("Hidden", model, host.pick(cursor));
  host.show(picked.face.body);
  host.drag(picked.face.body, {});
  print_pick("Put back", model, host.pick(cursor));

  std::printf("A band round all: %zu faces\n", host.faces_in(camera.band(-1, -1, 1, 1)).size());
  std::printf("A band round half: %zu faces\n", host.faces_in(camera.band(-1, -1, 0, 1)).size());

  const auto catches = [&](const gp_Lin& sight) { return host.snap(sight).edge != 0; };
  const EdgePoint snapped = host.snap(hover_until(camera, catches));
  std::printf("Snapped: edge %d of body %u at %.3f, %.3f, %.3f\n", snapped.edge, snapped.body,
              snapped.point.X(), snapped.point.Y(), snapped.point.Z());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("usage: step-part FILE.step\n", stderr);
    return 2;
  }
  const Model model(argv[1]);
  const kerf::Context context;
  Host host(context, model);
  std::printf("Parts: %zu, bodies: %zu, faces: %zu. Meshed within %g mm, on %s\n",
              model.parts.size(), model.bodies.size(), model.face_count(), model.deflection,
              context.device().name.c_str());
  print_walls(model, host);
  use_mouse(model, host);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
} catch (const Standard_Failure& error) {
  std::fprintf(stderr, "%s\n", error.GetMessageString());
  return 1;
}
