#include "kerf/point_set.hpp"

#include "c/handles.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct kerf_point_set {
  kerf::PointSet points;
};

namespace kerf::c {
namespace {

// The arguments that all three searches have.
struct SearchArguments {
  SearchArguments(const kerf_point_set* handle, const kerf_view& points, double for_all,
                  const kerf_neighbor_options* options, kerf_results* to)
      : set(required(handle, "set").points),
        results(required(to, "results")),
        from(read_struct(options, KERF_NEIGHBOR_OPTIONS)),
        queries(from.in_z_order != 0 ? itself_in_z_order : itself),
        radius(for_all),
        fields{from.with_distance != 0, from.with_squared_distance != 0} {
    if (const auto separate = optional_view(points, "queries")) {
      if (from.in_z_order != 0) refuse("only a set's own points can be asked in Z-order");
      queries = *separate;
    }
    if (const auto radii = optional_view(from.radii, "radii")) radius = *radii;
  }

  [[nodiscard]] NeighborBatch take() const {
    return [this](std::size_t first, const NeighborLists& /*lists*/) {
      if (from.take_batch(from.user, first, &results) != 0) {
        detail::fail(ErrorCode::cancelled, "the search was cancelled by take_batch");
      }
    };
  }

  const PointSet& set;
  kerf_results& results;
  kerf_neighbor_options from;
  Queries queries;
  Radius radius;
  NeighborFields fields;
};

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_point_set_create(const kerf_context* context, kerf_view points,
                                  const kerf_point_set_options* options, kerf_point_set** set,
                                  kerf_error* error) {
  return c::create(set, "set", error, [&] {
    const auto from = c::read_struct(options, KERF_POINT_SET_OPTIONS);
    return kerf_point_set{{c::context_of(context),
                           c::required_view(points, "points"),
                           {c::optional_origin(from.local_origin)}}};
  });
}

void kerf_point_set_destroy(kerf_point_set* set) { delete set; }

kerf_status kerf_point_set_update(kerf_point_set* set, kerf_view points, kerf_error* error) {
  return c::guard(error, [&] {
    c::required(set, "set").points.update_points(c::required_view(points, "points"));
  });
}

kerf_status kerf_point_set_z_order(const kerf_point_set* set, kerf_results* results,
                                   kerf_error* error) {
  return c::guard(error, [&] {
    c::required(set, "set").points.z_order(c::required(results, "results").z_order);
  });
}

kerf_status kerf_point_set_describe(const kerf_point_set* set, kerf_point_set_info* info,
                                    kerf_error* error) {
  return c::guard(error, [&] {
    const kerf::PointSet& points = c::required(set, "set").points;
    kerf_point_set_info all{.point_count = points.size(),
                            .dimensions = points.dimensions(),
                            .non_finite_points = points.non_finite_points(),
                            .device_bytes = points.device_bytes()};
    std::ranges::copy(points.local_origin(), all.local_origin);
    c::write_struct(info, all, "info");
  });
}

kerf_status kerf_nearest(const kerf_point_set* set, kerf_view queries, size_t k, double radius,
                         const kerf_neighbor_options* options, kerf_results* results,
                         kerf_error* error) {
  return c::guard(error, [&] {
    const c::SearchArguments search(set, queries, radius, options, results);
    const kerf::NearestOptions chosen{search.radius, search.fields, search.from.batch_size};
    if (search.from.take_batch == nullptr) {
      search.set.nearest(search.queries, k, results->neighbors, chosen);
    } else {
      search.set.nearest_in_batches(search.queries, k, results->neighbors, search.take(), chosen);
    }
  });
}

kerf_status kerf_within(const kerf_point_set* set, kerf_view queries, double radius,
                        const kerf_neighbor_options* options, kerf_results* results,
                        kerf_error* error) {
  return c::guard(error, [&] {
    const c::SearchArguments search(set, queries, radius, options, results);
    const kerf::WithinOptions chosen{search.fields, search.from.batch_size};
    if (search.from.take_batch == nullptr) {
      search.set.within(search.queries, search.radius, results->neighbors, chosen);
    } else {
      search.set.within_in_batches(search.queries, search.radius, results->neighbors, search.take(),
                                   chosen);
    }
  });
}

kerf_status kerf_count_within(const kerf_point_set* set, kerf_view queries, double radius,
                              const kerf_neighbor_options* options, kerf_results* results,
                              kerf_error* error) {
  return c::guard(error, [&] {
    const c::SearchArguments search(set, queries, radius, options, results);
    search.set.count_within(search.queries, search.radius, results->counts);
  });
}
