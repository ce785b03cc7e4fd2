#include "c/handles.hpp"

namespace kerf::c {
namespace {

RayOptions ray_options(const kerf_ray_options* given) {
  const auto from = read_struct(given, KERF_RAY_OPTIONS);
  return {.fields = {.t = from.with_t != 0,
                     .uv = from.with_uv != 0,
                     .side = from.with_side != 0,
                     .point = from.with_point != 0},
          .ignore = optional_view(from.ignore, "ignore").value_or(View()),
          .mask = from.mask};
}

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_cast_rays(const kerf_surface* surface, int32_t mode, kerf_view rays,
                           const kerf_ray_options* options, kerf_results* results,
                           kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Surface& target = c::surface_of(surface);
    const kerf::View items = c::required_view(rays, "rays");
    const kerf::RayOptions chosen = c::ray_options(options);
    kerf_results& to = c::required(results, "results");
    switch (mode) {
      case KERF_CLOSEST_HITS:
        if (later) return target.closest_hits_async(items, to.lists.hits, chosen);
        target.closest_hits(items, to.lists.hits, chosen);
        break;
      case KERF_ANY_HITS:
        if (later) return target.any_hits_async(items, to.any, chosen);
        target.any_hits(items, to.any, chosen);
        break;
      case KERF_ALL_HITS:
        if (later) return target.all_hits_async(items, to.lists, chosen);
        target.all_hits(items, to.lists, chosen);
        break;
      case KERF_TOUCHED_HITS:
        if (later) return target.touched_hits_async(items, to.lists, chosen);
        target.touched_hits(items, to.lists, chosen);
        break;
      default:
        c::refuse("there is no mode of rays {}", mode);
    }
    return kerf::Pending();
  });
}
