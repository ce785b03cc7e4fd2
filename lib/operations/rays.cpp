#include "operations/scenes.hpp"

namespace kerf::detail {
namespace {

std::shared_ptr<Mesh> ray_target(const Context& context, std::size_t size) {
  return scroll(context, size / 16).build(context);
}

Scene first_hit_scene(const Context& context, std::size_t size) {
  return closest_hits_scene(context, ray_target(context, size), size);
}

Scene any_hit_scene(const Context& context, std::size_t size) {
  const auto mesh = ray_target(context, size);
  const auto rays = random_items<6>(context, size);
  const auto hit = kept<Array<std::uint8_t>>(context, Memory::device);
  return {[=] { mesh->any_hits(*rays, *hit); }, [=] { return take_digest(*hit); }};
}

Scene every_hit_scene(const Context& context, std::size_t size) {
  return all_hits_scene(context, ray_target(context, size), size / 4);
}

Scene update_heights_scene(const Context& context, std::size_t size) {
  const std::size_t side = side_for(size / 2);
  const double spacing = 2 / static_cast<double>(side);
  const auto heights = random_items<1>(context, side * side);
  const auto field =
      kept<HeightField>(context, *heights, Grid{side, side, {spacing, spacing}, {-1, -1}});
  const Scene query = closest_hits_scene(context, field, std::max<std::size_t>(size / 64, 16));
  // The digest step flattens the field, so that a later run which does nothing cannot pass.
  return {[=] { field->update_heights(*heights); },
          [=] {
            query.run();
            field->update_heights(std::vector<float>(side * side));
            return query.digest();
          }};
}

// Each schedule, with and without a filter, at each kind of surface.
void cast_every_variant(const Context& context,
                        const std::function<void(const Surface&, View, const RayOptions&)>& cast) {
  const std::vector<Mesh> meshes = Tetrahedron().meshes(context);
  const HeightField field(context, std::vector<float>{0, 1, 1, 0}, {.columns = 2, .rows = 2});
  const std::vector<Ray> rays = {{{0.25F, 0.25F, 2}, {0, 0, -1}}};
  // What a pick needs comes first.
  const auto cast_at = [&](const Surface& surface) {
    for_each_schedule(context, [&] {
      for (const RayOptions& options : {RayOptions{}, RayOptions{.mask = 0}})
        cast(surface, rays, options);
    });
  };
  for (const Mesh& mesh : meshes) cast_at(mesh);
  cast_at(field);
}

void closest_hits_variants(const Context& context) {
  cast_every_variant(context, [](const Surface& surface, View rays, const RayOptions& options) {
    (void)surface.closest_hits(rays, options);
  });
}

void any_hits_variants(const Context& context) {
  cast_every_variant(context, [](const Surface& surface, View rays, const RayOptions& options) {
    (void)surface.any_hits(rays, options);
  });
}

void all_hits_variants(const Context& context) {
  cast_every_variant(context, [](const Surface& surface, View rays, const RayOptions& options) {
    (void)surface.all_hits(rays, options);
  });
}

const Registration closest_hits_entry({.name = "closest_hits",
                                       .rank = 20,
                                       .make_scene = first_hit_scene,
                                       .standard_digest = "33ad573a3bdb1909",
                                       .small_digest = "56f1fcfd6720b5ed",
                                       .run_every_variant = closest_hits_variants});

const Registration any_hits_entry({.name = "any_hits",
                                   .rank = 21,
                                   .make_scene = any_hit_scene,
                                   .standard_digest = "77b44501855cf5a4",
                                   .small_digest = "7cdd98ab785aebda",
                                   .run_every_variant = any_hits_variants});

const Registration all_hits_entry({.name = "all_hits",
                                   .rank = 22,
                                   .make_scene = every_hit_scene,
                                   .standard_digest = "53bf5dc9ab4769c3",
                                   .small_digest = "3033246ef382a037",
                                   .run_every_variant = all_hits_variants});

const Registration update_heights_entry({.name = "update_heights",
                                         .rank = 23,
                                         .make_scene = update_heights_scene,
                                         .standard_digest = "869e29ed09891578",
                                         .small_digest = "5a72c308ad4fa5e7"});

}  // namespace
}  // namespace kerf::detail
