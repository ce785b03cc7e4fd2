// Closest points and inside for an Assembly. See cl/assembly/closest_points.cl and inside.cl.

#include <algorithm>
#include <limits>

#include "arrays/aliasing.hpp"
#include "arrays/async.hpp"
#include "arrays/views.hpp"
#include "assembly/point_launches.hpp"
#include "distances/point_search.hpp"
#include "kerf/assembly.hpp"

namespace kerf {
namespace detail {
namespace {

// One of the two results is set.
struct InstancePointQuery {
  View points;
  DistanceOptions options;
  InstancePoints* closest = nullptr;
  Containment* containment = nullptr;

  [[nodiscard]] Fields results() const {
    if (closest == nullptr) return {{&containment->instance}, {&containment->inside}};
    return {{&closest->instance},
            {&closest->triangle},
            {&closest->distance, options.fields.distance},
            {&closest->point, options.fields.point}};
  }

  [[nodiscard]] bool wants_holders() const {
    return closest == nullptr || (options.with_sign && options.fields.distance);
  }
};

// `solids` is null unless the query wants holders.
void search_instance_batch(Call& call, const AssemblyState& assembly,
                           const InstancePointQuery& query, const Batch& batch,
                           const PartSolids* solids) {
  const Given given(query.points);
  // In Z-order, work-items that run together visit the same instances.
  Buffer schedule;
  if (batch.count >= fewest_sorted_points) {
    const Buffer rounded = call.allocate(batch.count * 12);
    std::vector<Argument> arguments = given.arguments(batch.inputs[0], {rounded});
    arguments.insert(arguments.begin(), assembly.tree_origin());
    call.launch({"assembly/upkeep.cl", "round_world_points"}, batch.count, arguments);
    schedule = SpatialOrder::of_queries(call, {&rounded, 0, 3}, 3,
                                        static_cast<std::uint32_t>(batch.count));
  }
  const InstancePointLaunches search{
      call, assembly, query.options.mask, given, batch.inputs[0], batch.count, &schedule};
  const std::vector<Span>& to = batch.outputs;
  if (query.closest == nullptr) return search.find_holders(*solids, to[0], to[1]);
  Buffer holders;
  if (solids != nullptr) {
    const ProgressScope scope(call.advance(), 0.5);
    holders = call.allocate(batch.count * 4);
    search.find_holders(*solids, {&holders, 0, 1}, {});
  }
  search.find_nearest(query.options.max_distance, holders, to);
}

void search_instances(AssemblyState& assembly, InstancePointQuery query) {
  const DefaultFloats floats;
  if (query.closest != nullptr) check_max_distance(query.options);
  SafeInputs safe(*assembly.runtime, query.results());
  query.points = safe(real_items(query.points, 3, "points"));
  const std::size_t count = query.points.size();
  // Holders need what the assembly derives and keeps, so they are never a short call.
  assembly.run_search(query.closest != nullptr ? "closest_points" : "inside",
                      query.wants_holders() ? SIZE_MAX : count, [&](Call& call) {
                        const PartSolids* solids =
                            query.wants_holders() && count != 0 ? &assembly.solids(call) : nullptr;
                        constexpr std::uint64_t for_sorting_and_holders = 48;
                        stream(call,
                               {.count = count,
                                .inputs = {Given(query.points).column},
                                .outputs = size_fields(call, query.results(), count),
                                .scratch = for_sorting_and_holders,
                                .largest_batch = 1U << 24},
                               [&](const Batch& batch) {
                                 search_instance_batch(call, assembly, query, batch, solids);
                               });
                      });
}

Pending search_instances_later(AssemblyState& assembly, const InstancePointQuery& query) {
  return query_later(*assembly.runtime, [&assembly, query] { search_instances(assembly, query); });
}

}  // namespace

void InstancePointLaunches::find_holders(const PartSolids& solids, const Span& holders,
                                         const Span& flags) const {
  const std::vector<Argument> more{*schedule, solids.table(), solids.derived(),
                                   holders,   flags,          TurnCounter{}};
  {
    const ProgressScope scope(call.advance(), solids.needs_angles() ? 0.5 : 1);
    traverse(traversal_kernel("assembly/inside.cl", "count_instance_crossings"), more);
  }
  if (!solids.needs_angles()) return;
  Kernel kernel = traversal_kernel("assembly/inside.cl", "sum_instance_angles");
  kernel.variant = Variant().with(solid_angles_switch, true);
  traverse(kernel, more);
}

void InstancePointLaunches::find_nearest(double max_distance, const Buffer& holders,
                                         const std::vector<Span>& to) const {
  const auto most =
      static_cast<float>(std::min<double>(max_distance, std::numeric_limits<float>::max()));
  traverse(traversal_kernel("assembly/closest_points.cl", "closest_instance_points"),
           {*schedule, most, holders, to[0], to[1], to[2], to[3], TurnCounter{}});
}

void InstancePointLaunches::traverse(Kernel kernel, const std::vector<Argument>& more) const {
  kernel.variant = kernel.variant.with(oriented_switch, assembly.oriented());
  assembly.launch(call, kernel, count, mask, given.arguments(points, more));
}

}  // namespace detail

InstancePoints Assembly::closest_points(View points, const DistanceOptions& options) const {
  InstancePoints closest;
  closest_points(points, closest, options);
  return closest;
}

void Assembly::closest_points(View points, InstancePoints& closest,
                              const DistanceOptions& options) const {
  detail::search_instances(state(), {points, options, &closest});
}

Pending Assembly::closest_points_async(BorrowedView points, InstancePoints& closest,
                                       const DistanceOptions& options) const {
  return detail::search_instances_later(state(), {points, options, &closest});
}

Containment Assembly::inside(View points, const DistanceOptions& options) const {
  Containment containment;
  inside(points, containment, options);
  return containment;
}

void Assembly::inside(View points, Containment& containment, const DistanceOptions& options) const {
  detail::search_instances(state(), {points, options, nullptr, &containment});
}

Pending Assembly::inside_async(BorrowedView points, Containment& containment,
                               const DistanceOptions& options) const {
  return detail::search_instances_later(state(), {points, options, nullptr, &containment});
}

}  // namespace kerf
