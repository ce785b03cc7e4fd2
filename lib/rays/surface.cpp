#include "kerf/surface.hpp"

#include "arrays/async.hpp"
#include "mesh/surface_state.hpp"
#include "runtime/access.hpp"
#include "runtime/fail.hpp"
#include "runtime/retry.hpp"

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

// A bounce loop is tempted to this, but a query may free its results, or read its input again.
void refuse_to_ignore_own_results(const RayQuery& query) {
  if (query.hits == nullptr || query.ignore.empty()) return;
  const View own = query.hits->triangle;
  if (own.data() == query.ignore.data() &&
      detail::Access::buffer(own) == detail::Access::buffer(query.ignore)) {
    detail::refuse("the triangles to ignore are the query's own results: take turns with two");
  }
}

void ask(detail::SurfaceState& surface, const RayQuery& query) {
  refuse_to_ignore_own_results(query);
  const char* operation = query.search == Search::closest ? "closest_hits"
                          : query.search == Search::any   ? "any_hits"
                          : query.merge                   ? "all_hits"
                                                          : "touched_hits";
  detail::run_call(*surface.runtime, operation,
                   [&](detail::Call& call) { surface.cast(call, query); });
}

Pending ask_later(detail::SurfaceState& surface, const RayQuery& query) {
  return detail::run_later(*surface.runtime, [&surface, query] { ask(surface, query); });
}

}  // namespace

Surface::Surface(std::shared_ptr<detail::SurfaceState> state) : state_(std::move(state)) {}
Surface::Surface(Surface&& other) noexcept = default;

// Asynchronous calls refer to the state without owning it, so that the context is never destroyed
// by its own thread.
Surface& Surface::operator=(Surface&& other) noexcept {
  if (state_) detail::wait_for_async_calls(*state_->runtime);
  state_ = std::move(other.state_);
  return *this;
}

Surface::~Surface() {
  if (state_) detail::wait_for_async_calls(*state_->runtime);
}

const std::shared_ptr<detail::SurfaceState>& Surface::state() const {
  if (!state_) detail::refuse("the surface was moved from");
  return state_;
}

std::size_t Surface::triangle_count() const {
  const detail::Call call(*state()->runtime, "triangle_count");
  return state_->triangle_count();
}

Double3 Surface::local_origin() const {
  const detail::Call call(*state()->runtime, "local_origin");
  return state_->origin;
}

std::uint64_t Surface::device_bytes() const {
  const detail::Call call(*state()->runtime, "device_bytes");
  return state_->bytes();
}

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
