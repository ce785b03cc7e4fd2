#include "operations/scenes.hpp"

namespace kerf::detail {
namespace {

Scene thickness_scene(const Context& context, std::size_t size) {
  const auto mesh = ring(context, size / 16).build(context);
  const auto walls = kept<Walls>(context, Memory::device);
  return {[=] { mesh->thickness(*walls, {.cone_angle = 30, .rays = 4}); },
          [=] { return take_digest(walls->thickness, walls->opposite); }};
}

void thickness_variants(const Context& context) {
  for (const Precision precision : precisions_of(context)) {
    for (const std::size_t needles : {1, 32}) {
      const Mesh mesh(context, Tetrahedron().needles(needles), {.precision = precision});
      for_each_schedule(context, [&] { (void)mesh.thickness(); });
    }
    (void)Tetrahedron::clashing().mesh(context, precision).thickness();
  }
}

const Registration thickness_entry({.name = "thickness",
                                    .rank = 60,
                                    .make_scene = thickness_scene,
                                    .standard_digest = "ffa1f544e0834280",
                                    .small_digest = "3be2dd58769e3911",
                                    .run_every_variant = thickness_variants});

Scene least_walls_scene(const Context& context, std::size_t size) {
  const auto mesh = ring(context, size / 32).build(context);
  const auto walls = kept<LeastWalls>(context, Memory::device);
  return {[=] { mesh->least_walls(*walls); },
          [=] { return take_digest(walls->thickness, walls->opposite, walls->start, walls->end); }};
}

void least_walls_variants(const Context& context) {
  for (const Mesh& mesh : Tetrahedron().meshes(context)) (void)mesh.least_walls();
}

const Registration least_walls_entry({.name = "least_walls",
                                      .rank = 65,
                                      .make_scene = least_walls_scene,
                                      .standard_digest = "834cd87c843cd31e",
                                      .small_digest = "73c69dbb88e1c1fc",
                                      .run_every_variant = least_walls_variants});

}  // namespace
}  // namespace kerf::detail
