#include "distances/point_search.hpp"

#include <optional>

#include "distances/moments.hpp"
#include "tree/spatial_order.hpp"

namespace kerf::detail {
namespace {

// With fewer points than this, sorting them takes longer than it saves.
constexpr std::uint64_t fewest_sorted_points = 1U << 14;

// The positions in PointQuery::results().
enum PointColumn { to_inside, to_windings, to_triangle, to_distance, to_points, to_double_points };

void search_batch(Call& call, const MeshView& view, const Buffer& moments, const PointQuery& query,
                  const Batch& batch) {
  // In Z-order, work-items that run together traverse the same part of the tree.
  const Span& points = batch.inputs[0];
  Buffer status;
  Buffer rounded;
  std::optional<SpatialOrder> order;
  if (batch.count >= fewest_sorted_points) {
    if (view.real_scalar() != Scalar::float32)
      rounded = round_points(call, view, points, batch.count);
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
      view.traverse(call, "distances/open_winding.cl", "sum_solid_angles", batch.count,
                    {points, schedule, inside, to[to_windings], moments});
    } else {
      const Buffer as_written;
      view.traverse(
          call, "distances/closed_winding.cl", "count_crossings", batch.count,
          {points, schedule, inside, to[to_windings], query.turned ? *view.turns : as_written});
    }
  }
  if (query.closest == nullptr) return;
  view.traverse(call, "distances/closest_points.cl", "closest_points", batch.count,
                {points, schedule, view.real(query.options.max_distance), signs, to[to_triangle],
                 to[to_distance], to[to_points], to[to_double_points]});
}

}  // namespace

Fields PointQuery::results() const {
  Fields fields{{inside}, {windings}, {}, {}, {}, {}};
  if (closest == nullptr) return fields;
  fields[to_triangle] = {&closest->triangle};
  fields[to_distance] = {&closest->distance, options.fields.distance};
  // Only the host can add an origin. Without one, points in device memory need not leave it.
  if (points.origin == Double3{} && closest->point.memory() != Memory::host) {
    fields[to_double_points] = {&closest->point, options.fields.point};
  } else {
    fields[to_points] = {&closest->point, options.fields.point, points.on_device, points.origin};
  }
  return fields;
}

Buffer round_points(Call& call, const MeshView& view, const Span& points, std::uint64_t count) {
  Buffer rounded = call.allocate(count * 12);
  view.launch(call, {"distances/round_points.cl", "round_points"}, count, {points, rounded});
  return rounded;
}

void search_points(Call& call, const MeshView& view, const PointQuery& query) {
  Buffer unkept;
  Buffer& moments = !query.closed && view.moments != nullptr ? *view.moments : unkept;
  if (!query.closed && !moments) moments = sum_moments(call, view);
  constexpr std::uint64_t for_sorting_and_sign = 32;
  const std::size_t count = query.points.view.size();
  stream(call,
         {.count = count,
          .inputs = {query.points},
          .outputs = size_fields(call, query.results(), count),
          .scratch = for_sorting_and_sign,
          .largest_batch = 1U << 24},
         [&](const Batch& batch) { search_batch(call, view, moments, query, batch); });
}

}  // namespace kerf::detail
