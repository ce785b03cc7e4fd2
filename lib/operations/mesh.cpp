#include "operations/scenes.hpp"

namespace kerf::detail {
namespace {

Scene build_mesh_scene(const Context& context, std::size_t size) {
  const auto shape = kept<Shape>(scroll(context, size / 4));
  const auto other = kept<Shape>(ring(context, size / 4));
  const auto mesh = shape->build(context);
  const Scene query = closest_hits_scene(context, mesh, size / 8);
  // The digest step builds another shape, so that a later run which does nothing cannot pass.
  return {[=] { mesh->assign(shape->vertices, shape->triangles); },
          [=] {
            query.run();
            mesh->assign(other->vertices, other->triangles);
            return query.digest();
          }};
}

const Registration build_mesh_entry({.name = "build_mesh",
                                     .rank = 10,
                                     .make_scene = build_mesh_scene,
                                     .standard_digest = "6a5b6ae8f01affba",
                                     .small_digest = "04f41be7cb56ad71"});

}  // namespace
}  // namespace kerf::detail
