#include "distances/point_search.hpp"

#include <optional>

#include "runtime/access.hpp"
#include "tree/spatial_order.hpp"

namespace kerf::detail {
namespace {

// Fewer points are done sooner than they are sorted.
constexpr std::uint64_t fewest_sorted_points = 1U << 14;

// The results of a search, as the columns of its stream.
enum PointColumn { to_inside, to_windings, to_triangle, to_distance, to_feet, to_wide_feet };

std::vector<Column> point_results(Call& call, const PointQuery& query) {
  const auto column = [&](UntypedArray* array, bool wanted = true) {
    if (array == nullptr) return Column{};
    // What it held need not survive its growth.
    Access::resize(call, *array, 0);
    if (wanted) Access::resize(call, *array, query.points.view.size());
    return Column{*array, View(*array).scalar()};
  };
  std::vector<Column> columns{column(query.inside), column(query.windings)};
  if (query.closest == nullptr) return columns;
  const DistanceFields& fields = query.options.fields;
  columns.insert(columns.end(), {column(&query.closest->triangle),
                                 column(&query.closest->distance, fields.distance),
                                 {},
                                 {}});
  // Only the host can add an origin. Without one, points in device memory need not leave it.
  const Column feet = column(&query.closest->point, fields.point);
  if (query.points.origin == Double3{} && query.closest->point.memory() != Memory::host) {
    columns[to_wide_feet] = feet;
  } else {
    columns[to_feet] = {feet.view, query.points.on_device, query.points.origin};
  }
  return columns;
}

void search_batch(Call& call, const SeenTriangles& seen, const Buffer& moments,
                  const PointQuery& query, const Batch& batch) {
  // In Z-order, work-items that run together walk the same part of the tree.
  const Span& points = batch.inputs[0];
  Buffer status;
  Buffer rounded;
  std::optional<SpatialOrder> order;
  if (batch.count >= fewest_sorted_points) {
    if (seen.tree.keeps_doubles()) rounded = round_points(call, seen, points, batch.count);
    status = new_status(call);
    order.emplace(call, rounded ? Span{&rounded, 0, 3} : points, 3,
                  static_cast<std::uint32_t>(batch.count), status);
  }
  const Buffer unsorted;
  const Buffer& schedule = order ? order->order() : unsorted;
  const std::vector<Span>& to = batch.outputs;

  Buffer signs;
  if (query.wants_winding()) {
    const bool for_signs = query.inside == nullptr && query.windings == nullptr;
    const ProgressScope scope(call.advance(), query.closest != nullptr ? 0.5 : 1);
    if (for_signs) signs = call.allocate(batch.count);
    const Span inside = for_signs ? Span{&signs, 0, 1} : to[to_inside];
    if (moments) {
      seen.launch(call, "distances/open_winding.cl", "sum_solid_angles", batch.count,
                  {points, schedule, inside, to[to_windings], moments});
    } else {
      seen.launch(call, "distances/closed_winding.cl", "count_crossings", batch.count,
                  {points, schedule, inside, to[to_windings]});
    }
  }
  if (query.closest == nullptr) return;
  const Buffer next = call.allocate(4);
  call.fill(next, 1, 0);
  const double reach = query.options.max_distance;
  seen.launch(call, "distances/closest_points.cl", "closest_points", batch.count,
              {points, schedule, next,
               seen.tree.keeps_doubles() ? Argument(reach) : Argument(static_cast<float>(reach)),
               signs, to[to_triangle], to[to_distance], to[to_feet], to[to_wide_feet]});
}

}  // namespace

Buffer round_points(Call& call, const SeenTriangles& seen, const Span& points,
                    std::uint64_t count) {
  Buffer rounded = call.allocate(count * 12);
  seen.launch(call, "distances/round_points.cl", "round_points", count, {points, rounded},
              Work::even);
  return rounded;
}

void search_points(Call& call, const TriangleTree& tree, const Buffer& moments,
                   const PointQuery& query) {
  constexpr std::uint64_t for_sorting_and_sign = 32;
  stream(call,
         {.count = query.points.view.size(),
          .inputs = {query.points},
          .outputs = point_results(call, query),
          .scratch = for_sorting_and_sign,
          .largest_batch = 1U << 24},
         [&](const Batch& batch) {
           search_batch(call, {tree, query.options.mask}, moments, query, batch);
         });
}

}  // namespace kerf::detail
