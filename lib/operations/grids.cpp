#include "operations/scenes.hpp"

namespace kerf::detail {
namespace {

// About `size` samples in the cube of a ring.
SampleGrid cube_of_samples(std::size_t size) {
  std::uint64_t side = 1;
  while (side * side * side < size) ++side;
  const double spacing = 2 / static_cast<double>(side);
  return {{-1, -1, -1}, {spacing, spacing, spacing}, {side, side, side}};
}

Scene grids_scene(const Context& context, std::size_t size) {
  const Shape shape = ring(context, size / 16);
  const auto mesh = shape.build(context);
  const auto assembly = kept<Assembly>(context);
  assembly->add(assembly->add_part(shape.vertices, shape.triangles),
                {{{0.5, 0.25, 0, 0}, {0, 0.5, 0.5, 0}, {0.25, 0, -1, 0}}});
  const auto flags = [&] { return kept<Array<std::uint8_t>>(context, Memory::device); };
  const std::array results{flags(), flags(), flags(), flags()};
  const auto distances = kept<GridDistances>(context, Memory::device);
  return {[=] {
            mesh->inside_grid(cube_of_samples(4 * size), *results[0]);
            mesh->surface_grid(cube_of_samples(size), *results[1]);
            mesh->distance_grid(cube_of_samples(size / 8), *distances);
            assembly->inside_grid(cube_of_samples(size), *results[2]);
            assembly->surface_grid(cube_of_samples(size), *results[3]);
          },
          [=] {
            return take_digest(*results[0], *results[1], *results[2], *results[3],
                               distances->floats);
          }};
}

void grids_variants(const Context& context) {
  const SampleGrid grid{.spacing = {1, 1, 1}, .shape = {4, 4, 4}};
  const auto fill = [&](const auto& shape) {
    (void)shape.surface_grid(grid);
    (void)shape.distance_grid(grid, {.with_sign = true});
  };
  const Tetrahedron tetrahedron;
  for (const Mesh& mesh : tetrahedron.meshes(context)) fill(mesh);
  Assembly assembly(context);
  assembly.add(assembly.add_part(tetrahedron.vertices, tetrahedron.triangles), identity_pose);
  fill(assembly);
}

const Registration grids_entry({.name = "grids",
                                .rank = 95,
                                .make_scene = grids_scene,
                                .standard_digest = "92a55bf426d15ee8",
                                .small_digest = "cffa5ed37a746405",
                                .run_every_variant = grids_variants});

}  // namespace
}  // namespace kerf::detail
