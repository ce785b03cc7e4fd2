#include "operations/scenes.hpp"

namespace kerf::detail {
namespace {

Scene undercuts_scene(const Context& context, std::size_t size) {
  const auto mesh = ring(context, size / 16).build(context);
  const auto found = kept<Undercuts>(context, Memory::device);
  return {[=] {
            mesh->undercuts({3, 2, 1}, *found);
          },
          [=] { return take_digest(found->draft, found->undercut); }};
}

void undercuts_variants(const Context& context) {
  for (const Mesh& mesh : Tetrahedron().meshes(context)) (void)mesh.undercuts({0, 0, 1});
}

const Registration undercuts_entry({.name = "undercuts",
                                    .rank = 67,
                                    .make_scene = undercuts_scene,
                                    .standard_digest = "112a5709893dfcf3",
                                    .small_digest = "ce3154757ced5b2b",
                                    .run_every_variant = undercuts_variants});

// The mesh is built anew, since it would keep what the first query finds of its shells.
Scene mass_scene(const Context& context, std::size_t size) {
  const auto shape = kept<Shape>(ring(context, size / 16));
  const auto found = kept<MassProperties>();
  return {[=] { *found = shape->build(context)->mass_properties(); },
          [=] {
            const MassProperties mass = std::exchange(*found, {});
            const auto& [x, y, z] = mass.inertia;
            Array<Double3> numbers(
                context, Memory::host,
                std::vector<Double3>{{mass.area, mass.volume, 0}, mass.centroid, x, y, z});
            return take_digest(numbers);
          }};
}

const Registration mass_entry({.name = "mass",
                               .rank = 68,
                               .make_scene = mass_scene,
                               .standard_digest = "8b71e9ec47f90c53",
                               .small_digest = "1cb54b918b0afea9"});

}  // namespace
}  // namespace kerf::detail
