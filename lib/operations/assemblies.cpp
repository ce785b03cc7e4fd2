#include "operations/scenes.hpp"

namespace kerf::detail {
namespace {

// Sheared copies of a ring, scattered through the cube of random_items().
std::shared_ptr<Assembly> heap_of_rings(const Context& context, std::size_t size) {
  auto assembly = kept<Assembly>(context);
  const Shape shape = ring(context, std::min<std::size_t>(size / 16, 4096));
  const std::uint32_t part = assembly->add_part(shape.vertices, shape.triangles);
  const std::size_t count = std::min<std::size_t>(size / 256 + 2, 4096);
  const double scale = 0.25 / std::sqrt(std::sqrt(static_cast<double>(count)));
  for (const auto& numbers : random_items<12>(context, count)->to_vector()) {
    Pose pose{};
    for (std::size_t k = 0; k < 12; ++k) {
      pose[k / 4][k % 4] =
          k % 4 == 3 ? numbers[k] : scale * (numbers[k] + (k % 5 == 0 ? 3.0 : 0.0));
    }
    assembly->add(part, pose);
  }
  return assembly;
}

// Each run first moves an instance to where it is, so that it has a change to follow.
Scene instance_hits_scene(const Context& context, std::size_t size) {
  const auto assembly = heap_of_rings(context, size);
  const auto rays = random_items<6>(context, size / 4);
  const auto hits = kept<InstanceHits>(context, Memory::device);
  const auto hit = kept<Array<std::uint8_t>>(context, Memory::device);
  const auto lists = kept<InstanceHitLists>(context, Memory::device);
  return {[=] {
            assembly->move(0, assembly->instance(0).pose);
            assembly->closest_hits(*rays, *hits);
            assembly->any_hits(*rays, *hit);
            assembly->all_hits(View(*rays).slice(0, size / 16), *lists);
          },
          [=] {
            return take_digest(hits->instance, hits->triangle, hits->t, hits->u, *hit,
                               lists->offsets, lists->hits.instance, lists->hits.t);
          }};
}

Scene instance_points_scene(const Context& context, std::size_t size) {
  const auto assembly = heap_of_rings(context, size);
  const auto points = random_items<3>(context, size / 16);
  const auto closest = kept<InstancePoints>(context, Memory::device);
  return {[=] { assembly->closest_points(*points, *closest, {.with_sign = true}); },
          [=] {
            return take_digest(closest->instance, closest->triangle, closest->distance,
                               closest->point);
          }};
}

Scene selection_scene(const Context& context, std::size_t size) {
  const auto assembly = heap_of_rings(context, size);
  const auto rays = random_items<6>(context, size / 64);
  const auto selection = kept<Selection>(context, Memory::device);
  const auto snaps = kept<Snaps>(context, Memory::device);
  return {
      [=] {
        assembly->select(box_region({-2, -2, -2}, {2, -0.5, 2}), *selection, {.triangles = true});
        assembly->snap(*rays, *snaps, {.cone_angle = 5});
      },
      [=] {
        return take_digest(selection->instance, selection->triangle, snaps->instance,
                           snaps->triangle, snaps->corner, snaps->point);
      }};
}

// Calls `query` on an assembly with aligned nodes, and then with oriented ones too. Its parts are
// so open that they need solid angles.
void with_each_kind_of_node(const Context& context,
                            const std::function<void(const Assembly&)>& query) {
  Assembly assembly(context);
  for (const std::size_t needles : {16, 48}) {
    assembly.add(assembly.add_part(Tetrahedron().needles(needles, 3)));
    query(assembly);
  }
  // A change has a program too.
  assembly.move(0, identity_pose);
  (void)assembly.device_bytes();
}

void instance_hits_variants(const Context& context) {
  const std::vector<Ray> rays = {{{0.25F, 0.25F, 2}, {0, 0, -1}}};
  with_each_kind_of_node(context, [&](const Assembly& assembly) {
    for_each_schedule(context, [&] {
      (void)assembly.closest_hits(rays);
      (void)assembly.any_hits(rays);
      (void)assembly.all_hits(rays);
    });
  });
}

void instance_points_variants(const Context& context) {
  with_each_kind_of_node(context, [](const Assembly& assembly) {
    (void)assembly.closest_points(std::vector<Double3>(1), {.with_sign = true});
  });
}

const Registration instance_hits_entry({.name = "instance_hits",
                                        .rank = 70,
                                        .make_scene = instance_hits_scene,
                                        .standard_digest = "a70115c5badfb985",
                                        .small_digest = "19decd8609e97320",
                                        .run_every_variant = instance_hits_variants});

const Registration instance_points_entry({.name = "instance_points",
                                          .rank = 71,
                                          .make_scene = instance_points_scene,
                                          .standard_digest = "007b5c0f7a62baf7",
                                          .small_digest = "b99f164e34b22dd5",
                                          .run_every_variant = instance_points_variants});

const Registration selection_entry({.name = "selection",
                                    .rank = 72,
                                    .make_scene = selection_scene,
                                    .standard_digest = "4415ab96741c3b78",
                                    .small_digest = "8bf9f423f3f057fe"});

}  // namespace
}  // namespace kerf::detail
