// The ray queries of Surface.

#include "arrays/aliasing.hpp"
#include "arrays/async.hpp"
#include "kerf/surface.hpp"
#include "mesh/surface_state.hpp"
#include "rays/far_rays.hpp"
#include "runtime/fail.hpp"

namespace kerf {
namespace {

using detail::RayQuery;
using detail::Search;

RayQuery filtered(RayQuery query, const RayOptions& options) {
  query.ignore = options.ignore;
  query.mask = options.mask;
  return query;
}

RayQuery closest_query(const View& rays, Hits& hits, const RayOptions& options) {
  return filtered({Search::closest, rays, options.fields, &hits}, options);
}

RayQuery any_query(const View& rays, Array<std::uint8_t>& hit, const RayOptions& options) {
  return filtered({.search = Search::any, .rays = rays, .flags = &hit}, options);
}

RayQuery list_query(const View& rays, HitLists& lists, const RayOptions& options, bool merge) {
  return filtered({Search::list, rays, options.fields, &lists.hits, &lists.offsets, merge},
                  options);
}

// A query would overwrite inputs that lie in its own results. That is an easy mistake in a loop
// that bounces rays and passes its last hits as the triangles to ignore.
void refuse_own_results(const RayQuery& query) {
  detail::Fields results = query.results();
  results.push_back({query.offsets});
  const std::size_t most = query.search == Search::list ? SIZE_MAX : query.rays.size();
  for (const auto& [input, what] :
       {std::pair(query.rays, "rays"), {query.ignore, "triangles to ignore"}}) {
    if (detail::aliases(input, results, most)) {
      detail::refuse("the {} are in the query's own results: take turns with two", what);
    }
  }
}

void ask(detail::SurfaceState& surface, const RayQuery& query) {
  const char* operation = query.search == Search::closest ? "closest_hits"
                          : query.search == Search::any   ? "any_hits"
                          : query.merge                   ? "all_hits"
                                                          : "touched_hits";
  surface.run_search(operation, query.rays.size(), [&](detail::Call& call) {
    refuse_own_results(query);
    surface.expect_rays(call, query.rays.size());
    detail::cast_from_anywhere(call, surface, query);
  });
}

Pending ask_later(detail::SurfaceState& surface, const RayQuery& query) {
  return detail::query_later(*surface.runtime, [&surface, query] { ask(surface, query); });
}

}  // namespace

Hits Surface::closest_hits(View rays, const RayOptions& options) const {
  Hits hits;
  closest_hits(rays, hits, options);
  return hits;
}

void Surface::closest_hits(View rays, Hits& hits, const RayOptions& options) const {
  ask(*state(), closest_query(rays, hits, options));
}

Pending Surface::closest_hits_async(BorrowedView rays, Hits& hits,
                                    const RayOptions& options) const {
  return ask_later(*state(), closest_query(rays, hits, options));
}

Array<std::uint8_t> Surface::any_hits(View rays, const RayOptions& options) const {
  Array<std::uint8_t> hit;
  any_hits(rays, hit, options);
  return hit;
}

void Surface::any_hits(View rays, Array<std::uint8_t>& hit, const RayOptions& options) const {
  ask(*state(), any_query(rays, hit, options));
}

Pending Surface::any_hits_async(BorrowedView rays, Array<std::uint8_t>& hit,
                                const RayOptions& options) const {
  return ask_later(*state(), any_query(rays, hit, options));
}

HitLists Surface::all_hits(View rays, const RayOptions& options) const {
  HitLists lists;
  all_hits(rays, lists, options);
  return lists;
}

void Surface::all_hits(View rays, HitLists& lists, const RayOptions& options) const {
  ask(*state(), list_query(rays, lists, options, true));
}

Pending Surface::all_hits_async(BorrowedView rays, HitLists& lists,
                                const RayOptions& options) const {
  return ask_later(*state(), list_query(rays, lists, options, true));
}

HitLists Surface::touched_hits(View rays, const RayOptions& options) const {
  HitLists lists;
  touched_hits(rays, lists, options);
  return lists;
}

void Surface::touched_hits(View rays, HitLists& lists, const RayOptions& options) const {
  ask(*state(), list_query(rays, lists, options, false));
}

Pending Surface::touched_hits_async(BorrowedView rays, HitLists& lists,
                                    const RayOptions& options) const {
  return ask_later(*state(), list_query(rays, lists, options, false));
}

}  // namespace kerf
