#include "operations/scenes.hpp"

namespace kerf::detail {
namespace {

Scene closest_points_scene(const Context& context, std::size_t size) {
  const auto mesh = ring(context, size / 16).build(context);
  const auto points = random_items<3>(context, size / 16);
  const auto closest = kept<ClosestPoints>(context, Memory::device);
  return {[=] { mesh->closest_points(*points, *closest); },
          [=] { return take_digest(closest->triangle, closest->distance, closest->point); }};
}

// A closed mesh and an open one have a kernel each.
Scene inside_scene(const Context& context, std::size_t size) {
  const auto closed = ring(context, size / 16).build(context);
  const auto open = scroll(context, size / 16).build(context);
  const auto points = random_items<3>(context, size / 4);
  const auto in_closed = kept<Array<std::uint8_t>>(context, Memory::device);
  const auto in_open = kept<Array<std::uint8_t>>(context, Memory::device);
  return {[=] {
            closed->inside(*points, *in_closed);
            open->inside(View(*points).slice(0, size / 16), *in_open);
          },
          [=] { return take_digest(*in_closed, *in_open); }};
}

void closest_points_variants(const Context& context) {
  for (const Mesh& mesh : Tetrahedron().meshes(context)) {
    (void)mesh.closest_points(std::vector<Double3>(1));
  }
}

void inside_variants(const Context& context) {
  for (const Mesh& open : Tetrahedron().meshes(context, 3)) {
    (void)open.inside(std::vector<Double3>(1));
  }
  for (const Mesh& mesh : Tetrahedron::clashing().meshes(context)) (void)mesh.is_solid();
  for (const Mesh& closed : Tetrahedron().meshes(context)) {
    // A large batch of doubles is rounded to floats for sorting, which takes another program.
    const bool large = closed.precision() == Precision::float64 && closed.triangle_count() == 4;
    (void)closed.inside(std::vector<Double3>(large ? 1 << 14 : 1, {9, 9, 9}));
  }
}

const Registration closest_points_entry({.name = "closest_points",
                                         .rank = 50,
                                         .make_scene = closest_points_scene,
                                         .standard_digest = "350b1809fd00555b",
                                         .small_digest = "7a194aee5f682bce",
                                         .run_every_variant = closest_points_variants});

const Registration inside_entry({.name = "inside",
                                 .rank = 51,
                                 .make_scene = inside_scene,
                                 .standard_digest = "91d7b70fb181fa97",
                                 .small_digest = "260a27e882b20395",
                                 .run_every_variant = inside_variants});

}  // namespace
}  // namespace kerf::detail
