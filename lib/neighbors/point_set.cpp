#include "kerf/point_set.hpp"

#include <limits>
#include <mutex>
#include <utility>

#include "arrays/aliasing.hpp"
#include "arrays/local_origin.hpp"
#include "arrays/rounding.hpp"
#include "arrays/stream.hpp"
#include "arrays/views.hpp"
#include "neighbors/neighbor_search.hpp"
#include "runtime/access.hpp"
#include "runtime/fail.hpp"
#include "runtime/retry.hpp"

namespace kerf {
namespace detail {

struct PointSetState {
  std::shared_ptr<Runtime> runtime;  // First, so that it outlives the tree.
  Double3 origin{};
  std::shared_ptr<const PointTree> tree{};  // Replaced within a Call, and under the mutex.
  mutable std::mutex mutex;

  void build(Call& call, const View& points) {
    auto built = std::make_shared<const PointTree>(call, Column{points, Scalar::float32, origin});
    call.finish();
    const std::lock_guard lock(mutex);
    tree.swap(built);
  }

  // For use outside a Call. It does not wait for other calls.
  [[nodiscard]] std::shared_ptr<const PointTree> current_tree() const {
    const std::lock_guard lock(mutex);
    return tree;
  }
};

namespace {

constexpr std::uint64_t every_neighbor = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t default_batch_size = 1U << 24;

struct NeighborRequest {
  std::string_view operation;
  Queries queries;
  std::uint64_t k;
  Radius radius;
  NeighborFields fields;
  std::uint64_t batch_size;
};

NeighborRequest request_nearest(const Queries& queries, std::size_t k,
                                const NearestOptions& options) {
  if (k == 0) refuse("k must be 1 or more");
  return {"nearest", queries, k, options.radius, options.fields, options.batch_size};
}

NeighborRequest request_within(const Queries& queries, const Radius& radius,
                               const WithinOptions& options) {
  return {"within", queries, every_neighbor, radius, options.fields, options.batch_size};
}

// Points the queries and radii at copies, where they alias the results. The copies are returned.
SafeInputs set_aside(const PointSetState& set, Queries& queries, Radius& radius, Fields results) {
  SafeInputs safe(*set.runtime, std::move(results));
  queries.points = safe(queries.points);
  if (radius.for_each) radius.for_each = safe(*radius.for_each);
  return safe;
}

SafeInputs set_aside(const PointSetState& set, NeighborRequest& request, NeighborLists& lists) {
  Fields results = neighbor_fields(lists.neighbors, request.fields);
  results.push_back({&lists.offsets});
  return set_aside(set, request.queries, request.radius, std::move(results));
}

NeighborSearch start_search(Call& call, const PointSetState& set, const NeighborRequest& request,
                            NeighborLists& lists, std::optional<std::uint64_t> batch_size) {
  PointQueries queries(call, set.tree, set.origin, request.queries, request.radius);
  return {call, std::move(queries), request.k, lists, request.fields, batch_size};
}

// A search only reads the set, and an update replaces its tree whole.
bool are_few(const Queries& queries) {
  return !queries.points.empty() && queries.points.size() <= short_call_items;
}

void search_at_once(const PointSetState& set, NeighborRequest request, NeighborLists& lists) {
  const SafeInputs copies = set_aside(set, request, lists);
  run_short_call(*set.runtime, request.operation, are_few(request.queries), [&](Call& call) {
    NeighborSearch search = start_search(call, set, request, lists, std::nullopt);
    while (!search.done()) search.step(call);
  });
}

// Each batch is a call of its own, so that `take` can use the context, and even change the set.
void search_in_batches(const PointSetState& set, NeighborRequest request, NeighborLists& lists,
                       const NeighborBatch& take) {
  if (!take) refuse("there is no function to take the batches");
  const SafeInputs copies = set_aside(set, request, lists);
  const std::shared_ptr<Runtime> runtime = set.runtime;
  const std::uint64_t batch_size =
      request.batch_size != 0 ? request.batch_size : default_batch_size;
  std::optional<NeighborSearch> search;
  run_call(*runtime, request.operation, [&](Call& call) {
    search.emplace(start_search(call, set, request, lists, batch_size));
  });
  while (!search->done()) {
    const std::uint64_t first = search->next();
    bool again = false;
    run_call(*runtime, request.operation, [&](Call& call) {
      if (std::exchange(again, true)) search->restart_at(first);
      search->step(call);
    });
    take(first, lists);
  }
}

}  // namespace
}  // namespace detail

PointSet::PointSet(const Context& context, View points, const PointSetOptions& options)
    : state_(std::make_unique<detail::PointSetState>()) {
  if (!points.empty() && points.width() != 2 && points.width() != 3) {
    detail::refuse("points need 2 or 3 numbers each, not {}", points.width());
  }
  points = detail::real_items(points, points.width() == 2 ? 2 : 3, "points");
  state_->runtime = detail::Access::runtime(context);
  detail::run_call(*state_->runtime, "build_point_set", [&](detail::Call& call) {
    const bool doubles = points.scalar() == Scalar::float64;
    const detail::OnHost on_host(call, doubles ? points : View());
    const View& given = doubles ? on_host.view() : points;
    state_->origin = detail::local_origin(call, options.local_origin, given).point;
    detail::warn_of_merged_points(call, given, state_->origin, "points",
                                  "an origin near them keeps them apart");
    state_->build(call, points);
  });
}

PointSet::PointSet(PointSet&& other) noexcept = default;
PointSet& PointSet::operator=(PointSet&& other) noexcept = default;
PointSet::~PointSet() = default;

detail::PointSetState& PointSet::state() const {
  if (!state_) detail::refuse("the point set was moved from");
  return *state_;
}

void PointSet::update_points(View points) {
  detail::run_call(*state().runtime, "update_points", [&](detail::Call& call) {
    const detail::PointTree& tree = *state_->tree;
    points = detail::real_items(points, tree.dimensions, "points");
    if (points.size() != tree.count) {
      detail::refuse("the set has {} points, but {} were given", tree.count, points.size());
    }
    state_->build(call, points);
  });
}

NeighborLists PointSet::nearest(const Queries& queries, std::size_t k,
                                const NearestOptions& options) const {
  NeighborLists lists;
  nearest(queries, k, lists, options);
  return lists;
}

void PointSet::nearest(const Queries& queries, std::size_t k, NeighborLists& lists,
                       const NearestOptions& options) const {
  detail::search_at_once(state(), detail::request_nearest(queries, k, options), lists);
}

void PointSet::nearest_in_batches(const Queries& queries, std::size_t k, NeighborLists& lists,
                                  const NeighborBatch& take, const NearestOptions& options) const {
  detail::search_in_batches(state(), detail::request_nearest(queries, k, options), lists, take);
}

NeighborLists PointSet::within(const Queries& queries, const Radius& radius,
                               const WithinOptions& options) const {
  NeighborLists lists;
  within(queries, radius, lists, options);
  return lists;
}

void PointSet::within(const Queries& queries, const Radius& radius, NeighborLists& lists,
                      const WithinOptions& options) const {
  detail::search_at_once(state(), detail::request_within(queries, radius, options), lists);
}

void PointSet::within_in_batches(const Queries& queries, const Radius& radius, NeighborLists& lists,
                                 const NeighborBatch& take, const WithinOptions& options) const {
  detail::search_in_batches(state(), detail::request_within(queries, radius, options), lists, take);
}

Array<std::uint32_t> PointSet::count_within(const Queries& queries, const Radius& radius) const {
  Array<std::uint32_t> counts;
  count_within(queries, radius, counts);
  return counts;
}

void PointSet::count_within(const Queries& queries, const Radius& radius,
                            Array<std::uint32_t>& counts) const {
  Queries safe_queries = queries;
  Radius safe_radius = radius;
  const detail::SafeInputs copies =
      detail::set_aside(state(), safe_queries, safe_radius, {{&counts}});
  detail::run_short_call(
      *state().runtime, "count_within", detail::are_few(queries), [&](detail::Call& call) {
        detail::PointQueries checked(call, state_->tree, state_->origin, safe_queries, safe_radius);
        detail::count_neighbors(call, checked, counts);
      });
}

Array<std::uint32_t> PointSet::z_order() const {
  Array<std::uint32_t> numbers;
  z_order(numbers);
  return numbers;
}

void PointSet::z_order(Array<std::uint32_t>& numbers) const {
  detail::run_call(*state().runtime, "z_order", [&](detail::Call& call) {
    const detail::PointTree& tree = *state_->tree;
    detail::size_fields(call, {{&numbers}}, tree.count);
    detail::copy_items(call, detail::Access::view(tree.numbers, Scalar::uint32, tree.count, 1),
                       numbers);
  });
}

std::size_t PointSet::size() const { return state().current_tree()->count; }
std::size_t PointSet::dimensions() const { return state().current_tree()->dimensions; }
Double3 PointSet::local_origin() const { return state().origin; }
std::uint64_t PointSet::device_bytes() const { return state().current_tree()->bytes(); }

std::size_t PointSet::non_finite_points() const {
  const auto tree = state().current_tree();
  return tree->count - tree->finite;
}

}  // namespace kerf
