#include "operations/scenes.hpp"

namespace kerf::detail {
namespace {

// A turn whose numbers are ratios of small whole ones, and a shift along x.
Pose turned_aside(double shift) {
  return {{{2.0 / 3, -1.0 / 3, 2.0 / 3, shift},
           {2.0 / 3, 2.0 / 3, -1.0 / 3, 0},
           {-1.0 / 3, 2.0 / 3, 2.0 / 3, 0}}};
}

Scene intersections_scene(const Context& context, std::size_t size) {
  const auto mesh = ring(context, size / 2).build(context);
  const auto pairs = kept<TrianglePairs>(context, Memory::device);
  const auto own = kept<TrianglePairs>(context, Memory::device);
  return {[=] {
            intersections(*mesh, identity_pose, *mesh, turned_aside(0.25), *pairs);
            self_intersections(*mesh, *own);
          },
          [=] { return take_digest(pairs->a, pairs->b, own->a, own->b); }};
}

Scene clearance_scene(const Context& context, std::size_t size) {
  const auto mesh = ring(context, size / 2).build(context);
  const auto numbers = kept<Array<double>>(context, Memory::host);
  return {[=] {
            const Clearance gap = clearance(*mesh, identity_pose, *mesh, turned_aside(2.5));
            const std::vector<double> all{gap.distance, 1.0 * gap.triangle_a, 1.0 * gap.triangle_b,
                                          gap.point_a[0], gap.point_b[2]};
            numbers->resize(all.size());
            copy(all, *numbers);
          },
          [=] { return take_digest(*numbers); }};
}

// Small rings in a crowd.
Scene clashes_scene(const Context& context, std::size_t size) {
  const auto assembly = kept<Assembly>(context);
  const Shape shape = ring(context, std::min<std::size_t>(size / 16, 4096));
  const std::uint32_t part = assembly->add_part(shape.vertices, shape.triangles);
  const std::size_t count = std::min<std::size_t>(size / 1024 + 2, 4096);
  const double spread = 0.3 * std::sqrt(static_cast<double>(count));
  for (const auto& [x, y, turned] : random_items<3>(context, count)->to_vector()) {
    Pose pose = turned > 0 ? turned_aside(0) : identity_pose;
    pose[0][3] = spread * x;
    pose[1][3] = spread * y;
    pose[2][3] = turned / 4;
    assembly->add(part, pose);
  }
  const auto found = kept<Clashes>(context, Memory::device);
  return {
      [=] { assembly->clashes(*found, {.clearance = 0.25, .with_depth = false}); },
      [=] { return take_digest(found->a, found->b, found->kind, found->distance, found->point); }};
}

void intersections_variants(const Context& context) {
  for (const Precision precision : precisions_of(context)) {
    const Mesh mesh = Tetrahedron().mesh(context, precision);
    (void)intersections(mesh, identity_pose, mesh, identity_pose);
  }
}

// Parts that lie on each other need every kind of probe. These are so open that they need solid
// angles, and have aligned nodes at first and then oriented ones.
void clashes_variants(const Context& context) {
  Assembly assembly(context);
  const Tetrahedron solid;
  const std::uint32_t part = assembly.add_part(solid.vertices, solid.triangles);
  assembly.add(part);
  assembly.add(part, {{{-1, 0, 0, 0.75}, {0, -1, 0, 0.75}, {0, 0, -1, 0.5}}});
  for (const std::size_t needles : {16, 48}) {
    assembly.hide(assembly.add(assembly.add_part(solid.needles(needles, 3))));
    (void)assembly.clashes();
  }
}

const Registration intersections_entry({.name = "intersections",
                                        .rank = 80,
                                        .make_scene = intersections_scene,
                                        .standard_digest = "34e0588bc2d0ff3b",
                                        .small_digest = "767bc7a906ec0941",
                                        .run_every_variant = intersections_variants});

const Registration clearance_entry({.name = "clearance",
                                    .rank = 81,
                                    .make_scene = clearance_scene,
                                    .standard_digest = "be9aacd4200012fe",
                                    .small_digest = "ac4661735fe3f20b"});

const Registration clashes_entry({.name = "clashes",
                                  .rank = 82,
                                  .make_scene = clashes_scene,
                                  .standard_digest = "d5048d9bbeb1047f",
                                  .small_digest = "175983432bcefb2c",
                                  .run_every_variant = clashes_variants});

}  // namespace
}  // namespace kerf::detail
