#include "operations/scenes.hpp"

namespace kerf::detail {
namespace {

Scene sections_scene(const Context& context, std::size_t size) {
  const auto mesh = ring(context, size / 16).build(context);
  const auto heights = random_items<1>(context, std::min<std::size_t>(size / 16, 1000));
  const auto found = kept<Sections>(context, Memory::device);
  return {[=] {
            mesh->section({0, 1, 4}, *heights, *found);
          },
          [=] {
            return take_digest(found->loop_offsets, found->point_offsets, found->area,
                               found->outline, found->point, found->triangle);
          }};
}

// A tetrahedron with a cavity, so that there is a hole to place.
void sections_variants(const Context& context) {
  Tetrahedron hollow;
  for (std::size_t k = 0; k < 4; ++k) {
    const auto [x, y, z] = hollow.vertices[k];
    hollow.vertices.push_back({x / 4 + 0.125F, y / 4 + 0.125F, z / 4 + 0.125F});
    const auto [a, b, c] = hollow.triangles[k];
    hollow.triangles.push_back({a + 4, c + 4, b + 4});
  }
  for (const Precision precision : precisions_of(context)) {
    (void)hollow.mesh(context, precision, 8).section({0, 0, 1}, std::array{0.25});
  }
}

const Registration sections_entry({.name = "sections",
                                   .rank = 66,
                                   .make_scene = sections_scene,
                                   .standard_digest = "e784ff4fdbdcf0d3",
                                   .small_digest = "15f23bebb3aa2f9d",
                                   .run_every_variant = sections_variants});

}  // namespace
}  // namespace kerf::detail
