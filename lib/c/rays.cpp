#include <memory>

#include "arrays/async.hpp"
#include "c/handles.hpp"
#include "runtime/access.hpp"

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

Pending cast_in_mode(const Surface& target, std::int32_t mode, const View& rays,
                     const RayOptions& options, kerf_results& to, bool later) {
  switch (mode) {
    case KERF_CLOSEST_HITS:
      if (later) return target.closest_hits_async(rays, to.lists.hits, options);
      target.closest_hits(rays, to.lists.hits, options);
      break;
    case KERF_ANY_HITS:
      if (later) return target.any_hits_async(rays, to.any, options);
      target.any_hits(rays, to.any, options);
      break;
    case KERF_ALL_HITS:
      if (later) return target.all_hits_async(rays, to.lists, options);
      target.all_hits(rays, to.lists, options);
      break;
    case KERF_TOUCHED_HITS:
      if (later) return target.touched_hits_async(rays, to.lists, options);
      target.touched_hits(rays, to.lists, options);
      break;
    default:
      refuse("there is no mode of rays {}", mode);
  }
  return {};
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
    kerf::Pending cast = c::cast_in_mode(target, mode, items, chosen, to, later);

    if (mode != KERF_CLOSEST_HITS) return cast;

    // Closest hits replace the hits of any lists, so their offsets must go. That comes last: a
    // refused call must leave them, and an earlier asynchronous call may still be filling them.
    if (!later) {
      to.lists.offsets.resize(0);
      return cast;
    }
    const auto queued = std::make_shared<kerf::Pending>(std::move(cast));
    return kerf::detail::query_later(*kerf::detail::Access::runtime(surface->context),
                                     [queued, &to] {
                                       queued->wait();
                                       to.lists.offsets.resize(0);
                                     });
  });
}
