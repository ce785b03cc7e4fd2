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

// Empties the KERF_HIT fields that only other modes fill. Their storage stays.
void empty_other_modes(kerf_results& results, std::int32_t mode) {
  const auto is_filled = [mode](std::int32_t field) {
    if (mode == KERF_ANY_HITS || field == KERF_HIT_ANY) {
      return mode == KERF_ANY_HITS && field == KERF_HIT_ANY;
    }
    return mode != KERF_CLOSEST_HITS || field != KERF_HIT_OFFSETS;
  };
  for (std::int32_t field = KERF_HIT_OFFSETS; field <= KERF_HIT_ANY; ++field) {
    if (!is_filled(field)) results.fields[field].items->resize(0);
  }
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

    // The other fields are emptied afterwards: a refused call must leave them, and one of them may
    // be the triangles to ignore. Earlier asynchronous calls may still be filling them, too.
    if (!later) {
      c::empty_other_modes(to, mode);
      return cast;
    }
    const auto queued = std::make_shared<kerf::Pending>(std::move(cast));
    return kerf::detail::run_later(*kerf::detail::Access::runtime(surface->context),
                                   [queued, &to, mode] {
                                     queued->wait();
                                     c::empty_other_modes(to, mode);
                                   });
  });
}
