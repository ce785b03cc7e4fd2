#include <memory>

#include "arrays/async.hpp"
#include "c/handles.hpp"
#include "runtime/access.hpp"

namespace kerf::c {
namespace {

template <class Options>
HitFields wanted_hit_fields(const Options& from) {
  return {.t = from.with_t != 0,
          .uv = from.with_uv != 0,
          .side = from.with_side != 0,
          .point = from.with_point != 0};
}

RayOptions ray_options(const kerf_ray_options* given) {
  const auto from = read_struct(given, KERF_RAY_OPTIONS);
  return {.fields = wanted_hit_fields(from),
          .ignore = optional_view(from.ignore, "ignore").value_or(View()),
          .mask = from.mask};
}

InstanceRayOptions instance_ray_options(const kerf_instance_ray_options* given) {
  const auto from = read_struct(given, KERF_INSTANCE_RAY_OPTIONS);
  return {
      .fields = wanted_hit_fields(from),
      .with_normal = from.with_normal != 0,
      .ignore_instance = optional_view(from.ignore_instance, "ignore_instance").value_or(View()),
      .ignore_triangle = optional_view(from.ignore_triangle, "ignore_triangle").value_or(View()),
      .mask = from.mask};
}

// Closest hits replace the hits of any lists, so their offsets must go. That comes last: a refused
// call must leave them, and an earlier asynchronous call may still be filling them.
Pending empty_offsets_after(Pending cast, const Context& context, Array<std::uint64_t>& offsets) {
  const auto queued = std::make_shared<Pending>(std::move(cast));
  return detail::query_later(*detail::Access::runtime(context), [queued, &offsets] {
    queued->wait();
    offsets.resize(0);
  });
}

// `target` is a surface or an assembly, and was made in `context`.
template <class Target, class Options, class Lists>
Pending cast_in_mode(const Context& context, const Target& target, std::int32_t mode,
                     const View& rays, const Options& options, Lists& lists,
                     Array<std::uint8_t>& any, bool later) {
  switch (mode) {
    case KERF_CLOSEST_HITS:
      if (later) {
        return empty_offsets_after(target.closest_hits_async(rays, lists.hits, options), context,
                                   lists.offsets);
      }
      target.closest_hits(rays, lists.hits, options);
      lists.offsets.resize(0);
      break;
    case KERF_ANY_HITS:
      if (later) return target.any_hits_async(rays, any, options);
      target.any_hits(rays, any, options);
      break;
    case KERF_ALL_HITS:
      if (later) return target.all_hits_async(rays, lists, options);
      target.all_hits(rays, lists, options);
      break;
    case KERF_TOUCHED_HITS:
      if (later) return target.touched_hits_async(rays, lists, options);
      target.touched_hits(rays, lists, options);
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
    return c::cast_in_mode(surface->context, target, mode, items, chosen, to.lists, to.any, later);
  });
}

kerf_status kerf_assembly_cast_rays(const kerf_assembly* assembly, int32_t mode, kerf_view rays,
                                    const kerf_instance_ray_options* options, kerf_results* results,
                                    kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Assembly& target = c::assembly_of(assembly);
    const kerf::View items = c::required_view(rays, "rays");
    const kerf::InstanceRayOptions chosen = c::instance_ray_options(options);
    kerf_results& to = c::required(results, "results");
    return c::cast_in_mode(assembly->context, target, mode, items, chosen, to.instance_lists,
                           to.any, later);
  });
}
