#include "distances/point_search.hpp"

#include <algorithm>

#include "arrays/views.hpp"
#include "distances/moments.hpp"
#include "distances/skirt.hpp"
#include "runtime/fail.hpp"
#include "tree/spatial_order.hpp"

namespace kerf::detail {
namespace {

// The positions in PointQuery::results().
enum PointColumn { to_inside, to_windings, to_triangle, to_distance, to_points, to_double_points };

constexpr std::uint32_t points_to_a_team = 16;

// What an open mesh needs for its winding numbers: one of the two.
struct Opening {
  const Buffer* moments = nullptr;
  Buffer edges;
};

void wind(Call& call, const MeshView& view, const Opening& opening, const PointQuery& query,
          const Batch& batch, const Buffer& schedule, const Span& inside) {
  const Span& points = batch.inputs[0];
  const Span& windings = batch.outputs[to_windings];
  if (opening.moments != nullptr) {
    return view.traverse(call, "distances/open_winding.cl", "sum_solid_angles", batch.count,
                         {points, schedule, inside, windings, *opening.moments});
  }
  const auto count_crossings = [&](const Span& flags, const Span& numbers) {
    const Buffer as_written;
    view.traverse(call, "distances/closed_winding.cl", "count_crossings", batch.count,
                  {points, schedule, flags, numbers, query.turned ? *view.turns : as_written},
                  Boxes::tightest);
  };
  if (!opening.edges) return count_crossings(inside, windings);
  const Buffer crossings = call.allocate(batch.count * 4);
  {
    const ProgressScope scope(call.advance(), 0.5);
    count_crossings({}, {&crossings, 0, 1});
  }
  const Variant variant = Variant().with(doubles_switch, view.tree.keeps_doubles());
  call.launch({"distances/skirt.cl", "add_skirt", Unit::item, variant, 64, Work::uneven},
              batch.count,
              {points, crossings, opening.edges,
               static_cast<std::uint32_t>(query.open_edges->size()), inside, windings});
}

void search_batch(Call& call, const MeshView& view, const Opening& opening, const PointQuery& query,
                  const Buffer* fitted, const Batch& batch) {
  // In Z-order, work-items that run together traverse the same part of the tree.
  const Span& points = batch.inputs[0];
  Buffer schedule;
  if (batch.count >= fewest_sorted_points) {
    const Buffer rounded = view.real_scalar() != Scalar::float32
                               ? round_points(call, view, points, batch.count)
                               : Buffer();
    schedule = SpatialOrder::of_queries(call, rounded ? Span{&rounded, 0, 3} : points, 3,
                                        static_cast<std::uint32_t>(batch.count));
  }
  const std::vector<Span>& to = batch.outputs;

  Buffer signs;
  if (query.wants_winding()) {
    const bool for_signs = query.inside == nullptr && query.windings == nullptr;
    const ProgressScope scope(call.advance(), query.closest != nullptr ? 0.5 : 1);
    if (for_signs) signs = call.allocate(batch.count);
    const Span inside = for_signs ? Span{&signs, 0, 1} : to[to_inside];
    wind(call, view, opening, query, batch, schedule, inside);
  }
  if (query.closest == nullptr) return;
  MeshView tight = view;
  tight.fitted = fitted;
  const std::uint32_t team = schedule ? points_to_a_team : 0;
  const Buffer slots = schedule ? call.allocate(batch.count * 4) : Buffer();
  tight.traverse_in_teams(
      call, "distances/closest_points.cl", "closest_points", batch.count, team,
      {points, schedule, view.real(query.options.max_distance), signs, to[to_triangle],
       to[to_distance], to[to_points], to[to_double_points], slots});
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

void check_max_distance(const DistanceOptions& options) {
  if (!(options.max_distance >= 0)) {
    refuse("the largest distance must be zero or more, not {}", options.max_distance);
  }
}

Buffer round_points(Call& call, const MeshView& view, const Span& points, std::uint64_t count) {
  Buffer rounded = call.allocate(count * 12);
  view.launch(call, {"distances/round_points.cl", "round_points"}, count, {points, rounded});
  return rounded;
}

void search_points(Call& call, const MeshView& view, const PointQuery& query) {
  Buffer unkept;
  Opening opening;
  if (query.open_edges != nullptr) {
    opening.edges = upload_open_edges(call, view, *query.open_edges);
  } else if (!query.closed) {
    Buffer& moments = view.moments != nullptr ? *view.moments : unkept;
    if (!moments) moments = sum_moments(call, view);
    opening.moments = &moments;
    if (query.held_within != nullptr && moments) {
      *query.held_within = std::min(*query.held_within, flat_error(call, view, moments));
    }
  }
  constexpr std::uint64_t for_sorting_and_sign = 32;
  const std::size_t count = query.points.view.size();
  const Buffer* fitted =
      query.closest != nullptr ? view.tree.nodes_for_distances(call, count) : nullptr;
  stream(call,
         {.count = count,
          .inputs = {query.points},
          .outputs = size_fields(call, query.results(), count),
          .scratch = for_sorting_and_sign,
          .largest_batch = 1U << 24},
         [&](const Batch& batch) { search_batch(call, view, opening, query, fitted, batch); });
}

}  // namespace kerf::detail
