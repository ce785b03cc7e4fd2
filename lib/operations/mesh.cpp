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

// Every way to build and to change a mesh.
void build_mesh_variants(const Context& context) {
  std::vector<Mesh> meshes = Tetrahedron().meshes(context);
  // From 512 triangles on, a soup shares its vertices.
  for (const Precision precision : precisions_of(context)) {
    meshes.emplace_back(context, std::vector<Float3>(std::size_t{3} * 512),
                        MeshOptions{.precision = precision});
  }
  // This one is large enough for a table of cuts, and to be regrown.
  meshes.push_back(std::move(*ring(context, 2048).build(context)));
  // The choice for few rays also has few keys sorted in another way.
  for_each_schedule(context, [&] { meshes.emplace_back(context, std::vector<Float3>(3)); });
  for (Mesh& mesh : meshes) {
    mesh.optimize();
    mesh.set_masks(std::vector<std::uint32_t>(mesh.triangle_count(), 1));
    mesh.update_vertices(0, std::vector<Float3>(1));
  }
}

const Registration build_mesh_entry({.name = "build_mesh",
                                     .rank = 10,
                                     .make_scene = build_mesh_scene,
                                     .standard_digest = "6a5b6ae8f01affba",
                                     .small_digest = "04f41be7cb56ad71",
                                     .run_every_variant = build_mesh_variants});

}  // namespace
}  // namespace kerf::detail
